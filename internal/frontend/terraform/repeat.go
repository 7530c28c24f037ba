package terraform

import (
	"fmt"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// maxInstances bounds the instances of all blocks in one root. Past it, one stands for a block's rest.
const maxInstances = 60_000

// A repetition says whether a block has count, for_each or neither.
type repetition uint8

const (
	single repetition = iota
	byCount
	byKey
)

// unknownKey ends the address of an instance whose key is unknown.
const unknownKey = "[*]"

// A repeat is one instance that count or for_each asks for.
type repeat struct {
	expr.Element
	// suffix is `[0]` or `["a"]` or unknownKey.
	suffix string
	scope  *expr.Scope
}

// askedFor returns the instances that a block's count or for_each asks for.
func (m *moduleInstance) askedFor(declaration *config.Declaration) (repetition, []expr.Element) {
	e := m.root.evaluator
	if count := declaration.Argument("count"); count != nil {
		return byCount, m.counted(declaration, e.Eval(count, m.scope))
	}
	if forEach := declaration.Argument("for_each"); forEach != nil {
		return byKey, m.keyed(declaration, e.Eval(forEach, m.scope))
	}
	return m.plannedRepetition(declaration), nil
}

// repeats returns a block's instances, each with its count or each in scope.
func (m *moduleInstance) repeats(declaration *config.Declaration) (repetition, []repeat) {
	how, elements := m.askedFor(declaration)
	if how == single {
		m.root.instances++
		return single, []repeat{{scope: m.scope, Element: m.enabled(declaration)}}
	}
	elements = m.plannedElements(declaration, how, elements)
	m.root.instances += len(elements)
	repeats := make([]repeat, len(elements))
	for i, element := range elements {
		repeats[i] = repeat{Element: element, suffix: keySuffix(how, element.Key)}
		if how == byCount {
			repeats[i].scope = m.scope.With("count", cty.ObjectVal(map[string]cty.Value{"index": element.Key}))
		} else {
			repeats[i].scope = m.scope.With("each", iterator(element))
		}
	}
	return how, repeats
}

// enabled reads OpenTofu's lifecycle { enabled = … }. A disabled block is only taken to be perhaps absent.
func (m *moduleInstance) enabled(declaration *config.Declaration) expr.Element {
	for _, block := range declaration.Body.Blocks {
		if enabled, ok := block.Body.Attributes["enabled"]; ok && block.Type == "lifecycle" {
			return expr.Element{Maybe: expr.Truth(m.root.evaluator.Eval(enabled.Expr, m.scope)) != partial.Yes}
		}
	}
	return expr.Element{}
}

// iterator returns the value of each, or of a dynamic block's iterator.
func iterator(element expr.Element) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": element.Key, "value": element.Value})
}

func keySuffix(how repetition, key cty.Value) string {
	text, ok := expr.Text(key)
	switch {
	case !ok || !partial.Known(text):
		return unknownKey
	case how == byCount:
		return "[" + text + "]"
	}
	return "[" + strconv.Quote(text) + "]"
}

// parseCount takes a boolean too, as Terraform 0.11 did.
func parseCount(count cty.Value) (int, error) {
	switch expr.Truth(count) {
	case partial.Yes:
		return 1, nil
	case partial.No:
		return 0, nil
	}
	text, _ := expr.Text(count)
	return strconv.Atoi(text)
}

// counted returns the instances of a count. If that is one of several numbers, those past the least may be absent.
func (m *moduleInstance) counted(declaration *config.Declaration, count cty.Value) []expr.Element {
	least := maxInstances
	most := 0
	for _, option := range m.root.evaluator.Options(count) {
		n, err := parseCount(option)
		if err != nil || n < 0 || !m.hasRoomFor(declaration, n) {
			return []expr.Element{{Key: m.root.evaluator.Position(count), Maybe: true, Many: true}}
		}
		least = min(least, n)
		most = max(most, n)
	}
	elements := make([]expr.Element, most)
	for i := range elements {
		elements[i] = expr.Element{Key: cty.NumberIntVal(int64(i)), Maybe: i >= least}
	}
	return elements
}

// keyed returns the instances of a for_each.
func (m *moduleInstance) keyed(declaration *config.Declaration, collection cty.Value) []expr.Element {
	e := m.root.evaluator
	elements, ok := e.Elements(collection)
	if !ok || !m.hasRoomFor(declaration, len(elements)) {
		elements, _ = e.Elements(e.Unknown(""))
	}
	for i, element := range elements {
		// A list stands in for a set where that could not be built.
		if element.Key.Type() == cty.Number {
			elements[i].Key = cty.StringVal(e.Embed(element.Value))
		}
	}
	return elements
}

func (m *moduleInstance) hasRoomFor(declaration *config.Declaration, instances int) bool {
	if instances <= max(maxInstances-m.root.instances, 1) {
		return true
	}
	m.root.Skip(model.Unchecked{
		Kind: model.OverLimit, Address: m.prefix + declaration.Key, At: declaration.At,
		Reason: fmt.Sprintf("it would pass the limit of %d instances in one root, so one stands for them all", maxInstances),
	})
	return false
}

// collect makes the value that a reference to a repeated block has.
func collect(e *expr.Evaluator, how repetition, repeats []repeat, instance func(i int) cty.Value) cty.Value {
	if how == single {
		return instance(0)
	}
	elements := make([]expr.Element, len(repeats))
	for i, r := range repeats {
		elements[i] = r.Element
		elements[i].Value = instance(i)
	}
	if how == byCount {
		return e.Tuple(elements)
	}
	return e.Mapping(elements)
}

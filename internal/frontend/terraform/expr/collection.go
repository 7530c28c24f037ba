package expr

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/model/partial"
)

// An Element is a member of a collection.
type Element struct {
	Key, Value cty.Value
	// Maybe says that it may be absent.
	Maybe bool
	// Many says that it stands for any number of elements.
	Many bool
}

// IsMapping reports whether v is a map or an object.
func IsMapping(v cty.Value) bool {
	return !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

func isSequence(v cty.Value) bool {
	if v.IsNull() {
		return false
	}
	return v.Type().IsTupleType() || v.Type().IsListType() || v.Type().IsSetType()
}

func isCollection(v cty.Value) bool { return IsMapping(v) || isSequence(v) }

// Elements lists the members of a collection. An unknown one has a single member that stands for all,
// and a choice has those of all its options. ok is false if v is no collection.
func (e *Evaluator) Elements(v cty.Value) (elements []Element, ok bool) {
	if s := e.symbolOf(v); s != nil {
		if s.options != nil {
			return e.union(s.options)
		}
		key := e.derive("key", extendLabel(s.label, " key"), v)
		value := e.derive("index", extendLabel(s.label, "[*]"), v, key)
		return []Element{{Key: key, Value: value, Maybe: true, Many: true}}, true
	}
	if !isCollection(v) {
		return nil, false
	}
	if !e.spend(v.LengthInt()) {
		return e.Elements(e.Unknown(""))
	}
	elements = make([]Element, 0, v.LengthInt())
	for key, value := range v.Elements() {
		element := e.unwrap(value)
		switch {
		case v.Type().IsSetType():
			element.Key = element.Value
		case element.Many && !IsMapping(v):
			element.Key = e.derive("position", "", value)
		default:
			element.Key = key
		}
		elements = append(elements, element)
	}
	return elements, true
}

// extendLabel returns the label for a part of a labelled value, or "" if that has none or a long one.
func extendLabel(label, suffix string) string {
	if label == "" || len(label) > 120 {
		return ""
	}
	return label + suffix
}

// union merges the elements of a choice's options. An element that some option lacks may be absent.
func (e *Evaluator) union(options []cty.Value) (elements []Element, ok bool) {
	var counts []int // In how many options each element is.
	places := map[string]int{}
	for _, option := range options {
		members, hasMembers := e.Elements(option)
		ok = ok || hasMembers
		for _, member := range members {
			name := member.Value
			if IsMapping(option) {
				name = member.Key
			}
			id, small := identity("", name)
			if i, seen := places[id]; small && seen {
				elements[i].Value = e.Either(elements[i].Value, member.Value)
				elements[i].Maybe = elements[i].Maybe || member.Maybe
				counts[i]++
				continue
			}
			places[id] = len(elements)
			elements = append(elements, member)
			counts = append(counts, 1)
		}
	}
	for i := range elements {
		elements[i].Maybe = elements[i].Maybe || counts[i] < len(options)
	}
	return elements, ok
}

// unwrap undoes wrap.
func (e *Evaluator) unwrap(v cty.Value) Element {
	if s := e.symbolOf(v); s != nil && s.isElement {
		return Element{Value: s.element, Maybe: true, Many: s.many}
	}
	return Element{Value: v}
}

// wrap returns the value that stands for an element inside a cty collection: a hole, if it may be absent.
func (e *Evaluator) wrap(element Element) cty.Value {
	if !element.Maybe {
		return element.Value
	}
	key, small := identity("maybe", element.Value, cty.BoolVal(element.Many))
	if known, seen := e.interned[key]; small && seen {
		return known
	}
	wrapper := e.define(e.holes.New(partial.Anything, ""), &symbol{element: element.Value, isElement: true, many: element.Many})
	if small {
		e.interned[key] = wrapper
	}
	return wrapper
}

// Tuple makes a sequence of the elements' values.
func (e *Evaluator) Tuple(elements []Element) cty.Value {
	if len(elements) > maxItems {
		return e.giveUp("a collection has more than a million elements")
	}
	values := make([]cty.Value, len(elements))
	for i, element := range elements {
		values[i] = e.wrap(element)
	}
	return cty.TupleVal(values)
}

// Mapping makes an object of the elements. A later one replaces an earlier one with the same key.
func (e *Evaluator) Mapping(elements []Element) cty.Value {
	members := make(map[string]cty.Value, len(elements))
	for _, element := range elements {
		key, ok := Text(element.Key)
		if !ok {
			return failed
		}
		if earlier, taken := members[key]; taken && element.Maybe {
			old := e.unwrap(earlier)
			element.Value = e.Either(element.Value, old.Value)
			element.Maybe = old.Maybe
		}
		members[key] = e.wrap(element)
	}
	return cty.ObjectVal(members)
}

// set makes a real set where the elements are strings, since a set's keys are its values.
func (e *Evaluator) set(elements []Element) cty.Value {
	if len(elements) == 0 {
		return cty.SetValEmpty(cty.String)
	}
	values := make([]cty.Value, len(elements))
	for i, element := range elements {
		// A set hashes all of each element.
		values[i] = e.wrap(element)
		if _, ok := e.inspect(values[i]); !ok || !values[i].Type().Equals(values[0].Type()) {
			return e.Tuple(elements)
		}
	}
	return cty.SetVal(values)
}

func allCertain(elements []Element) bool {
	return !slices.ContainsFunc(elements, func(element Element) bool { return element.Maybe })
}

// inspect reports whether v holds a hole anywhere. ok is false if v is too large to look through.
func (e *Evaluator) inspect(v cty.Value) (hasHole, ok bool) {
	search := holeSearch{room: maxItems}
	search.visit(v)
	// A set is sorted each time that it is gone through.
	const stepsPerSetMember = 20
	steps := maxItems - search.room + search.setMembers*stepsPerSetMember
	return search.found, e.spend(steps) && search.room >= 0
}

// A holeSearch looks through a value for holes, until it runs out of room.
type holeSearch struct {
	room  int
	found bool
	// setMembers counts the values in sets.
	setMembers int
}

func (s *holeSearch) visit(v cty.Value) {
	const bytesPerItem = 64
	s.room--
	if text, isString := stringOf(v); isString {
		s.found = s.found || !partial.Known(text)
		s.room -= len(text) / bytesPerItem
		return
	}
	if v.Type() == cty.Number && !v.IsNull() {
		if _, printable := Text(v); !printable {
			s.room = -1
		}
		return
	}
	if !isCollection(v) {
		return
	}
	if v.Type().IsSetType() {
		s.setMembers += v.LengthInt()
	}
	hasKeys := IsMapping(v)
	for key, item := range v.Elements() {
		if s.room < 0 {
			return
		}
		if hasKeys {
			s.visit(key)
		}
		s.visit(item)
	}
}

// Position returns the unknown index of the instance that stands for an unknown count.
func (e *Evaluator) Position(count cty.Value) cty.Value {
	return e.derive("position", "count.index", count)
}

package expr

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// A symbol is what is known about a hole that stands alone as a value. At most one of attribute,
// options and element is set.
type symbol struct {
	label string
	// nullable marks an input, or a part of one: unlike a resource's attribute, it may well be unset.
	nullable bool

	// attribute works out the attributes of a resource or module on demand.
	attribute func(name string) (cty.Value, bool)

	options []cty.Value
	// selector is the hole whose value picks the option. Equal selectors and options make equal choices.
	selector string

	// isElement marks the stand-in for an element that may be absent from its collection. With many, it
	// may also be there any number of times.
	isElement bool
	element   cty.Value
	many      bool
}

// mayBeAnyType reports whether s is an unknown value other than a resource or a module. s may be nil.
func (s *symbol) mayBeAnyType() bool { return s != nil && s.attribute == nil }

// hasUnknownShape reports whether s is an unknown value with neither attributes nor options. s may be nil.
func (s *symbol) hasUnknownShape() bool { return s.mayBeAnyType() && s.options == nil }

// presence is the selector of a choice between a thing and the blank that stands in when its count is zero.
const presence = "presence"

// bareSymbol stands for a hole that the Evaluator did not make, and knows nothing about.
var bareSymbol = &symbol{}

// symbolOf returns nil unless v is opaque.
func (e *Evaluator) symbolOf(v cty.Value) *symbol {
	text, ok := stringOf(v)
	if !ok || !partial.Opaque(text) {
		return nil
	}
	if s, ok := e.symbols[text]; ok {
		return s
	}
	return bareSymbol
}

func stringOf(v cty.Value) (string, bool) {
	if v.Type() != cty.String || v.IsNull() || !v.IsKnown() {
		return "", false
	}
	return v.AsString(), true
}

// define records what a hole stands for, and returns it as a value.
func (e *Evaluator) define(hole string, s *symbol) cty.Value {
	if hole != partial.Anonymous {
		e.symbols[hole] = s
	}
	return cty.StringVal(hole)
}

// Unknown returns a new value of which nothing is known. The label may be empty.
func (e *Evaluator) Unknown(label string) cty.Value {
	return e.define(e.holes.New(partial.Anything, label), &symbol{label: label})
}

// Input returns a new unknown value that may also be null.
func (e *Evaluator) Input(label string) cty.Value {
	return e.define(e.holes.New(partial.Anything, label), &symbol{label: label, nullable: true})
}

// Object returns a value whose attributes are worked out on demand.
func (e *Evaluator) Object(label string, attribute func(name string) (cty.Value, bool)) cty.Value {
	return e.define(e.holes.New(partial.Anything, label), &symbol{label: label, attribute: attribute})
}

// IsObject reports whether v is a value that Object made.
func (e *Evaluator) IsObject(v cty.Value) bool {
	s := e.symbolOf(v)
	return s != nil && s.attribute != nil
}

// derive returns the unknown result of an operation. The same operation on the same operands gives the
// same hole, which is how two spellings of one name are seen to be equal.
func (e *Evaluator) derive(operation, label string, operands ...cty.Value) cty.Value {
	key, ok := identity(operation, operands...)
	if known, seen := e.interned[key]; ok && seen {
		return known
	}
	nullable := slices.ContainsFunc(operands, func(v cty.Value) bool {
		s := e.symbolOf(v)
		return s != nil && s.nullable
	})
	result := e.define(e.holes.New(partial.Anything, label), &symbol{label: label, nullable: nullable})
	if ok {
		e.interned[key] = result
	}
	return result
}

// choose returns a value that is one of the options. Options that fail are left out.
func (e *Evaluator) choose(selector string, options ...cty.Value) cty.Value {
	if len(options) == 1 {
		return options[0]
	}
	var distinct []cty.Value
	var ids []string
	allSmall := true
	for _, option := range options {
		if isFailed(option) {
			e.risk = mayFail
			continue
		}
		for _, inner := range e.Options(option) {
			if id, small := identity("", inner); !small || !slices.Contains(ids, id) {
				distinct = append(distinct, inner)
				ids = append(ids, id)
				allSmall = allSmall && small
			}
		}
		if len(distinct) > maxOptions {
			return e.derive("choice"+selector, "", options...)
		}
	}
	switch len(distinct) {
	case 0:
		return failed
	case 1:
		return distinct[0]
	}
	key := "choice" + selector + strings.Join(ids, "")
	if known, seen := e.interned[key]; allSmall && seen {
		return known
	}
	choice := e.define(e.choiceHole(distinct), &symbol{options: distinct, selector: selector})
	if allSmall {
		e.interned[key] = choice
	}
	return choice
}

// choiceHole keeps the options of text in sight after the hole has gone into a longer string.
func (e *Evaluator) choiceHole(options []cty.Value) string {
	var texts []string
	for _, option := range options {
		if text, ok := Text(option); ok {
			texts = append(texts, text)
		} else if !option.IsNull() {
			return e.holes.New(partial.Anything, "")
		}
	}
	return e.holes.Choice("", texts)
}

// Options returns the values that v may be: v alone, unless it is a choice.
func (e *Evaluator) Options(v cty.Value) []cty.Value {
	if s := e.symbolOf(v); s != nil && s.options != nil {
		return s.options
	}
	return []cty.Value{v}
}

// Seal makes a choice one value again, so that a choice of which it is an option keeps it whole.
func (e *Evaluator) Seal(v cty.Value) cty.Value {
	if options := e.Options(v); len(options) > 1 {
		return e.define(e.choiceHole(options), &symbol{})
	}
	return v
}

// Either returns a value that is a or b.
func (e *Evaluator) Either(a, b cty.Value) cty.Value { return e.choose("either", a, b) }

// Map applies f to each value that v may be.
func (e *Evaluator) Map(v cty.Value, f func(cty.Value) cty.Value) cty.Value {
	s := e.symbolOf(v)
	if s == nil || s.options == nil {
		return f(v)
	}
	if !e.spend(len(s.options)) {
		return e.Unknown("")
	}
	results := make([]cty.Value, len(s.options))
	for i, option := range s.options {
		results[i] = f(option)
	}
	return e.choose(s.selector, results...)
}

// assumePresent takes a resource with an unknown count to exist, where its ARN is about to be used:
// a policy that named the blank instead would be rejected.
func (e *Evaluator) assumePresent(v cty.Value) cty.Value {
	s := e.symbolOf(v)
	if s == nil || s.selector != presence || len(s.options) != 2 {
		return v
	}
	if text, _ := stringOf(s.options[0]); arn.HasPrefix(text) && isBlank(s.options[1]) {
		return s.options[0]
	}
	return v
}

// Embed returns v as it reads inside a longer string.
func (e *Evaluator) Embed(v cty.Value) string {
	if text, ok := Text(e.assumePresent(v)); ok {
		return text
	}
	return e.holes.New(partial.Anything, "")
}

func isBlank(v cty.Value) bool {
	text, ok := stringOf(v)
	return v.IsNull() || ok && text == ""
}

// MayBeNull reports whether v is an unknown input.
func (e *Evaluator) MayBeNull(v cty.Value) bool {
	s := e.symbolOf(v)
	return s != nil && s.nullable
}

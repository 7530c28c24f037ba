package expr

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/rolecall/rolecall/internal/model/partial"
)

// Conform gives v a variable's type, and fills in its optional attributes. What does not fit, a hole
// above all, is left as it is.
func (e *Evaluator) Conform(v cty.Value, want cty.Type, defaults *typeexpr.Defaults) cty.Value {
	return e.Map(v, func(v cty.Value) cty.Value {
		if v.IsNull() || want == cty.DynamicPseudoType || e.symbolOf(v) != nil {
			return v
		}
		wantsSequence := want.IsListType() || want.IsSetType()
		switch {
		case want.IsPrimitiveType():
			if text, ok := Text(v); ok && partial.Known(text) {
				if want == cty.String {
					return cty.StringVal(text) // That spares cty's slow way of writing a number.
				}
				if converted, err := convert.Convert(v, want); err == nil {
					return converted
				}
			}
		case want.IsObjectType() && IsMapping(v):
			return e.conformObject(v, want, defaults)
		case want.IsMapType() && IsMapping(v), wantsSequence && isSequence(v):
			return e.conformCollection(v, want, defaults)
		}
		return v
	})
}

func childDefaults(defaults *typeexpr.Defaults, name string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[name]
}

func (e *Evaluator) conformCollection(v cty.Value, want cty.Type, defaults *typeexpr.Defaults) cty.Value {
	elements, _ := e.Elements(v)
	for i := range elements {
		elements[i].Value = e.Conform(elements[i].Value, want.ElementType(), childDefaults(defaults, ""))
	}
	switch {
	case want.IsMapType():
		return e.Mapping(elements)
	case want.IsSetType():
		return e.set(elements)
	}
	return e.Tuple(elements)
}

func (e *Evaluator) conformObject(v cty.Value, want cty.Type, defaults *typeexpr.Defaults) cty.Value {
	members := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, memberType := range want.AttributeTypes() {
		member, certain, ok := e.Lookup(v, name)
		if !ok {
			member = null
		} else if !certain {
			member = e.Either(member, null)
		}
		if defaults != nil {
			if fallback, ok := defaults.DefaultValues[name]; ok {
				member = e.OrElse(member, fallback)
			}
		}
		members[name] = e.Conform(member, memberType, childDefaults(defaults, name))
	}
	return cty.ObjectVal(members)
}

// OrElse returns v, with fallback in place of null.
func (e *Evaluator) OrElse(v, fallback cty.Value) cty.Value {
	return e.Map(v, func(option cty.Value) cty.Value {
		if option.IsNull() {
			return fallback
		}
		return option
	})
}

// convert is the function of that name, whose second argument is a type constraint.
func (e *Evaluator) convert(value, constraint hclsyntax.Expression, scope *Scope) cty.Value {
	want, defaults, diags := typeexpr.TypeConstraintWithDefaults(constraint)
	v := e.evalPart(value, scope)
	if diags.HasErrors() || isFailed(v) {
		return failed
	}
	v = e.Conform(v, want, defaults)
	if hasHole, ok := e.inspect(v); hasHole || !ok {
		e.risk = mayFail // Conform lets pass what does not fit.
		return v
	}
	if v, err := convert.Convert(v, want); err == nil {
		return v
	}
	return failed
}

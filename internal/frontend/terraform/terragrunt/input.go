package terragrunt

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
)

// Input returns what the unit gives a variable, which is null if it gives nothing.
func (u *Unit) Input(name string) cty.Value {
	e := u.evaluator
	value := null
	if u.own.incomplete {
		value = e.Input("var." + name)
	}
	for _, layer := range slices.Backward(u.own.layers()) {
		given, certain, ok := e.Lookup(layer.ownInputs(), name)
		switch {
		case !ok:
		case !certain:
			value = e.Input("var." + name)
		case u.own.mergesDeep(layer):
			value = u.mergeDeep(value, given)
		default:
			value = given
		}
	}
	return value
}

// EmptyDefaults returns the environment variables for which get_env has given an empty default so far.
func (u *Unit) EmptyDefaults() []string { return u.emptyDefaults }

func (f *file) ownInputs() cty.Value {
	return f.evaluator.OrElse(f.settingIn(f.body, "inputs").value, cty.EmptyObjectVal)
}

// inputs returns the file's inputs with those of the files that it includes.
func (f *file) inputs() cty.Value {
	if f.incomplete {
		return f.evaluator.Unknown("inputs")
	}
	merged := cty.EmptyObjectVal
	for _, layer := range slices.Backward(f.layers()) {
		if f.mergesDeep(layer) {
			merged = f.mergeDeep(merged, layer.ownInputs())
		} else {
			merged = f.evaluator.Apply("merge", merged, layer.ownInputs())
		}
	}
	return merged
}

// mergesDeep reports whether a layer's inputs are merged deeply with those below it.
func (f *file) mergesDeep(layer *file) bool {
	return layer != f.autoinclude && slices.ContainsFunc(f.includes, func(included *file) bool { return included.strategy == "deep" })
}

// mergeDeep joins lists and merges maps. Whatever may be either makes the result unknown.
func (e *Estate) mergeDeep(under, over cty.Value) cty.Value {
	_, isText := expr.Text(over)
	isScalar := isText && !isOpaque(over)
	if isScalar || under.IsNull() || over.IsNull() {
		return over
	}
	lower, _ := e.evaluator.Elements(under)
	upper, _ := e.evaluator.Elements(over)
	switch {
	case isOpaque(under) || isOpaque(over) || expr.IsMapping(under) != expr.IsMapping(over):
		return e.evaluator.Unknown("")
	case !expr.IsMapping(over):
		return e.evaluator.Tuple(append(lower, upper...))
	}
	for _, element := range upper {
		i := slices.IndexFunc(lower, func(other expr.Element) bool { return other.Key.RawEquals(element.Key) })
		switch {
		case i < 0:
			lower = append(lower, element)
		case element.Maybe || lower[i].Maybe:
			lower[i].Value = e.evaluator.Unknown("")
		default:
			lower[i].Value = e.mergeDeep(lower[i].Value, element.Value)
		}
	}
	return e.evaluator.Mapping(lower)
}

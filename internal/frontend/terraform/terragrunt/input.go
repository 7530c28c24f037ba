package terragrunt

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
)

// Input returns what the unit gives a variable, which is null if it gives nothing.
func (u *Unit) Input(name string) cty.Value {
	value := null
	isGiven := false
	for _, layer := range u.own.layers() {
		given, certain, ok := u.evaluator.Lookup(layer.ownInputs(), name)
		if ok && !certain {
			given = u.evaluator.Input("var." + name)
		}
		switch {
		case !ok:
		case layer == u.own.autoinclude:
			return given
		case !isGiven:
			value = given
			isGiven = true
		case layer.strategy == deepStrategy:
			value = u.mergeDeep(given, value)
		}
	}
	switch {
	case u.own.incomplete && !isGiven:
		return u.evaluator.Input("var." + name)
	case u.own.lacksDeepInclude && isGiven:
		return u.mergeDeep(u.evaluator.Input("var."+name), value)
	}
	return value
}

// EmptyDefaults returns the environment variables for which get_env has given an empty default so far.
func (u *Unit) EmptyDefaults() []string { return u.emptyDefaults }

func (f *file) ownInputs() cty.Value {
	return f.evaluator.OrElse(f.settingIn(f.body, "inputs").value, cty.EmptyObjectVal)
}

// inputs returns the file's inputs with those of the files that it includes. Terragrunt starts from the file's own,
// and lays what it has so far over each included file in turn, by that one's strategy.
func (f *file) inputs() cty.Value {
	if f.incomplete {
		return f.evaluator.Unknown("inputs")
	}
	merged := f.ownInputs()
	for _, included := range f.mergedIncludes() {
		if included.strategy == deepStrategy {
			merged = f.mergeDeep(included.ownInputs(), merged)
		} else {
			merged = f.evaluator.Apply("merge", included.ownInputs(), merged)
		}
	}
	if f.autoinclude != nil {
		return f.evaluator.Apply("merge", merged, f.autoinclude.ownInputs())
	}
	return merged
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

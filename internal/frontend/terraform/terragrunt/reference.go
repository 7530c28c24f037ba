package terragrunt

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
)

// valuesFileName is the file in which a stack gives values to what it generates.
const valuesFileName = "terragrunt.values.hcl"

// Resolve implements expr.Names.
func (f *file) Resolve(reference hcl.Traversal) (cty.Value, int) {
	root := reference.RootName()
	name := secondName(reference)
	switch root {
	case "local":
		if local, ok := f.locals[name]; ok {
			return local(), 2
		}
		return f.allLocals(), 1
	case "include":
		for _, included := range f.includes {
			switch included.name {
			case "":
				return included.exposed(), 1
			case name:
				return included.exposed(), 2
			}
		}
	case "dependency":
		owner := cmp.Or(f.overlaid, f.subject)
		if name == "" {
			return owner.allDependencies(), 1
		}
		return owner.dependency(name), 2
	case "feature":
		if fallback := f.subject.blockStack("feature", name).setting("default"); fallback.isGiven() {
			return cty.ObjectVal(map[string]cty.Value{"value": fallback.value}), 2
		}
	case "values":
		return f.stackValues(), 1
	case "unit", "stack":
		if dir, ok := f.subject.componentDir(root, name); ok {
			return cty.ObjectVal(map[string]cty.Value{"path": cty.StringVal(filepath.ToSlash(dir))}), 2
		}
	}
	return f.unknown(root), 1
}

// secondName returns b for a.b and for a["b"], or else "".
func secondName(reference hcl.Traversal) string {
	if len(reference) < 2 {
		return ""
	}
	switch step := reference[1].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		name, _ := expr.Text(step.Key)
		return name
	}
	return ""
}

func (f *file) allLocals() cty.Value {
	values := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(f.locals)) {
		values[name] = f.locals[name]()
	}
	return cty.ObjectVal(values)
}

// stackValues returns what the stack gives the unit or nested stack, or else what its values file holds.
func (f *file) stackValues() cty.Value {
	if f.component != nil {
		if values := f.component.argument("values"); !values.IsNull() {
			return values
		}
	}
	if given, err := f.open(filepath.Join(f.dir, valuesFileName)); err == nil {
		return given.objectOf(given.body)
	}
	if f.component != nil {
		return cty.EmptyObjectVal
	}
	f.skip(model.UnknownValue, f.text.Range(0, 0), "no stack that was read gives it its values, so they are unknown")
	return f.unknown("values")
}

// exposed is the file as another sees it, through include or read_terragrunt_config.
func (f *file) exposed() cty.Value {
	return f.evaluator.Object("", func(name string) (cty.Value, bool) {
		switch name {
		case "locals":
			return f.allLocals(), true
		case "inputs":
			return f.inputs(), true
		case "dependency":
			return f.allDependencies(), true
		case "remote_state":
			return f.remoteState().value, true
		case "generate":
			generators := map[string]cty.Value{}
			for label, generator := range f.generators() {
				generators[label] = generator.value
			}
			return cty.ObjectVal(generators), true
		case "terraform":
			return cty.ObjectVal(map[string]cty.Value{"source": f.blockStack("terraform", "").setting("source").value}), true
		}
		if found := f.attribute(name); found.isGiven() {
			return found.value, true
		}
		return f.evaluator.Unknown(name), true
	})
}

package terragrunt

import (
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// dependency returns what dependency.NAME gives in a file that is evaluated on its own behalf.
func (f *file) dependency(name string) cty.Value {
	blocks := f.dependencyBlocks(name)
	label := "dependency." + name
	if len(blocks) == 0 {
		return f.unknown(label)
	}
	if _, seen := f.dependencies[name]; !seen {
		d := &dependency{blockStack: blocks, owner: f, label: label}
		f.dependencies[name] = f.evaluator.Object(label, d.attribute)
	}
	return f.dependencies[name]
}

// dependencyBlocks returns the blocks that describe one dependency. One of a file that is merged shallowly
// counts only if no other wins over it.
func (f *file) dependencyBlocks(name string) blockStack {
	var blocks blockStack
	for i, b := range f.blockStack("dependency", name) {
		if i == 0 || b.file == f || b.file.strategy == deepStrategy {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (f *file) allDependencies() cty.Value {
	if f.incomplete {
		return f.unknown("dependency")
	}
	all := map[string]cty.Value{}
	for _, name := range f.dependencyNames() {
		all[name] = f.dependency(name)
	}
	return cty.ObjectVal(all)
}

func (f *file) dependencyNames() []string {
	var names []string
	for _, layer := range f.layers() {
		for _, syntax := range layer.blocks("dependency") {
			names = append(names, block{layer, syntax}.label())
		}
	}
	return names
}

// Dependencies returns the folders of the units whose outputs the unit may read, as far as they can be worked out.
func (u *Unit) Dependencies() []string {
	if u.own == nil {
		return nil
	}
	var dirs []string
	for _, name := range u.own.dependencyNames() {
		d := &dependency{blockStack: u.own.dependencyBlocks(name), owner: u.own}
		if dir, ok := d.dir(); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// A dependency is another unit, as the dependency blocks of one name describe it.
type dependency struct {
	blockStack
	// owner is the file from whose folder the path is taken.
	owner *file
	label string
	// outputs is cty.NilVal until they are asked for.
	outputs cty.Value
}

func (d *dependency) attribute(name string) (cty.Value, bool) {
	switch name {
	case "outputs":
		if d.outputs.Type() == cty.NilType {
			d.outputs = cty.StringVal(partial.Anonymous) // What a cycle sees.
			d.outputs = d.findOutputs()
		}
		return d.outputs, true
	case "inputs":
		return d.inputs(), true
	}
	return d.owner.unknown(d.label + "." + name), true
}

// findOutputs never gives mock outputs, which only stand in for the real ones until those exist.
func (d *dependency) findOutputs() cty.Value {
	isEnabled := flag(d.setting("enabled").value, true)
	isFetched := isEnabled.And(flag(d.setting("skip_outputs").value, false).Not())
	dir, isKnown := d.dir()
	switch {
	case isFetched == partial.No && !d.setting("mock_outputs").isGiven():
		return cty.EmptyObjectVal
	case isFetched == partial.No:
		return d.giveUp("outputs", "it gives only its mock outputs")
	case isFetched == partial.Unknown:
		return d.giveUp("outputs", "it may be disabled")
	case !isKnown:
		return d.giveUp("outputs", "its path cannot be worked out")
	}
	if outputs, ok := d.owner.host.Outputs(dir, d.label+".outputs", d.blockStack[0].at()); ok {
		return outputs
	}
	// The other units of a stack may have yet to be generated.
	if d.owner.component == nil && !d.owner.host.Exists(dir) {
		return d.giveUp("outputs", "there is no unit at its config_path")
	}
	return d.owner.evaluator.Input(d.label + ".outputs")
}

func (d *dependency) inputs() cty.Value {
	dir, ok := d.dir()
	if !ok {
		return d.giveUp("inputs", "its path cannot be worked out")
	}
	other, err := d.owner.openUnit(dir)
	if err != nil || other.own == nil {
		return d.giveUp("inputs", "it could not be read")
	}
	return other.own.inputs()
}

// dir returns the other unit's folder, which config_path may name by its file.
func (d *dependency) dir() (string, bool) {
	path, ok := knownText(d.setting("config_path").value)
	if IsUnitFile(filepath.Base(path)) {
		path = filepath.Dir(path)
	}
	return d.owner.resolve(path), ok
}

func (d *dependency) giveUp(attribute, reason string) cty.Value {
	name := d.label + "." + attribute
	d.owner.skip(model.UnknownValue, d.blockStack[0].at(), name+" is unknown: "+reason)
	return d.owner.evaluator.Input(name)
}

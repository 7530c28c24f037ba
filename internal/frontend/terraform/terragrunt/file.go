package terragrunt

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// A file is one Terragrunt configuration, in the setting in which it is evaluated.
type file struct {
	unit *Unit
	dir  string
	text *source.File
	body *hclsyntax.Body
	// subject is the file on whose behalf it is evaluated: the one that includes it, or itself.
	subject *file
	// name and strategy are those of the include block that brought it in.
	name, strategy string
	includes       []*file
	locals         map[string]hclsyntax.Expression
	values         map[hclsyntax.Expression]cty.Value
}

// open reads a file. includer is nil for the unit's own, and for one that read_terragrunt_config names.
func (u *Unit) open(path string, includer *file) (*file, error) {
	text, err := u.host.ReadUnitFile(path)
	if err != nil {
		return nil, err
	}
	body, err := config.ParseNative(text)
	if err != nil {
		if filepath.Ext(path) == ".hcl" {
			u.err = errors.Join(u.err, err)
		}
		return nil, err
	}
	f := &file{
		unit: u, dir: filepath.Dir(path), text: text, body: body, subject: includer,
		locals: map[string]hclsyntax.Expression{}, values: map[hclsyntax.Expression]cty.Value{},
	}
	for _, block := range f.blocks("locals") {
		for name, attribute := range block.Body.Attributes {
			f.locals[name] = attribute.Expr
		}
	}
	// Terragrunt allows one level of includes.
	if includer == nil {
		f.subject = f
		u.opened[path] = f
		if u.own == nil {
			u.own = f
		}
		for _, block := range f.blocks("include") {
			f.include(block)
		}
	}
	return f, nil
}

func (f *file) include(block *hclsyntax.Block) {
	argument := func(name string) (text string, ok bool) {
		if attribute, given := block.Body.Attributes[name]; given {
			return f.knownText(attribute.Expr)
		}
		return "", false
	}
	reason := "its path cannot be worked out, or no such file lies above the unit"
	if path, ok := argument("path"); ok {
		included, err := f.unit.open(f.resolve(path), f)
		if err == nil {
			if len(block.Labels) > 0 {
				included.name = block.Labels[0]
			}
			included.strategy, _ = argument("merge_strategy")
			f.includes = append(f.includes, included)
			return
		}
		reason = err.Error()
	}
	f.unit.incomplete = true
	f.unit.host.Skip(model.Unchecked{
		Kind: model.MissingFile, At: f.rangeOf(block.DefRange()), Reason: "an included file was not read: " + reason,
	})
}

// merged returns the included files that are merged in, the one that wins first.
func (f *file) merged() []*file {
	files := slices.DeleteFunc(slices.Clone(f.includes), func(included *file) bool { return included.strategy == "no_merge" })
	slices.Reverse(files)
	return files
}

func (f *file) blocks(kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(f.body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != kind })
}

func (f *file) rangeOf(at hcl.Range) source.Range { return f.text.Range(at.Start.Byte, at.End.Byte) }

func (f *file) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(f.dir, path)
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func (f *file) eval(expression hclsyntax.Expression) cty.Value {
	if _, done := f.values[expression]; !done {
		f.values[expression] = cty.StringVal(partial.Anonymous) // What a cycle sees.
		f.values[expression] = f.unit.evaluator.Eval(expression, expr.NewScope(f))
	}
	return f.values[expression]
}

func (f *file) knownText(expression hclsyntax.Expression) (string, bool) {
	text, ok := expr.Text(f.eval(expression))
	return text, ok && partial.Known(text)
}

func (f *file) inputs() cty.Value {
	if attribute, ok := f.body.Attributes["inputs"]; ok {
		return f.eval(attribute.Expr)
	}
	return cty.EmptyObjectVal
}

func (f *file) allLocals() cty.Value {
	values := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(f.locals)) {
		values[name] = f.eval(f.locals[name])
	}
	return cty.ObjectVal(values)
}

// value is the file as another sees it, through include or read_terragrunt_config.
func (f *file) value() cty.Value {
	return f.unit.evaluator.Object("", func(name string) (cty.Value, bool) {
		switch {
		case name == "locals":
			return f.allLocals(), true
		case name == "inputs" && len(f.blocks("include")) == 0:
			return f.inputs(), true
		}
		return f.unit.evaluator.Unknown(name), true
	})
}

// Resolve implements expr.Names.
func (f *file) Resolve(reference hcl.Traversal) (cty.Value, int) {
	var name string
	if len(reference) > 1 {
		if step, ok := reference[1].(hcl.TraverseAttr); ok {
			name = step.Name
		}
	}
	switch reference.RootName() {
	case "local":
		if local, ok := f.locals[name]; ok {
			return f.eval(local), 2
		}
		return f.allLocals(), 1
	case "dependency":
		if value, ok := f.dependency(name); ok {
			return value, 2
		}
	case "include":
		for _, included := range f.includes {
			switch included.name {
			case "":
				return included.value(), 1
			case name:
				return included.value(), 2
			}
		}
	}
	return f.unit.unknown(reference.RootName()), 1
}

// unknown gives one hole for each name, so that two uses of a dependency's output are seen to be equal.
func (u *Unit) unknown(name string) cty.Value {
	if _, ok := u.unknowns[name]; !ok {
		u.unknowns[name] = u.evaluator.Input(name)
	}
	return u.unknowns[name]
}

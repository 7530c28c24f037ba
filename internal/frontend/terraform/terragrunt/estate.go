// Package terragrunt reads Terragrunt units and stacks: which module a unit deploys, with which inputs, and what
// Terragrunt adds to it. It runs nothing. What only a run could work out is unknown, and is listed as unchecked.
package terragrunt

import (
	"io/fs"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// The files that make a folder a unit or a stack.
const (
	FileName      = "terragrunt.hcl"
	jsonFileName  = FileName + ".json"
	StackFileName = "terragrunt.stack.hcl"
)

// IsUnitFile reports whether a file's name makes its folder a unit.
func IsUnitFile(name string) bool { return name == FileName || name == jsonFileName }

// A Host gives a unit what lies outside its configuration, and hears of what could not be followed.
// Paths are absolute.
type Host interface {
	ReadUnitFile(path string) (*source.File, error)
	// Exists reports whether there is a file or folder that may be read.
	Exists(path string) bool
	ReadDir(dir string) ([]fs.DirEntry, error)
	// Remote returns the folder of a remote source, of whose address the version may be unknown.
	Remote(address string) (dir string, err error)
	// UseCopy tells of a remote package that is read from Terragrunt's own cache.
	UseCopy(remote.Package)
	// Account returns the account of whoever runs Terragrunt, which may be a hole.
	Account() string
	// Outputs returns, as an object, the outputs of the unit in a folder, or false if they are not to be had. At is the
	// dependency block, and label names what is unknown of them. It is asked only when an output is used, and once for each block.
	Outputs(dir, label string, at source.Range) (cty.Value, bool)
	Skip(model.Unchecked)
}

// An Estate reads the units and stacks that one deployment needs. It is not safe for concurrent use.
type Estate struct {
	host      Host
	evaluator *expr.Evaluator
	holes     *partial.Holes
	env       map[string]string

	// copies has, by the folder that a stack would generate, the folder that it would copy there.
	copies map[string]string
	// units has by their folders those that were opened.
	units    map[string]*Unit
	unknowns map[string]cty.Value
	// nestedStacks counts those that were read, for their limit.
	nestedStacks int
}

// NewEstate returns an Estate whose values belong to an evaluator and its holes. env is what get_env sees.
func NewEstate(host Host, evaluator *expr.Evaluator, holes *partial.Holes, env map[string]string) *Estate {
	return &Estate{
		host: host, evaluator: evaluator, holes: holes, env: env,
		copies: map[string]string{}, units: map[string]*Unit{}, unknowns: map[string]cty.Value{},
	}
}

// locate returns where a file or folder is now. One that a stack has yet to generate is in the stack's source.
func (e *Estate) locate(path string) string {
	for dir := path; len(e.copies) > 0 && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if from, isCopy := e.copies[dir]; isCopy {
			if original := filepath.Join(from, path[len(dir):]); e.host.Exists(original) {
				return original
			}
		}
	}
	return path
}

func (e *Estate) exists(path string) bool { return e.host.Exists(e.locate(path)) }

func (e *Estate) read(path string) (*source.File, error) { return e.host.ReadUnitFile(e.locate(path)) }

// unitFileIn returns the path of the configuration of the unit in a folder.
func (e *Estate) unitFileIn(dir string) string {
	if path := filepath.Join(dir, jsonFileName); e.exists(path) {
		return path
	}
	return filepath.Join(dir, FileName)
}

// unknown gives one hole for each name, so that two uses of it are seen to be equal.
func (e *Estate) unknown(name string) cty.Value {
	if _, ok := e.unknowns[name]; !ok {
		e.unknowns[name] = e.evaluator.Input(name)
	}
	return e.unknowns[name]
}

// skip lists a place. The reason may have holes.
func (e *Estate) skip(kind model.UncheckedKind, at source.Range, reason string) {
	e.host.Skip(model.Unchecked{Kind: kind, At: at, Reason: e.holes.Display(reason)})
}

// member returns an object's attribute, or null.
func (e *Estate) member(object cty.Value, name string) cty.Value {
	if value, _, ok := e.evaluator.Lookup(object, name); ok {
		return value
	}
	return null
}

var null = cty.NullVal(cty.DynamicPseudoType)

func knownText(value cty.Value) (string, bool) {
	text, ok := expr.Text(value)
	return text, ok && partial.Known(text)
}

// flag reads a boolean argument, which has a default if it is null.
func flag(value cty.Value, fallback bool) partial.Truth {
	if value.IsNull() {
		return partial.Of(fallback)
	}
	return expr.Truth(value)
}

func isOpaque(value cty.Value) bool {
	text, _ := expr.Text(value)
	return partial.Opaque(text)
}

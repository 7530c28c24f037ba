// Package terragrunt reads a Terragrunt unit: which module it deploys, and with which inputs. It runs nothing.
// What only Terragrunt could work out, such as a dependency's outputs or the environment, is unknown.
package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// FileName is the file that makes a folder a unit.
const FileName = "terragrunt.hcl"

// A Host gives a unit the files that it may read, and hears of what could not be.
type Host interface {
	// ReadUnitFile takes an absolute path.
	ReadUnitFile(path string) (*source.File, error)
	// Exists reports whether there is a file or folder at an absolute path that may be read.
	Exists(path string) bool
	// Outputs returns, as an object, the outputs of the unit in an absolute folder, which the dependency block
	// at a range names. It is asked only when an output is used, and once for each block.
	Outputs(dir string, at source.Range) cty.Value
	Skip(model.Unchecked)
}

// A Unit is a terragrunt.hcl with all that it includes.
type Unit struct {
	// Source is the absolute folder of the module. It is empty if the unit names none, or it is Elsewhere.
	Source string
	// Elsewhere says that the module is remote, or that its place cannot be worked out.
	Elsewhere bool
	// At is where the source is given.
	At source.Range

	host      Host
	evaluator *expr.Evaluator
	own       *file
	// layers are the unit's file and those merged into it, the one that wins first.
	layers []*file
	// incomplete says that an included file could not be read.
	incomplete bool
	// opened has, by path, the files that are evaluated on their own behalf.
	opened   map[string]*file
	unknowns map[string]cty.Value
	// err joins the syntax errors of the files.
	err error
}

// Read reads the unit in an absolute folder. Its values belong to the evaluator.
func Read(dir string, evaluator *expr.Evaluator, host Host) (*Unit, error) {
	u := &Unit{host: host, evaluator: evaluator, opened: map[string]*file{}, unknowns: map[string]cty.Value{}}
	var err error
	if u.own, err = u.open(filepath.Join(dir, FileName), nil); err != nil {
		return nil, err
	}
	u.layers = append([]*file{u.own}, u.own.merged()...)
	u.findSource()
	u.noteGenerated()
	return u, u.err
}

func (u *Unit) findSource() {
	u.Elsewhere = u.incomplete
	u.At = u.own.text.Range(0, 0)
	for _, layer := range u.layers {
		for _, block := range layer.blocks("terraform") {
			attribute, ok := block.Body.Attributes["source"]
			if !ok {
				continue
			}
			address, ok := layer.knownText(attribute.Expr)
			u.At = layer.rangeOf(attribute.SrcRange)
			u.Elsewhere = !ok || isRemote(address)
			if !u.Elsewhere {
				address, _, _ = strings.Cut(strings.TrimPrefix(address, "file://"), "?")
				u.Source = u.own.resolve(address)
			}
			return
		}
	}
}

// isRemote reports whether a source starts with a scheme or a host. Unlike Terraform, Terragrunt takes
// a path with no "./" for a local one.
func isRemote(address string) bool {
	host, _, _ := strings.Cut(address, "/")
	return !filepath.IsAbs(address) && host != "file:" && strings.ContainsAny(strings.Trim(host, "."), ".:@")
}

// noteGenerated reports as unchecked the resources that Terragrunt would write into the module.
func (u *Unit) noteGenerated() {
	for _, layer := range u.layers {
		for _, block := range layer.blocks("generate") {
			text := layer.rangeOf(block.Range())
			_, hasResource := text.Find(`resource "`)
			if _, hasModule := text.Find(`module "`); hasResource || hasModule {
				u.host.Skip(model.Unchecked{
					Kind: model.MissingFile, At: layer.rangeOf(block.DefRange()),
					Reason: "the resources in a generated file were not read",
				})
			}
		}
	}
}

// Input returns what the unit gives a variable, which is null if it gives nothing.
func (u *Unit) Input(name string) cty.Value {
	e := u.evaluator
	value := cty.NullVal(cty.DynamicPseudoType)
	if u.incomplete {
		value = e.Input("var." + name)
	}
	deep := slices.ContainsFunc(u.layers, func(layer *file) bool { return layer.strategy == "deep" })
	for _, layer := range slices.Backward(u.layers) {
		given, certain, ok := e.Lookup(layer.inputs(), name)
		switch {
		case !ok:
		case !certain:
			value = e.Input("var." + name)
		case deep:
			value = u.mergeDeep(value, given)
		default:
			value = given
		}
	}
	return value
}

// mergeDeep joins lists and merges maps. Whatever may be either makes the result unknown.
func (u *Unit) mergeDeep(under, over cty.Value) cty.Value {
	e := u.evaluator
	_, isText := expr.Text(over)
	isScalar := isText && !isOpaque(over)
	if isScalar || under.IsNull() || over.IsNull() {
		return over
	}
	lower, _ := e.Elements(under)
	upper, _ := e.Elements(over)
	switch {
	case isOpaque(under) || isOpaque(over) || expr.IsMapping(under) != expr.IsMapping(over):
		return e.Unknown("")
	case !expr.IsMapping(over):
		return e.Tuple(append(lower, upper...))
	}
	for _, element := range upper {
		i := slices.IndexFunc(lower, func(other expr.Element) bool { return other.Key.RawEquals(element.Key) })
		switch {
		case i < 0:
			lower = append(lower, element)
		case element.Maybe || lower[i].Maybe:
			lower[i].Value = e.Unknown("")
		default:
			lower[i].Value = u.mergeDeep(lower[i].Value, element.Value)
		}
	}
	return e.Mapping(lower)
}

func isOpaque(v cty.Value) bool {
	text, _ := expr.Text(v)
	return partial.Opaque(text)
}

package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/source"
)

// A block is one of a file's, which evaluates it.
type block struct {
	file   *file
	syntax *hclsyntax.Block
}

// A setting is a value, with where it is written. The zero setting is one that is not given.
type setting struct {
	value cty.Value
	at    source.Range
}

func (s setting) isGiven() bool { return s.at.File != nil && !s.value.IsNull() }

func (b block) at() source.Range { return b.file.rangeOf(b.syntax.DefRange()) }

// label returns the block's name, or "".
func (b block) label() string { return strings.Join(b.syntax.Labels, ".") }

// address is the block's type and name, as in unit.vpc.
func (b block) address() string { return b.syntax.Type + "." + b.label() }

// argument returns null for one that is not given.
func (b block) argument(name string) cty.Value { return b.file.settingIn(b.syntax.Body, name).value }

// whole returns all the block's arguments as an object.
func (b block) whole() setting {
	return setting{b.file.objectOf(b.syntax.Body), b.file.rangeOf(b.syntax.Range())}
}

func (f *file) objectOf(body *hclsyntax.Body) cty.Value {
	members := map[string]cty.Value{}
	for _, argument := range config.Arguments(body) {
		members[argument.Name] = f.eval(argument.Expr)
	}
	return cty.ObjectVal(members)
}

func (f *file) settingIn(body *hclsyntax.Body, name string) setting {
	attribute, ok := body.Attributes[name]
	if !ok {
		return setting{value: null}
	}
	return setting{f.eval(attribute.Expr), f.rangeOf(attribute.SrcRange)}
}

// attribute returns an argument at the top of the file, or else of those that are merged with it.
func (f *file) attribute(name string) setting {
	for _, layer := range f.layers() {
		if found := layer.settingIn(layer.body, name); found.isGiven() {
			return found
		}
	}
	return setting{value: null}
}

// A blockStack is the blocks of one kind and name in a file and those that are merged with it, the one that wins first.
type blockStack []block

func (f *file) blockStack(kind, label string) blockStack {
	var stack blockStack
	for _, layer := range f.layers() {
		for _, syntax := range layer.blocks(kind) {
			if found := (block{layer, syntax}); found.label() == label {
				stack = append(stack, found)
			}
		}
	}
	return stack
}

// setting returns an argument of the first block that gives it.
func (s blockStack) setting(name string) setting {
	for _, b := range s {
		if found := b.file.settingIn(b.syntax.Body, name); found.isGiven() {
			return found
		}
	}
	return setting{value: null}
}

// remoteState returns the remote_state that wins, which may be written as a block or as an argument.
func (f *file) remoteState() setting {
	for _, layer := range f.layers() {
		if blocks := layer.blocks("remote_state"); len(blocks) > 0 {
			return block{layer, blocks[0]}.whole()
		}
		if found := layer.settingIn(layer.body, "remote_state"); found.isGiven() {
			return found
		}
	}
	return setting{value: null}
}

// generators returns by their names the generate blocks that win. They too may be written as an argument.
func (f *file) generators() map[string]setting {
	generators := map[string]setting{}
	for _, layer := range slices.Backward(f.layers()) {
		for _, syntax := range layer.blocks("generate") {
			generate := block{layer, syntax}
			generators[generate.label()] = generate.whole()
		}
		all := layer.settingIn(layer.body, "generate")
		elements, _ := f.evaluator.Elements(all.value)
		for _, element := range elements {
			name, _ := expr.Text(element.Key)
			if element.Maybe {
				element.Value = f.evaluator.Unknown("")
			}
			generators[name] = setting{element.Value, all.at}
		}
	}
	return generators
}

package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// VarFiles returns the absolute paths of the files that extra_arguments passes to an apply, and which beat
// the inputs. complete is false if it may set variables in some other way.
func (u *Unit) VarFiles() (paths []string, complete bool) {
	complete = true
	for _, settings := range u.own.blockStack("terraform", "") {
		// In JSON it is an argument.
		if given := settings.file.settingIn(settings.syntax.Body, "extra_arguments"); given.isGiven() {
			u.skip(model.UnknownValue, given.at, setsAnyVariable)
			complete = false
		}
	}
	for _, extra := range u.own.extraArguments() {
		found := varFiles{unit: u}
		found.addBlock(extra.file, extra.syntax)
		paths = append(paths, found.paths...)
		if found.incomplete {
			u.skip(model.UnknownValue, extra.at(), setsAnyVariable)
			complete = false
		}
	}
	return paths, complete
}

// extraArguments returns those blocks in the order of the command line. One takes the place of an included one of its name.
func (f *file) extraArguments() []block {
	var blocks []block
	for _, settings := range slices.Backward(f.blockStack("terraform", "")) {
		for _, syntax := range settings.syntax.Body.Blocks {
			if syntax.Type != "extra_arguments" {
				continue
			}
			extra := block{settings.file, syntax}
			isReplaced := func(other block) bool { return other.file != extra.file && other.label() == extra.label() }
			if i := slices.IndexFunc(blocks, isReplaced); i >= 0 {
				blocks[i] = extra
			} else {
				blocks = append(blocks, extra)
			}
		}
	}
	return blocks
}

const setsAnyVariable = "it sets variables in a way that cannot be followed, so every variable is unknown"

// varFiles collects the files that an extra_arguments block names.
type varFiles struct {
	unit  *Unit
	paths []string
	// incomplete says that variables may be set in some other way too.
	incomplete bool
}

func (v *varFiles) addBlock(f *file, block *hclsyntax.Block) {
	commands, _ := f.texts(block, "commands")
	mayBeApply := func(command string) bool { return command == "apply" || !partial.Known(command) }
	if !slices.ContainsFunc(commands, mayBeApply) {
		return
	}
	if _, setsEnvironment := f.rangeOf(block.Range()).Find("TF_VAR_"); setsEnvironment {
		v.incomplete = true
	}
	list := func(name string) []string {
		texts, certain := f.texts(block, name)
		v.incomplete = v.incomplete || !certain
		return texts
	}
	for _, argument := range list("arguments") {
		if name, ok := strings.CutPrefix(argument, "-var-file="); ok {
			v.addFile(name, false)
		} else if strings.HasPrefix(strings.TrimLeft(argument, "-"), "var") {
			v.incomplete = true
		}
	}
	for _, name := range list("required_var_files") {
		v.addFile(name, false)
	}
	for _, name := range list("optional_var_files") {
		v.addFile(name, true)
	}
}

func (v *varFiles) addFile(name string, isOptional bool) {
	path := v.unit.locate(v.unit.own.resolve(name))
	_, err := v.unit.host.ReadUnitFile(path)
	switch {
	case err == nil:
		v.paths = append(v.paths, path)
	case isOptional && partial.Known(name) && isAbsent(err):
		// Terragrunt passes over it too.
	default:
		v.incomplete = true
	}
}

// texts evaluates an argument that is a list. certain is false if an item may be absent, or is wholly unknown.
func (f *file) texts(block *hclsyntax.Block, name string) (texts []string, certain bool) {
	attribute, ok := block.Body.Attributes[name]
	if !ok {
		return nil, true
	}
	certain = true
	elements, _ := f.evaluator.Elements(f.eval(attribute.Expr))
	for _, element := range elements {
		text, _ := expr.Text(element.Value)
		texts = append(texts, text)
		certain = certain && !element.Maybe && !partial.Opaque(text)
	}
	return texts, certain
}

package terragrunt

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// stackFolder is where a stack generates its units and nested stacks.
const stackFolder = ".terragrunt-stack"

// Stacks that each nest the next twice double at every level.
const (
	maxStackDepth = 16
	maxComponents = 10_000
)

// A component is a unit or stack block in a stack file.
type component struct {
	block
	// dir is the folder that Terragrunt generates for it.
	dir   string
	depth int
	// err says why its files are not to be had.
	err error
}

// A Stack is all that a terragrunt.stack.hcl generates, at any depth. Its folders are absolute.
type Stack struct {
	// Units are the folders that Terragrunt would generate. A nested stack that cannot be read is among them,
	// so that reading it as a unit says why.
	Units []string
	// Nested are the folders of the stack files that it nests, as they are now and as they would be generated.
	Nested []string
}

// Stack reads the stack in a folder.
func (e *Estate) Stack(dir string) (Stack, error) {
	pending, err := e.components(dir, nil)
	var stack Stack
	for seen := 0; len(pending) > 0; seen++ {
		c := pending[0]
		if seen > maxComponents {
			return Stack{}, c.at().Errorf("the stack has more than the limit of %d units and stacks", maxComponents)
		}
		pending = append(pending[1:], c.expand()...)
		if c.syntax.Type == "stack" && c.err == nil {
			stack.Nested = append(stack.Nested, c.dir, e.locate(c.dir))
		} else {
			stack.Units = append(stack.Units, c.dir)
		}
	}
	return stack, err
}

// componentAt returns the block that generates a folder, or nil. The outermost stack decides, since
// what Terragrunt has generated below it may be out of date.
func (e *Estate) componentAt(dir string) *component {
	var above []string
	for parent := dir; filepath.Dir(parent) != parent; {
		parent = filepath.Dir(parent)
		above = append(above, parent)
	}
	for _, parent := range slices.Backward(above) {
		if !e.host.Exists(filepath.Join(parent, StackFileName)) {
			continue
		}
		components, _ := e.components(parent, nil) // A fault is reported where the stack itself is read.
		if found := findComponent(components, dir); found != nil {
			return found
		}
	}
	return nil
}

func findComponent(components []*component, dir string) *component {
	for _, c := range components {
		if !repository.Inside(dir, c.dir) {
			continue
		}
		if found := findComponent(c.expand(), dir); found != nil {
			return found
		}
		isUnit := c.syntax.Type == "unit" || c.err != nil
		if isUnit && c.dir == dir {
			return c
		}
	}
	return nil
}

// components returns the blocks of the stack file in a folder, but for those that are disabled.
func (e *Estate) components(dir string, generatedBy *component) ([]*component, error) {
	f, err := e.newRun(dir, generatedBy).parse(filepath.Join(dir, StackFileName))
	if err != nil {
		return nil, err
	}
	var components []*component
	for _, syntax := range f.body.Blocks {
		c := &component{block: block{f, syntax}}
		if generatedBy != nil {
			c.depth = generatedBy.depth + 1
		}
		isComponent := syntax.Type == "unit" || syntax.Type == "stack"
		if isComponent && flag(c.argument("enabled"), true) != partial.No || syntax.Type == "include" {
			c.dir, c.err = c.generatedDir()
			components = append(components, c)
		}
	}
	return components, nil
}

// generatedDir returns the folder of a unit or stack block. If that cannot be told, the block's name stands for its path.
func (b block) generatedDir() (string, error) {
	base := filepath.Join(b.file.folder, stackFolder)
	standIn := filepath.Join(base, url.PathEscape(b.syntax.Type+"."+b.label()))
	if b.syntax.Type == "include" {
		return standIn, errors.New("a stack's include block is not followed")
	}
	path, ok := knownText(b.argument("path"))
	if !ok || !filepath.IsLocal(path) {
		return standIn, errors.New("its path cannot be worked out, or leads out of the stack")
	}
	if flag(b.argument("no_dot_terragrunt_stack"), false) == partial.Yes {
		base = b.file.folder
	}
	return filepath.Join(base, path), nil
}

// componentDir answers unit.NAME.path and stack.NAME.path.
func (f *file) componentDir(kind, name string) (string, bool) {
	blocks := f.blockStack(kind, name)
	if len(blocks) == 0 {
		return "", false
	}
	dir, err := blocks[0].generatedDir()
	return dir, err == nil
}

// expand finds the component's files, and returns those of a nested stack's own components.
func (c *component) expand() []*component {
	if c.err == nil {
		c.err = c.findFiles()
	}
	if c.err != nil || c.syntax.Type != "stack" {
		return nil
	}
	if c.depth >= maxStackDepth {
		c.err = fmt.Errorf("stacks nest more deeply than the limit of %d", maxStackDepth)
		return nil
	}
	if c.autoincludeSyntax() != nil {
		c.err = errors.New("the autoinclude block of a nested stack is not followed")
		return nil
	}
	var nested []*component
	nested, c.err = c.file.components(c.dir, c)
	return nested
}

// findFiles prefers the component's source to what Terragrunt last generated from it.
func (c *component) findFiles() error {
	address, ok := expr.Text(c.argument("source"))
	if !ok {
		return errUnknownSource
	}
	from, err := c.file.folderOf(address, flag(c.argument("update_source_with_cas"), false) == partial.Yes)
	if err == nil && !c.file.host.Exists(from) {
		return errNoFolder(from)
	}
	if err == nil {
		c.file.copies[c.dir] = from
		return nil
	}
	wanted, parseErr := remote.Parse(address, "")
	isGenerated := c.file.exists(c.file.unitFileIn(c.dir)) || c.file.exists(filepath.Join(c.dir, StackFileName))
	if !isGenerated || !isRemote(address) || parseErr != nil {
		return err
	}
	c.file.host.UseCopy(remote.Package{Dir: c.dir, Name: c.file.holes.Display(path.Join(wanted.NameAt(wanted.Version), wanted.Subdir))})
	return nil
}

// ownPlace returns the block, or if that came with a remote stack, the user's own block that led to it.
func (c *component) ownPlace() source.Range {
	if outer := c.file.component; outer != nil && c.file.text.Remote != "" {
		return outer.ownPlace()
	}
	return c.at()
}

func (c *component) autoincludeSyntax() *hclsyntax.Block {
	for _, nested := range c.syntax.Body.Blocks {
		if nested.Type == "autoinclude" {
			return nested
		}
	}
	return nil
}

// autoinclude returns what the block lays over its unit's file, or nil. That is evaluated as a part of the
// stack file, but for its references to the unit's dependencies.
func (c *component) autoinclude(unit *file) *file {
	syntax := c.autoincludeSyntax()
	if syntax == nil {
		return nil
	}
	return &file{
		run: c.file.run, folder: c.file.folder, text: c.file.text, body: syntax.Body, subject: c.file, overlaid: unit,
		locals: c.file.locals, values: c.file.values,
	}
}

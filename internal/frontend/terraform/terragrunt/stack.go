package terragrunt

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"slices"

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

var errUnknownPath = errors.New("its path cannot be worked out, or leads out of the stack")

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
	if err != nil {
		return Stack{}, err
	}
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
	return stack, nil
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

// components returns the unit and stack blocks of the stack in a folder, but for those that are disabled.
func (e *Estate) components(dir string, generatedBy *component) ([]*component, error) {
	f, err := e.newRun(dir, generatedBy).open(filepath.Join(dir, StackFileName))
	if err != nil {
		return nil, err
	}
	if f.incomplete {
		return nil, f.rangeOf(f.blocks("include")[0].DefRange()).Errorf("a file that the stack includes could not be read")
	}
	// What a stack includes is evaluated as a part of it.
	for _, included := range f.includes {
		included.folder = f.folder
		included.locals = f.locals
	}
	depth := 0
	if generatedBy != nil {
		depth = generatedBy.depth + 1
		f.autoinclude = generatedBy.autoinclude(f)
	}
	var components []*component
	for _, b := range f.componentBlocks() {
		if flag(b.argument("enabled"), true) != partial.No {
			c := &component{block: b, depth: depth}
			c.dir, c.err = b.generatedDir()
			components = append(components, c)
		}
	}
	return components, nil
}

// componentBlocks returns the unit and stack blocks of a stack's files. Of several with one name, that is the one that wins.
func (f *file) componentBlocks() []block {
	var blocks []block
	seen := map[string]bool{}
	for _, layer := range f.layers() {
		for _, syntax := range slices.Concat(layer.blocks("unit"), layer.blocks("stack")) {
			b := block{layer, syntax}
			if !seen[b.address()] {
				seen[b.address()] = true
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// generatedDir returns the folder of a unit or stack block. If that cannot be told, the block's name stands for its path.
func (b block) generatedDir() (string, error) {
	stackDir := cmp.Or(b.file.overlaid, b.file).folder
	path, ok := knownText(b.argument("path"))
	if !ok || !filepath.IsLocal(path) {
		return filepath.Join(stackDir, stackFolder, url.PathEscape(b.address())), errUnknownPath
	}
	if flag(b.argument("no_dot_terragrunt_stack"), false) == partial.Yes {
		return filepath.Join(stackDir, path), nil
	}
	return filepath.Join(stackDir, stackFolder, path), nil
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
		c.err = c.at().Errorf("stacks nest more deeply than the limit of %d", maxStackDepth)
		return nil
	}
	c.file.nestedStacks++
	if c.file.nestedStacks > maxComponents {
		c.err = c.at().Errorf("there are more nested stacks than the limit of %d", maxComponents)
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
	isFromOriginal := flag(c.argument("update_source_with_cas"), false) == partial.Yes
	from, err := cmp.Or(c.file.overlaid, c.file).folderOf(address, isFromOriginal)
	if err == nil && !c.file.host.Exists(from) {
		return missingSource(from)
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
	name := path.Join(wanted.NameAt(wanted.Version), wanted.Subdir)
	c.file.host.UseCopy(remote.Package{Dir: c.dir, Name: c.file.holes.Display(name)})
	return nil
}

// ownPlace returns the block, or if that came with a remote stack, the user's own block that led to it.
func (c *component) ownPlace() source.Range {
	if outer := c.file.component; outer != nil && c.file.text.Remote != "" {
		return outer.ownPlace()
	}
	return c.at()
}

// autoinclude returns what the block lays over the file of its unit or stack, or nil. That is evaluated as a part of
// the block's own file, but for its references to the unit's dependencies.
func (c *component) autoinclude(overlaid *file) *file {
	for _, nested := range c.syntax.Body.Blocks {
		if nested.Type == "autoinclude" {
			return &file{
				run: c.file.run, folder: c.file.folder, text: c.file.text, body: nested.Body,
				subject: c.file.subject, overlaid: overlaid, locals: c.file.locals, values: c.file.values,
			}
		}
	}
	return nil
}

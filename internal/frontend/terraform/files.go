package terraform

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/frontend/terraform/funcs"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// files is the file system as a root's expressions see it, and the evaluator's host.
type files struct {
	root *Root
	// dir is where Terraform runs.
	dir       string
	functions map[string]function.Function
	// templates holds nil for one that could not be read.
	templates map[templateKey]hclsyntax.Expression
	// byPath has the files that expressions have read. The root's texts have more, which they may not read.
	byPath map[string]*source.File
	// byText finds the file that a template given as text was read from.
	byText map[string]*source.File
	// size adds up the files in byPath.
	size int
}

// maxRead bounds the files that the expressions of one root read, which stay in memory.
const maxRead = 256 << 20

// A templateKey has a template's path, or else its text.
type templateKey struct{ path, text string }

func newFiles(root *Root) *files {
	return &files{
		root: root, dir: root.Path, templates: map[templateKey]hclsyntax.Expression{},
		byPath: map[string]*source.File{}, byText: map[string]*source.File{},
	}
}

// resolve takes a path from the root module's folder, as Terraform does.
func (f *files) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.dir, path)
}

// Abs implements funcs.Reader.
func (f *files) Abs(path string) string { return repository.Abs(f.resolve(path)) }

func (f *files) read(path string) (*source.File, error) {
	path = f.resolve(path)
	if !filepath.IsAbs(f.dir) {
		path = repository.Relative(path)
	}
	if file, ok := f.byPath[path]; ok {
		return file, nil
	}
	if f.size > maxRead {
		return nil, source.Computed(path, "").Range(0, 0).OverLimitf("the files read so far pass the limit of %d MB", maxRead>>20)
	}
	file, err := f.root.loader.options.FS.Read(path)
	if err != nil {
		return nil, err
	}
	f.size += len(file.Text)
	// Ranges refer to the first reading of a file.
	file = cmp.Or(f.root.texts[file.Path], file)
	f.root.texts[file.Path] = file
	f.byPath[path] = file
	return file, nil
}

// ReadFile implements funcs.Reader. It lists a file that is refused, whichever function asks for it.
func (f *files) ReadFile(path string) ([]byte, error) {
	file, err := f.read(path)
	if errors.Is(err, source.ErrOutside) {
		at, _ := f.root.evaluator.Calling()
		f.Unreadable(path, at)
	}
	if err != nil {
		return nil, err
	}
	if len(file.Text) <= maxDocumentSize && file.RequireText() == nil {
		f.byText[string(file.Text)] = file
		f.root.AddOrigin(string(file.Text), deploy.Origin{At: file.Range(0, len(file.Text))})
	}
	return file.Text, nil
}

// ReadDir implements funcs.Reader.
func (f *files) ReadDir(path string) ([]fs.DirEntry, error) {
	tree := f.root.loader.options.FS
	info, err := tree.Stat(f.resolve(path))
	f.root.listRefusal(f.resolve(path), err)
	if err != nil || !info.IsDir() {
		return nil, errors.Join(err, errors.New("not a folder"))
	}
	return tree.ReadDir(f.resolve(path))
}

// FileFunction implements expr.Host.
func (f *files) FileFunction(name string) (function.Function, bool) {
	if f.functions == nil {
		f.functions = funcs.Files(f)
	}
	found, ok := f.functions[name]
	return found, ok
}

// Template implements expr.Host.
func (f *files) Template(path, text string) (hclsyntax.Expression, bool) {
	if !partial.Known(path) || partial.Opaque(text) {
		return nil, false
	}
	key := templateKey{path, text}
	if template, seen := f.templates[key]; seen {
		return template, template != nil
	}
	file, isFile := f.byText[text]
	var err error
	if path != "" {
		file, err = f.read(path)
	} else if !isFile {
		file = source.Computed("", text)
	}
	var template hclsyntax.Expression
	if err == nil {
		template, err = config.ParseTemplate(file, &f.root.parsed)
	}
	f.templates[key] = template
	return template, err == nil
}

// Rendered implements expr.Host.
func (f *files) Rendered(text string, at hcl.Range) {
	if where := f.root.rangeOf(at); where.File != nil {
		f.root.AddOrigin(text, deploy.Origin{At: where})
	}
}

// Unreadable implements expr.Host.
func (f *files) Unreadable(path string, at hcl.Range) {
	if !partial.Known(path) {
		return
	}
	file, err := f.read(path)
	if err == nil {
		_, err = config.ParseTemplate(file, &f.root.parsed)
	}
	if err != nil {
		f.skip(model.KindOfUnread(err), at, "a file was not read: "+err.Error())
	}
}

// OverLimit implements expr.Host.
func (f *files) OverLimit(at hcl.Range, limit string) {
	f.skip(model.OverLimit, at, "a value was taken as unknown: "+limit)
}

func (f *files) skip(kind model.UncheckedKind, at hcl.Range, reason string) {
	unchecked := model.Unchecked{Kind: kind, At: f.root.rangeOf(at), Reason: reason}
	if block := f.root.BlockAt(unchecked.At); block != nil {
		unchecked.Address = block.Address
	}
	f.root.Skip(unchecked)
}

var _ expr.Host = (*files)(nil)

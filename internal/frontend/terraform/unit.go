package terraform

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/frontend/terraform/terragrunt"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// readTop parses the root module, which for a Terragrunt unit may lie elsewhere.
func (r *Root) readTop() (*config.Module, error) {
	tree := r.loader.options.FS
	names, err := source.FileNames(tree, r.Path)
	if err != nil || !slices.Contains(names, terragrunt.FileName) {
		return config.Read(tree, r.Path)
	}
	r.unit, err = terragrunt.Read(repository.Abs(r.Path), r.evaluator, unitHost{r})
	if errors.Is(err, source.ErrOutside) {
		r.Skip(model.Refused(filepath.Join(r.Path, terragrunt.FileName), err))
		return &config.Module{Dir: r.Path}, nil
	} else if err != nil {
		return nil, err
	}
	skip := func(kind model.UncheckedKind, reason string) (*config.Module, error) {
		r.Skip(model.Unchecked{Kind: kind, Address: filepath.ToSlash(r.Path), At: r.unit.At, Reason: reason})
		return &config.Module{Dir: r.Path}, nil
	}
	switch {
	case r.unit.Elsewhere:
		// The address is not shown, since it can hold a token.
		return skip(model.RemoteUnit, "the unit's source is remote, or known only to Terragrunt")
	case r.unit.Source == "":
		return config.Read(tree, r.Path)
	}
	dir := repository.Relative(r.unit.Source)
	sourceFiles := r.filesOfSource(dir)
	if _, err := sourceFiles.Stat(dir); errors.Is(err, source.ErrOutside) {
		return skip(model.MissingModule, "the module was not read: "+err.Error())
	}
	if !holdsModule(sourceFiles, dir) {
		return skip(model.MissingModule, "there is no module at "+dir)
	}
	r.Called = append(r.Called, dir)
	r.files.dir = dir
	r.loader.options.FS = unitTree{r.loader.options.FS, dir, r.Path, names}
	return config.Read(unitTree{sourceFiles, dir, r.Path, names}, dir)
}

func holdsModule(files source.FS, dir string) bool {
	names, err := source.FileNames(files, dir)
	return err == nil && slices.ContainsFunc(names, config.IsFile)
}

// A unitTree is a module with the unit's own files copied over it, as Terragrunt runs it.
type unitTree struct {
	source.FS
	module, unit string
	names        []string
}

func (t unitTree) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := t.FS.ReadDir(dir)
	if dir == t.module {
		entries = source.WithFiles(entries, t.names...)
	}
	return entries, err
}

func (t unitTree) Read(path string) (*source.File, error) {
	if name := filepath.Base(path); filepath.Dir(path) == t.module && slices.Contains(t.names, name) {
		path = filepath.Join(t.unit, name)
	}
	return t.FS.Read(path)
}

// unitInput returns what the Terragrunt unit gives a variable of the root, or null.
func (r *Root) unitInput(variable *config.Declaration) cty.Value {
	// An input travels as text, and the variable's type decides whether that is parsed.
	want, _ := variableType(variable)
	isParsed := variable.Argument("type") != nil && !want.IsPrimitiveType()
	return r.evaluator.Map(r.unit.Input(variable.Name), func(value cty.Value) cty.Value {
		text, isText := expr.Text(value)
		becomesCollection := isText && isParsed && strings.ContainsAny(text, "[{")
		becomesText := !isText && !isParsed && !value.IsNull()
		if becomesCollection || becomesText {
			return r.evaluator.Unknown(variable.Key)
		}
		return value
	})
}

// A unitHost is a root as package terragrunt sees it.
type unitHost struct{ *Root }

// ReadUnitFile implements terragrunt.Host.
func (h unitHost) ReadUnitFile(path string) (*source.File, error) {
	h.admitEstate(path)
	file, err := h.files.read(path)
	if errors.Is(err, source.ErrOutside) {
		h.Skip(model.Refused(repository.Relative(path), err))
	}
	return file, err
}

// Exists implements terragrunt.Host.
func (h unitHost) Exists(path string) bool {
	h.admitEstate(path)
	return source.Exists(h.loader.options.FS, path)
}

// Outputs implements terragrunt.Host.
func (h unitHost) Outputs(dir string, at source.Range) cty.Value {
	return h.dependencyOutputs(dir, "dependency."+filepath.Base(dir)+".outputs", at)
}

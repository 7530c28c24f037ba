package terraform

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/terragrunt"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/source"
)

// A unitTree is a module as Terragrunt runs it: with the unit's own files copied over it, and others generated.
type unitTree struct {
	source.FS
	module, unit string
	// copied are the names of the unit's files.
	copied []string
	// written has by their names the files that are generated, and nil for one that is removed.
	written map[string]*source.File
}

// ReadDir implements source.FS.
func (t unitTree) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := t.FS.ReadDir(dir)
	if dir != t.module {
		return entries, err
	}
	entries = source.WithFiles(entries, slices.AppendSeq(slices.Clone(t.copied), maps.Keys(t.written))...)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		file, isWritten := t.written[entry.Name()]
		return isWritten && file == nil
	}), err
}

// Read implements source.FS.
func (t unitTree) Read(path string) (*source.File, error) {
	if filepath.Dir(path) != t.module {
		return t.FS.Read(path)
	}
	name := filepath.Base(path)
	file, isWritten := t.written[name]
	switch {
	case isWritten && file == nil:
		return nil, &source.Error{Path: path, Cause: "Terragrunt replaces or removes it", Err: fs.ErrNotExist}
	case isWritten:
		return file, nil
	case slices.Contains(t.copied, name):
		path = filepath.Join(t.unit, name)
	}
	return t.FS.Read(path)
}

// removeGenerated takes away the files that earlier runs generated in the module's folder.
func (t unitTree) removeGenerated() {
	names, _ := source.FileNames(t.FS, t.module) // It is known to hold a module.
	for _, name := range seq.Filter(names, config.IsFile) {
		if file, err := t.Read(filepath.Join(t.module, name)); err == nil && terragrunt.IsGenerated(file) {
			t.written[name] = nil
		}
	}
}

package engine

import (
	"io/fs"
	"path/filepath"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A fileIndex has the files of one repository that could be templates, by their base names.
type fileIndex map[string][]cloudformation.Match

// filesNamed returns the files with a base name in the repository of a deployment. A repository is walked once, and
// only if some stack asks.
func (e *Engine) filesNamed(deployment, name string) []cloudformation.Match {
	top := e.repositoryOf(deployment)
	return e.indexes.Get(top, func() fileIndex { return e.indexFiles(top) })[name]
}

// repositoryOf returns the absolute top of the checkout that holds a path, or else of what stands in for one.
func (e *Engine) repositoryOf(path string) string {
	dir := path
	if !source.IsDir(e.options.FS, path) {
		dir = filepath.Dir(path)
	}
	if top, ok := repository.OutermostTop(dir); ok {
		return top
	}
	for _, searched := range e.options.Paths {
		if repository.Inside(dir, searched) {
			dir = searched
		}
	}
	return repository.Boundary(repository.Abs(dir), repository.Abs("."))
}

func (e *Engine) indexFiles(top string) fileIndex {
	index := fileIndex{}
	// What cannot be listed holds no match, and the stack that asked is then unchecked.
	_ = source.Walk(e.options.FS, top, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && path != top && source.IsPassedOver(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && isDataFile(path) && !e.Settings.Excludes(repository.Relative(path)):
			name, _ := filepath.Rel(top, path) // Both are absolute.
			match := cloudformation.Match{Path: repository.Relative(path), Name: filepath.ToSlash(name)}
			index[entry.Name()] = append(index[entry.Name()], match)
		}
		return nil
	})
	return index
}

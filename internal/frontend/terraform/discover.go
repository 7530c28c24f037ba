package terraform

import (
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/terragrunt"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// A Folder holds configuration files.
type Folder struct {
	Path string
	// SeemsCalled says that a search of the text found a module call that names it. That only orders
	// the work: the truth is in Root.Called.
	SeemsCalled bool
	// IsUnit says that it holds a terragrunt.hcl.
	IsUnit bool
	// IsStack says that it holds a terragrunt.stack.hcl.
	IsStack bool
}

var localSource = lazy.Regexp(`^source"?\s*[=:]\s*"(\.\.?(?:/[^"\n]*)?)"`)

// gitSource matches the subfolder of a source that may name this same repository.
var gitSource = lazy.Regexp(`^source"?\s*[=:]\s*"(?:git|bitbucket)[^"\n]*?\w//([^"?\n]+)`)

// Discover lists the folders at and below top that hold configuration files. It passes over hidden
// folders, such as .terraform, and follows no symbolic link to a folder below top.
func Discover(files source.FS, top string) ([]Folder, error) {
	var paths []string
	// The files are searched on all cores, while the walk goes on.
	var called sync.Map
	var searches errgroup.Group
	searches.SetLimit(runtime.GOMAXPROCS(0))
	units := map[string]bool{}
	stacks := map[string]bool{}
	err := source.Walk(files, top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && entry != nil:
			paths = append(paths, path) // Loading it will say why it cannot be read.
		case err != nil:
			return err
		case entry.IsDir():
			if source.IsPassedOver(entry.Name()) && path != filepath.Clean(top) {
				return fs.SkipDir
			}
		case entry.Name() == terragrunt.StackFileName:
			paths = append(paths, filepath.Dir(path))
			stacks[filepath.Dir(path)] = true
		case terragrunt.IsUnitFile(entry.Name()):
			paths = append(paths, filepath.Dir(path))
			units[filepath.Dir(path)] = true
		case config.IsFile(entry.Name()):
			paths = append(paths, filepath.Dir(path))
			searches.Go(func() error {
				for _, dir := range localModulesIn(files, path) {
					called.Store(dir, true)
				}
				return nil
			})
		}
		return nil
	})
	_ = searches.Wait() // They return no error.
	slices.Sort(paths)
	var folders []Folder
	for _, path := range slices.Compact(paths) {
		_, seemsCalled := called.Load(path)
		folders = append(folders, Folder{Path: path, SeemsCalled: seemsCalled, IsUnit: units[path], IsStack: stacks[path]})
	}
	return folders, err
}

// localModulesIn searches a file's text for the folders that it calls as modules. That is far quicker than parsing.
func localModulesIn(files source.FS, path string) []string {
	const (
		keyword     = "source"
		longestLine = 512
	)
	file, err := files.Read(path)
	if err != nil {
		return nil // Loading its folder will say why.
	}
	var dirs []string
	for rest := file.Text; ; rest = rest[len(keyword):] {
		i := bytes.Index(rest, []byte(keyword))
		if i < 0 {
			return dirs
		}
		endsResource := i > 0 && rest[i-1] == 'e' // As in "resource".
		rest = rest[i:]
		if endsResource {
			continue
		}
		line := rest[:min(len(rest), longestLine)]
		if match := localSource().FindSubmatch(line); match != nil {
			dirs = append(dirs, filepath.Join(filepath.Dir(path), string(match[1])))
		} else if match := gitSource().FindSubmatch(line); match != nil {
			if top, ok := repository.Top(path); ok {
				dirs = append(dirs, repository.Relative(filepath.Join(top, string(match[1]))))
			}
		}
	}
}

// IsExample reports whether a root only shows or tests the modules that it calls, judging by the
// folders between top and it. Such a caller does not stand for a module's real ones.
func IsExample(top, dir string) bool {
	relative, err := filepath.Rel(top, dir)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(name string) bool {
		return slices.Contains([]string{"example", "examples", "tests", "fixtures", "wrappers"}, name)
	})
}

// IsLibrary reports whether a folder lies where a repository keeps modules for others to call.
func IsLibrary(dir string) bool {
	return slices.Contains(strings.Split(repository.NewNamer(".").Name(dir), "/"), "modules")
}

// IsOwnFile reports whether a file's name is that of a configuration or variables file.
func IsOwnFile(name string) bool {
	return config.IsFile(name) || config.IsVarFile(name)
}

var declaresResource = lazy.Regexp(`(?m)^\s*(resource\s+"[^"\n]+"|module)\s+"[^"\n]+"\s*\{`)

// Resembles reports whether a file, once it is rendered under a name, will be configuration that deploys something.
func Resembles(name string, file *source.File) bool {
	isNative := filepath.Ext(name) == "" || config.IsFile(name)
	return name == terragrunt.FileName || isNative && declaresResource().Match(file.Text)
}

// FilesRead returns the paths of the files that the root and its expressions have read so far.
func (r *Root) FilesRead() []string { return slices.Collect(maps.Keys(r.texts)) }

package engine

import (
	"path/filepath"
	"slices"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation/template"
	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/markup"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// unreadRoots returns the paths of the repository's deployments that the search did not read: those that are
// broken, too large, left out or beyond its paths. Any of them may grant to another root's role.
func (s *search[T]) unreadRoots() []string {
	var paths []string
	s.mutex.Lock()
	for _, fault := range s.faults {
		paths = append(paths, fault.Path)
	}
	s.mutex.Unlock()
	for _, unread := range s.unread() {
		if mayBeDeployment(unread) {
			paths = append(paths, unread.At.Path())
		}
	}
	for path, environments := range s.results {
		if len(environments) == 0 { // It lacks the one that was chosen.
			paths = append(paths, path)
		}
	}
	for _, path := range s.engine.rootsOfRepository() {
		if _, wasRead := s.results[path]; !wasRead && !s.engine.searches(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// mayBeDeployment tells an unread template, module or unit from, say, a policy.
func mayBeDeployment(unread model.Unchecked) bool {
	switch unread.Kind {
	case model.ExcludedUnit, model.SkippedFile, model.OverLimit:
		return true // These are listed without the text that would tell.
	}
	file := unread.At.File
	name, _ := markup.RenderedName(filepath.Base(file.Path))
	return template.HasTypedResource(file.Text) || terraform.IsOwnFile(name) || isModuleFile(name)
}

// rootsOfRepository returns what seems to be a root or a template, anywhere in the repository of the first path.
func (e *Engine) rootsOfRepository() []string {
	top := repository.Relative(e.repositoryOf(repository.Relative(e.options.Paths[0])))
	var paths []string
	folders, _ := terraform.Discover(e.options.FS, top) // What cannot be listed cannot be named either.
	for _, folder := range folders {
		if !folder.SeemsCalled && !terraform.IsLibrary(folder.Path) {
			paths = append(paths, folder.Path)
		}
	}
	for _, candidate := range e.survey(top, true).templates {
		paths = append(paths, candidate.Path)
	}
	return paths
}

// searches reports whether a search of the engine's paths comes upon a root or template.
func (e *Engine) searches(path string) bool {
	holdsIt := func(named string) bool {
		isBeside := repository.Relative(named) == filepath.Dir(path) && !source.IsDir(e.options.FS, path)
		return isBeside || e.options.Recursive && repository.Inside(path, named)
	}
	return slices.ContainsFunc(e.options.Paths, holdsIt) && !e.Settings.Excludes(path)
}

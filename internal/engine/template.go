package engine

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation"
	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// readTemplates reads the templates that were found in a folder, and reports whether any was one. A
// template counts through those that nest it, which know its parameters, and else on its own.
func (s *search[T]) readTemplates(ctx context.Context, top string, found []cloudformation.Candidate, modules []terraform.Folder) bool {
	candidates := map[string]cloudformation.Candidate{}
	for _, candidate := range found {
		if !s.nested[candidate.Path] {
			candidates[candidate.Path] = candidate
		}
	}
	var (
		mutex      sync.Mutex
		results    = map[string][]T{}
		parameters []string
		anyBroken  atomic.Bool
	)
	s.each(ctx, slices.Sorted(maps.Keys(candidates)), func(path string) error {
		loader := s.engine.templateLoader(ctx, s.engine.placeOf(path, ""))
		root, err := loader.LoadCandidate(candidates[path])
		if err != nil {
			anyBroken.Store(true)
			if isInModule(path, modules) {
				return nil // It is likely text for templatefile, which is no YAML until it is rendered.
			}
			return err
		}
		if root == nil {
			return nil
		}
		s.noteNested(root.Deployment)
		result, err := s.digestEach(ctx, input{path: path, deployment: root.Deployment})
		if err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		results[path] = result
		parameters = append(parameters, root.Parameters...)
		return nil
	})
	// Which of them are nested is known only once all are read.
	for path, result := range results {
		if !s.nested[path] {
			s.results[path] = result
		}
	}
	if len(results) > 0 {
		s.fail(top, s.engine.templateLoader(ctx, Place{}).Undeclared(parameters))
	}
	return len(results) > 0 || anyBroken.Load()
}

// noteNested records the templates that a deployment has read as stacks of its own.
func (s *search[T]) noteNested(deployment *deploy.Deployment) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, block := range deployment.Blocks {
		if block.Host() != nil {
			s.nested[filepath.Clean(block.At.Path())] = true
		}
	}
}

func isInModule(path string, modules []terraform.Folder) bool {
	return slices.ContainsFunc(modules, func(module terraform.Folder) bool { return repository.Inside(path, module.Path) })
}

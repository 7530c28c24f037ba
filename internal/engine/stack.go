package engine

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/environment"
	"github.com/rolecall/rolecall/internal/frontend/terraform/terragrunt"
	"github.com/rolecall/rolecall/internal/source"
)

// A Terragrunt stack is read as its units. Each has the path where Terragrunt would generate it, which need not exist.

func (e *Engine) loadStack(ctx context.Context, dir string) (terragrunt.Stack, error) {
	options, err := e.moduleOptions(ctx, dir, environment.Environment{})
	if err != nil {
		return terragrunt.Stack{}, err
	}
	return e.modules.With(options).Stack(dir)
}

// isStack reports whether a folder holds a stack file, and nothing of Terraform's or of a unit.
func isStack(files source.FS, dir string) bool {
	names, _ := source.FileNames(files, dir) // What cannot be listed is no stack.
	isOfRoot := func(name string) bool { return config.IsFile(name) || terragrunt.IsUnitFile(name) }
	return slices.Contains(names, terragrunt.StackFileName) && !slices.ContainsFunc(names, isOfRoot)
}

// isUngeneratedUnit reports whether there is nothing at a path but a unit that a stack has yet to generate.
func (e *Engine) isUngeneratedUnit(ctx context.Context, path string) bool {
	if source.Exists(e.options.FS, path) {
		return false
	}
	_, err := e.loadModule(ctx, path)
	return err == nil
}

// readStack reads the units of a stack that the user named.
func (s *search[T]) readStack(ctx context.Context, dir string) error {
	stack, err := s.engine.loadStack(ctx, dir)
	if err == nil && len(stack.Units) == 0 {
		return &source.Error{Path: filepath.Join(dir, terragrunt.StackFileName), Cause: "the stack has no unit"}
	}
	s.each(ctx, stack.Units, func(unit string) error {
		root, err := s.engine.loadModule(ctx, unit)
		if err != nil {
			return err
		}
		return s.keepUnlessExcluded(ctx, root)
	})
	return err
}

// unitsOfStacks returns the units of the stacks among some folders. A stack that another nests is read only
// through that one, which gives it its values.
func (s *search[T]) unitsOfStacks(ctx context.Context, top string, folders []terraform.Folder) []string {
	stacks := map[string]terragrunt.Stack{}
	var nested []string
	for _, folder := range folders {
		if !folder.IsStack || s.engine.Settings.Excludes(folder.Path) {
			continue
		}
		stack, err := s.engine.loadStack(ctx, folder.Path)
		if err != nil {
			s.coverage.list(unreadable(s.engine.options.FS, filepath.Join(folder.Path, terragrunt.StackFileName), err))
		}
		stacks[folder.Path] = stack
		if !terraform.IsExample(top, folder.Path) && !slices.Contains(stack.Nested, folder.Path) {
			nested = append(nested, stack.Nested...)
		}
	}
	var units []string
	for dir, stack := range stacks {
		if !slices.Contains(nested, dir) {
			units = append(units, stack.Units...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(units)))
}

// keepUnlessExcluded keeps a root that was found among others, as Terragrunt would run it among them.
func (s *search[T]) keepUnlessExcluded(ctx context.Context, root *terraform.Root) error {
	if exclusion, isExcluded := root.Exclusion(); isExcluded {
		s.coverage.list(exclusion)
		return nil
	}
	return s.keep(ctx, moduleInput(root))
}

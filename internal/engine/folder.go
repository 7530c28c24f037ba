package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation"
	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/policy/account"
	"github.com/rolecall/rolecall/internal/source"
)

// readFolder reads a folder's root module. Failing that it reads its templates, and failing those its policies.
func (s *search[T]) readFolder(ctx context.Context, dir string) error {
	root, err := s.engine.loadModule(ctx, dir)
	if errors.Is(err, config.ErrNoConfiguration) {
		if s.readTemplates(ctx, dir, cloudformation.Discover(s.engine.options.FS, dir, false), nil) {
			return nil
		}
		if s.isCheck && s.readPolicies(ctx, dir) {
			return nil
		}
		return s.nothingIn(dir)
	}
	if err != nil {
		return err
	}
	if err := root.Undeclared(); err != nil {
		return err
	}
	return s.keep(ctx, input{path: dir, deployment: root.Deployment, module: root})
}

// readPolicies reports whether a folder holds any policy.
func (s *search[T]) readPolicies(ctx context.Context, dir string) (found bool) {
	files := s.engine.options.FS
	names, _ := source.FileNames(files, dir) // It has just been listed.
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(name)) || s.engine.Settings.Excludes(path) {
			continue
		}
		if file, err := files.Read(path); err == nil && account.IsPolicyFile(file) {
			found = true
			s.attempt(ctx, path, func() error { return s.readFile(ctx, path) })
		}
	}
	return found
}

// nothingIn points to what lies below a folder that has nothing of its own.
func (s *search[T]) nothingIn(dir string) error {
	files := s.engine.options.FS
	advice := "name one of the"
	if s.isCheck {
		advice = "add --recursive to check the"
	}
	cause := config.ErrNoConfiguration.Error() + ", and no CloudFormation template"
	if below, _ := terraform.Discover(files, dir); len(below) > 0 { // What cannot be listed gives no hint.
		cause += fmt.Sprintf("; %s folders below it, such as %s", advice, below[0].Path)
	} else if templates := cloudformation.Discover(files, dir, true); len(templates) > 0 && filepath.Dir(templates[0].Path) != dir {
		cause += fmt.Sprintf("; %s templates below it, such as %s", advice, templates[0].Path)
	}
	return &source.Error{Path: dir, Cause: cause, Err: config.ErrNoConfiguration}
}

// readEstate reads every root and template below top. A module is read through its callers, which know its
// inputs, and on its own if it has none but examples.
func (s *search[T]) readEstate(ctx context.Context, top string) error {
	files := s.engine.options.FS
	folders, err := terraform.Discover(files, top)
	s.fail(top, err)

	// covered has the folders that were read, as roots or through a caller.
	var covered sync.Map
	readRoot := func(dir string) error {
		covered.Store(dir, true)
		root, err := s.engine.loadModule(ctx, dir)
		if errors.Is(err, config.ErrNoConfiguration) {
			return nil // Its terragrunt.hcl is only for others to include.
		} else if err != nil {
			return err
		}
		s.noteNested(root.Deployment)
		if !terraform.IsExample(top, dir) {
			for _, called := range root.Called {
				covered.Store(called, true)
			}
		}
		return s.keep(ctx, input{path: dir, deployment: root.Deployment, module: root})
	}
	readUncovered := func(isWanted func(terraform.Folder) bool) {
		var dirs []string
		for _, folder := range folders {
			if _, done := covered.Load(folder.Path); !done && isWanted(folder) {
				dirs = append(dirs, folder.Path)
			}
		}
		s.each(ctx, dirs, readRoot)
	}
	// Callers go first.
	readUncovered(func(folder terraform.Folder) bool { return folder.IsUnit })
	readUncovered(func(folder terraform.Folder) bool { return !folder.SeemsCalled })
	readUncovered(func(terraform.Folder) bool { return true })

	hasTemplates := s.readTemplates(ctx, top, cloudformation.Discover(files, top, true), folders)
	if !hasTemplates && len(folders) == 0 {
		return errors.New("no Terraform or OpenTofu files in this folder or below it, and no CloudFormation template")
	}
	return nil
}

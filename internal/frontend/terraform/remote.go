package terraform

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// remoteModule returns the folder of the module at a remote source address, or the reason that it is not to be had.
// The constraint is a registry module's version, or "". The reason never repeats the address, which can hold a token.
func (r *Root) remoteModule(address, constraint string) (dir string, err error) {
	wanted, err := remote.Parse(address, constraint)
	if err != nil {
		return "", err
	}
	if dir, ok := r.mappedModule(wanted); ok {
		return dir, nil
	}
	find := r.loader.options.FindPackage
	if find == nil {
		return "", remote.ErrNotFetched
	}
	pkg, err := find(wanted, r.Path)
	if err != nil {
		return "", err
	}
	if pkg.IsWorkingTree {
		return repository.Relative(filepath.Join(pkg.Dir, wanted.Subdir)), nil
	}
	r.admit(pkg.Dir)
	r.packages.add(pkg)
	return r.subfolder(pkg, path.Join(pkg.Subdir, wanted.Subdir))
}

// prefetch gets, all at once, the packages that a module calls directly or through local modules. Reading the
// calls one by one then has nothing to wait for, and tells of any failure.
func (m *module) prefetch() {
	r := m.root
	find := r.loader.options.FindPackage
	if find == nil {
		return
	}
	var finding sync.WaitGroup
	for wanted := range r.packagesCalled(m.config, m.key, map[string]bool{}) {
		finding.Go(func() { _, _ = find(wanted, r.Path) })
	}
	finding.Wait()
}

// packagesCalled returns the sources that are neither mapped nor installed. It passes over the folders that it has seen.
func (r *Root) packagesCalled(caller *config.Module, callerKey string, seen map[string]bool) map[remote.Source]bool {
	seen[caller.Dir] = true
	called := map[remote.Source]bool{}
	for _, call := range caller.Declarations {
		if call.Keyword != "module" {
			continue
		}
		key := keyOfCall(callerKey, call)
		address, constraint := sourceOf(call)
		if !isLocalSource(address) {
			if wanted, err := remote.Parse(address, constraint); err == nil && !r.hasCopy(key, wanted) {
				called[wanted] = true
			}
			continue
		}
		if dir := filepath.Join(caller.Dir, address); !seen[dir] {
			if child, err := r.readCalled(r.packages, dir); err == nil {
				maps.Copy(called, r.packagesCalled(child, key, seen))
			}
		}
	}
	return called
}

func (r *Root) hasCopy(key string, wanted remote.Source) bool {
	_, _, isMapped := remote.Mapped(r.loader.options.Modules, wanted)
	installed, isInstalled := r.installedModule(key)
	return isMapped || isInstalled && installed.fits(wanted)
}

// mappedModule returns the folder that the user gave for a source.
func (r *Root) mappedModule(wanted remote.Source) (dir string, ok bool) {
	mapping, dir, ok := remote.Mapped(r.loader.options.Modules, wanted)
	if !ok {
		return "", false
	}
	r.admit(mapping.Dir)
	// A folder that holds the root, as a module's holds its examples, is the user's own.
	if !repository.Inside(r.Path, mapping.Dir) {
		r.packages.add(remote.Package{Dir: mapping.Dir, Name: path.Join(mapping.Source.Name, mapping.Source.Subdir)})
	}
	return dir, true
}

// subfolder finds a module's folder in its package. A step "*" stands for the only folder there, as at the top of an archive.
func (r *Root) subfolder(pkg remote.Package, subdir string) (string, error) {
	dir := pkg.Dir
	for step := range strings.SplitSeq(subdir, "/") {
		if strings.Contains(step, "*") {
			var err error
			if step, err = onlyMatch(r.packages, dir, step); err != nil {
				return "", fmt.Errorf("%s: %w", pkg.Name, err)
			}
		}
		dir = filepath.Join(dir, step)
	}
	if !source.IsDir(r.packages, dir) {
		return "", fmt.Errorf("%s has no folder %s", pkg.Name, subdir)
	}
	return dir, nil
}

func onlyMatch(files source.FS, dir, pattern string) (string, error) {
	entries, _ := files.ReadDir(dir) // What cannot be listed has no match.
	var names []string
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches && entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	if len(names) != 1 {
		return "", errors.New(pattern + " does not match exactly one folder")
	}
	return names[0], nil
}

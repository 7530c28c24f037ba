// Package repository finds the checkout that a path lies in, so that stored and published paths do not
// depend on the working directory.
package repository

import (
	"os"
	"path/filepath"
)

// Abs returns the absolute form of a path, or the path itself if the working directory is gone.
func Abs(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// Relative gives a path from the working directory, as reports show it.
func Relative(path string) string {
	if working, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(working, path); err == nil {
			return relative
		}
	}
	return filepath.Clean(path)
}

// Top returns the absolute top folder of the Git checkout that holds a path.
func Top(path string) (string, bool) {
	for dir := Abs(path); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
	}
	return "", false
}

// Inside reports whether a path is dir or lies below it, judging by the names alone.
func Inside(path, dir string) bool {
	relative, err := filepath.Rel(Abs(dir), Abs(path))
	return err == nil && filepath.IsLocal(relative)
}

// OutermostTop is Top, but takes a submodule for part of the checkout that holds it.
func OutermostTop(path string) (string, bool) {
	top, inRepository := Top(path)
	if !inRepository {
		return "", false
	}
	if outer, isNested := Top(filepath.Dir(top)); isNested && isSubmodule(top, outer) {
		return OutermostTop(outer)
	}
	return top, true
}

// isSubmodule tells a submodule from a clone that only happens to lie inside another checkout.
func isSubmodule(top, outer string) bool {
	git, err := os.Lstat(filepath.Join(top, ".git"))
	if err != nil || git.IsDir() {
		return false
	}
	_, err = os.Lstat(filepath.Join(outer, ".gitmodules"))
	return err == nil
}

// Boundary returns the folder that a configuration in dir may not leave: the top of its repository. Outside one,
// that is the working directory if dir is below it, and else dir itself. Both must be free of symbolic links.
func Boundary(dir, working string) string {
	if top, inRepository := OutermostTop(dir); inRepository {
		return top
	}
	if Inside(dir, working) && !IsTooWide(working) {
		return working
	}
	return dir
}

// IsTooWide reports whether a folder cannot stand in for a repository, as it is the top of the disk or holds the
// user's home. The folder must be free of symbolic links.
func IsTooWide(dir string) bool {
	if filepath.Dir(dir) == dir {
		return true
	}
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	return err == nil && Inside(home, dir)
}

// A Namer names files from the top of their checkout. It is not safe for concurrent use.
type Namer struct {
	home, top string
	names     map[string]string
}

// NewNamer returns a Namer that prefers the checkout which holds the folder home, since that may have
// submodules. A file that is in no checkout is named from home.
func NewNamer(home string) *Namer {
	top, _ := Top(home)
	return &Namer{home: Abs(home), top: top, names: map[string]string{}}
}

// Name returns the file's path, with forward slashes.
func (n *Namer) Name(path string) string {
	if name, ok := n.names[path]; ok || path == "" {
		return name
	}
	base := n.home
	if n.top != "" && Inside(path, n.top) {
		base = n.top
	} else if top, ok := Top(path); ok {
		base = top
	}
	name, err := filepath.Rel(base, Abs(path))
	if err != nil {
		name = path // It is on another drive.
	}
	n.names[path] = filepath.ToSlash(name)
	return n.names[path]
}

package source

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
)

// maxLinks is the limit that Linux sets.
const maxLinks = 40

// Resolve returns the absolute path, free of symbolic links, of a file that need not exist yet.
func Resolve(path string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		if !filepath.IsAbs(dir) {
			working, err := os.Getwd()
			if err != nil {
				return "", err
			}
			// Not Join, which would cancel ".." against a link.
			dir = working + string(filepath.Separator) + dir
		}
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return "", err
		}
		link, notLink := os.Readlink(filepath.Join(dir, name))
		if notLink != nil {
			return filepath.Join(dir, name), nil //nolint:nilerr // The end of the chain.
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// RealPath is Resolve for a path whose folders need not exist either.
func RealPath(path string) string { return newLinkResolver().realPath(path) }

// A linkResolver says where paths lead, even into folders that do not exist. It remembers the folders, so that
// a file costs one system call. It is safe for concurrent use.
type linkResolver struct {
	// working is the real path of the working directory.
	working string
	// folders has real paths by absolute ones.
	folders sync.Map
}

func newLinkResolver() *linkResolver {
	working, _ := Resolve(".") // If it is gone, no relative path can be read.
	return &linkResolver{working: working}
}

func (r *linkResolver) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.working, path)
}

// realPath returns the absolute path, free of symbolic links, that a path leads to.
func (r *linkResolver) realPath(path string) string {
	path = r.abs(path)
	if filepath.Dir(path) == path {
		return path
	}
	dir := r.realFolder(filepath.Dir(path))
	path = filepath.Join(dir, filepath.Base(path))
	link, notLink := os.Readlink(path)
	if notLink != nil {
		return path
	}
	if target, err := Resolve(path); err == nil {
		return target
	}
	// The link leads nowhere, so its text is all there is to judge it by.
	if filepath.IsAbs(link) {
		return filepath.Clean(link)
	}
	return filepath.Join(dir, link)
}

func (r *linkResolver) realFolder(dir string) string {
	if known, ok := r.folders.Load(dir); ok {
		return known.(string)
	}
	target := r.realPath(dir)
	r.folders.Store(dir, target)
	return target
}

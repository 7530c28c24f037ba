package source

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"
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
		if errors.Is(notLink, syscall.ENAMETOOLONG) {
			return "", notLink
		}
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
func RealPath(path string) string { return newLinkResolver().follow(path).path }

// A linkResolver says where paths lead, even into folders that do not exist. It remembers the folders, so that
// a file costs one system call. It is safe for concurrent use.
type linkResolver struct {
	// working is the real path of the working directory.
	working string
	// folders has a destination for each absolute path.
	folders sync.Map
}

// A destination is where a path leads.
type destination struct {
	// path is absolute. It is free of symbolic links, unless isLost.
	path string
	// isLost says that a link on the way could not be followed to its end.
	isLost bool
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

func (r *linkResolver) follow(path string) destination {
	path = r.abs(path)
	if filepath.Dir(path) == path {
		return destination{path: path}
	}
	to := r.followFolder(filepath.Dir(path))
	to.path = filepath.Join(to.path, filepath.Base(path))
	if to.isLost {
		return to
	}
	if _, err := os.Readlink(to.path); err != nil {
		// Past the longest path that the system takes, a link cannot be told from a file.
		to.isLost = errors.Is(err, syscall.ENAMETOOLONG)
		return to
	}
	target, err := Resolve(to.path)
	if err != nil {
		return destination{path: to.path, isLost: true}
	}
	return destination{path: target}
}

func (r *linkResolver) followFolder(dir string) destination {
	if known, ok := r.folders.Load(dir); ok {
		return known.(destination)
	}
	to := r.follow(dir)
	r.folders.Store(dir, to)
	return to
}

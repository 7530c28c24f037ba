package modules

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/source"
)

// An entry of the cache is a folder with these two in it.
const (
	// filesName is hidden, so that a search of a repository that holds the cache passes over it.
	filesName = ".files"
	// subdirName is a file that has the module's folder among the files.
	subdirName = "subdir"
)

var errNoCache = errors.New("there is no folder for the cache: set ROLECALL_CACHE")

// A cache holds packages, and the version that each constraint led to. An entry appears whole and never changes, so
// runs can share the cache without locks. Only the digest of a key is stored, since a URL can hold a token.
type cache struct{ dir string }

func (c cache) path(kind, key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.dir, kind, hex.EncodeToString(sum[:16]))
}

// prepare makes the folder for an entry. Only the user may read it, since modules can be private.
func (c cache) prepare(path string) error {
	if c.dir == "" {
		return errNoCache
	}
	return os.MkdirAll(filepath.Dir(path), 0o700)
}

func (c cache) read(path string) (string, bool) {
	if c.dir == "" {
		return "", false
	}
	text, err := os.ReadFile(path)
	return string(text), err == nil
}

func (c cache) chosenVersion(key string) (string, bool) { return c.read(c.path("versions", key)) }

func (c cache) keepVersion(key, version string) error {
	path := c.path("versions", key)
	if err := c.prepare(path); err != nil {
		return err
	}
	return source.WriteAtomic(path, []byte(version))
}

// find takes the name that the package is to have.
func (c cache) find(key, name string) (remote.Package, bool) {
	entry := c.path("packages", key)
	subdir, ok := c.read(filepath.Join(entry, subdirName))
	return remote.Package{Dir: filepath.Join(entry, filesName), Subdir: subdir, Name: name}, ok
}

// add stores the files that fill writes.
func (c cache) add(key, name string, fill func(*folder) error) (remote.Package, error) {
	entry := c.path("packages", key)
	if err := c.prepare(entry); err != nil {
		return remote.Package{}, err
	}
	draft, err := os.MkdirTemp(filepath.Dir(entry), "draft-")
	if err != nil {
		return remote.Package{}, err
	}
	defer os.RemoveAll(draft)
	subdir, err := fillFolder(filepath.Join(draft, filesName), fill)
	if err != nil {
		return remote.Package{}, err
	}
	if err := os.WriteFile(filepath.Join(draft, subdirName), []byte(subdir), 0o600); err != nil {
		return remote.Package{}, err
	}
	err = os.Rename(draft, entry)
	// The rename fails if another run got there first, whose copy serves as well.
	if pkg, ok := c.find(key, name); ok {
		return pkg, nil
	}
	return remote.Package{}, err
}

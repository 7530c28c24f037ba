package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rolecall/rolecall/internal/source/repository"
)

// ErrOutside is the cause when a confined FS refuses a path. It tells nothing of what is there, nor whether
// anything is. A caller lists the path as unchecked, and goes on.
var ErrOutside = errors.New("outside the repository, and such files are never read")

// ErrPlainlyOutside is ErrOutside for a path that names a place outside, as ../../other may, and follows no link there.
var ErrPlainlyOutside = fmt.Errorf("it is %w", ErrOutside)

// ErrLinkedOutside is ErrOutside for a path that leaves through a symbolic link.
var ErrLinkedOutside = fmt.Errorf("it is linked to a place %w", ErrOutside)

// ErrNoRepository is ErrPlainlyOutside where a folder stands in for the repository.
var ErrNoRepository error = noRepositoryError{}

type noRepositoryError struct{}

func (noRepositoryError) Error() string {
	return "there is no repository, and it is outside the deployment's folder: run from a folder that holds both, or run git init"
}

func (noRepositoryError) Unwrap() error { return ErrPlainlyOutside }

var (
	errLost  = fmt.Errorf("it cannot be followed to its end, which counts as %w", ErrOutside)
	errInGit = fmt.Errorf("it is in .git, which counts as %w", ErrOutside)
)

// A confined is an FS that reads only below some folders, so that checking a stranger's change cannot bring a
// file of the machine into a report. It follows symbolic links itself, since os.Root refuses every absolute
// one. It reads a file through os.Root, so that a link made in the meantime cannot lead out.
type confined struct {
	// folders and files are real paths. A folder comes before those that hold it.
	folders, files []string
	links          *linkResolver
	// tops has the top of the repository, or "", of each real folder that was narrowed to.
	tops *sync.Map
}

func newConfined() confined { return confined{links: newLinkResolver(), tops: &sync.Map{}} }

// Confine returns the disk, confined to the repositories of some folders, and to some single files. Both are
// the user's choice, and so may be links to anywhere.
func Confine(folders, files []string) FS {
	c := newConfined()
	for _, dir := range folders {
		c.folders = append(c.folders, repository.Boundary(c.links.follow(dir).path, c.links.working))
	}
	slices.Sort(c.folders)
	slices.Reverse(c.folders)
	c.folders = slices.Compact(c.folders)
	for _, file := range files {
		c.files = append(c.files, c.links.follow(file).path)
	}
	return c
}

// Narrow implements FS.
func (c confined) Narrow(dir string) FS {
	dir = c.links.followFolder(c.links.abs(dir)).path
	folder, isInside := c.folderOf(dir)
	c.folders = nil
	if isInside {
		c.folders = []string{cmp.Or(c.topOf(dir), folder)}
	}
	return c
}

func (c confined) topOf(dir string) string {
	if known, ok := c.tops.Load(dir); ok {
		return known.(string)
	}
	top, _ := repository.OutermostTop(dir)
	c.tops.Store(dir, top)
	return top
}

// Read implements FS.
func (c confined) Read(path string) (*File, error) {
	found, err := c.permit(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(found.path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return readRegular(path, info, found.read)
}

// ReadDir implements FS.
func (c confined) ReadDir(dir string) ([]fs.DirEntry, error) {
	found, err := c.permit(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(found.path)
	if err != nil {
		return entries, fileError(dir, err)
	}
	return entries, nil
}

// Stat implements FS.
func (c confined) Stat(path string) (fs.FileInfo, error) {
	found, err := c.permit(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(found.path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return info, nil
}

// Resolve implements FS. It reads no file, and so refuses none.
func (confined) Resolve(path string) (string, error) { return Resolve(path) }

// A permitted is a file or folder that may be read.
type permitted struct {
	path string
	// folder is the one that holds it, and name its path from there. Both are "" for a file that the user named.
	folder, name string
}

// permit is the one place that decides what may be read. Its error is ErrOutside.
func (c confined) permit(path string) (permitted, error) {
	to := c.links.follow(path)
	if slices.Contains(c.files, to.path) {
		return permitted{path: c.links.abs(path)}, nil
	}
	folder, isInside := c.folderOf(to.path)
	name, _ := filepath.Rel(folder, to.path) // It is used only if the folder holds the path.
	switch {
	case !isInside:
		return permitted{}, fileError(path, c.whyOutside(path))
	case to.isLost:
		return permitted{}, fileError(path, errLost)
	case isInGit(name):
		return permitted{}, fileError(path, errInGit)
	}
	return permitted{path: to.path, folder: folder, name: name}, nil
}

func (p permitted) read() ([]byte, error) {
	if p.folder == "" {
		return os.ReadFile(p.path)
	}
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(p.name)
}

// folderOf returns the innermost of the folders that holds a real path.
func (c confined) folderOf(target string) (string, bool) {
	for _, folder := range c.folders {
		if repository.Inside(target, folder) {
			return folder, true
		}
	}
	return "", false
}

// whyOutside tells a path that leaves through a link from one that names a place outside.
func (c confined) whyOutside(path string) error {
	for dir := c.links.abs(path); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, isInside := c.folderOf(c.links.follow(dir).path); isInside {
			return ErrLinkedOutside
		}
	}
	isRepository := func(folder string) bool { return c.topOf(folder) != "" }
	if len(c.folders) > 0 && !slices.ContainsFunc(c.folders, isRepository) {
		return ErrNoRepository
	}
	return ErrPlainlyOutside
}

// isInGit reports whether a relative path passes through a .git, which can hold the token that fetched a checkout.
// Some file systems ignore case.
func isInGit(name string) bool {
	parts := strings.Split(name, string(filepath.Separator))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") })
}

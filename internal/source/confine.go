package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/source/repository"
)

// ErrOutside is the cause when a confined FS refuses a path. It tells nothing of what is there, nor whether
// anything is. A caller lists the path as unchecked, and goes on.
var ErrOutside = errors.New("outside the repository, and such files are never read")

// ErrPlainlyOutside is ErrOutside for a path that names a place outside, as ../../other may, and follows no link there.
var ErrPlainlyOutside = fmt.Errorf("it is %w", ErrOutside)

var (
	errLinkedOutside = fmt.Errorf("it is linked to a place %w", ErrOutside)
	errInGit         = fmt.Errorf("it is in .git, which counts as %w", ErrOutside)
)

// A confined is an FS that reads only below some folders, so that checking a stranger's change cannot bring a
// file of the machine into a report. It follows symbolic links itself, since os.Root refuses every absolute
// one. It opens the result through os.Root, so that a link made in the meantime cannot lead out.
type confined struct {
	// folders and files are real paths. A folder comes before those that hold it.
	folders, files []string
	links          *linkResolver
}

// Confine returns the disk, confined to the repositories of some folders, and to some single files. Both are
// the user's choice, and so may be links to anywhere.
func Confine(folders, files []string) FS {
	c := confined{links: newLinkResolver()}
	for _, dir := range folders {
		c.folders = append(c.folders, repository.Boundary(c.links.realPath(dir), c.links.working))
	}
	slices.Sort(c.folders)
	slices.Reverse(c.folders)
	c.folders = slices.Compact(c.folders)
	for _, file := range files {
		c.files = append(c.files, c.links.realPath(file))
	}
	return c
}

// Narrow implements FS.
func (c confined) Narrow(dir string) FS {
	dir = c.links.realPath(dir)
	folder, isInside := c.folderOf(dir)
	c.folders = nil
	if !isInside {
		return c
	}
	if top, inRepository := repository.OutermostTop(dir); inRepository {
		folder = top
	}
	c.folders = []string{folder}
	return c
}

// Read implements FS.
func (c confined) Read(path string) (*File, error) {
	target := c.links.realPath(path)
	if slices.Contains(c.files, target) {
		return Read(path)
	}
	root, name, err := c.open(path, target)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, fileError(path, err)
	}
	return readRegular(path, info, func() ([]byte, error) { return root.ReadFile(name) })
}

// ReadDir implements FS.
func (c confined) ReadDir(dir string) ([]fs.DirEntry, error) {
	root, name, err := c.open(dir, c.links.realPath(dir))
	if err != nil {
		return nil, fileError(dir, err)
	}
	defer root.Close()
	// The separator makes it fail on a pipe, which would block.
	folder, err := root.OpenRoot(name + string(filepath.Separator))
	if err != nil {
		return nil, fileError(dir, err)
	}
	defer folder.Close()
	entries, err := fs.ReadDir(folder.FS(), ".")
	if err != nil {
		return entries, fileError(dir, err)
	}
	return entries, nil
}

// Stat implements FS.
func (c confined) Stat(path string) (fs.FileInfo, error) {
	target := c.links.realPath(path)
	if slices.Contains(c.files, target) {
		return os.Stat(path)
	}
	root, name, err := c.open(path, target)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, fileError(path, err)
	}
	return info, nil
}

// Resolve implements FS. It reads no file, and so refuses none.
func (confined) Resolve(path string) (string, error) { return Resolve(path) }

// open returns the folder that holds a path's target, and the target's name in it.
func (c confined) open(path, target string) (*os.Root, string, error) {
	folder, isInside := c.folderOf(target)
	if !isInside {
		return nil, "", c.whyOutside(path)
	}
	name, err := filepath.Rel(folder, target)
	if err != nil {
		return nil, "", err
	}
	if isInGit(name) {
		return nil, "", errInGit
	}
	root, err := os.OpenRoot(folder)
	return root, name, err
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
		if _, isInside := c.folderOf(c.links.realPath(dir)); isInside {
			return errLinkedOutside
		}
	}
	return ErrPlainlyOutside
}

// isInGit reports whether a relative path passes through a .git, which can hold the token that fetched a checkout.
// Some file systems ignore case.
func isInGit(name string) bool {
	parts := strings.Split(name, string(filepath.Separator))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") })
}

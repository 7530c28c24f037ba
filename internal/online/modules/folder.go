package modules

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The limits of one package.
const (
	maxBytes = 512 << 20
	maxFiles = 100_000
	// maxLinkBytes is the longest path that Linux takes.
	maxLinkBytes = 4096
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MB or %d files", maxBytes>>20, maxFiles)

// A folder takes the files of one package, and lets none of them lie or lead outside.
type folder struct {
	root *os.Root
	// subdir is where the module is among the files, if a server said so.
	subdir string
	// bytesLeft and filesLeft count down to the limits.
	bytesLeft int64
	filesLeft int
	// links are made last, so that no file is written through one.
	links []link
}

type link struct{ name, target string }

// fillFolder makes dir, has fill write into it, and returns where the module is in it.
func fillFolder(dir string, fill func(*folder) error) (subdir string, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	f := &folder{root: root, bytesLeft: maxBytes, filesLeft: maxFiles}
	if err := fill(f); err != nil {
		return "", err
	}
	return f.subdir, f.makeLinks()
}

// add takes one entry of an archive or a commit. A symbolic link's content is its target.
// Folders are made as files need them, and devices and the like are left out.
func (f *folder) add(name string, mode fs.FileMode, content io.Reader) error {
	f.filesLeft--
	if f.filesLeft < 0 {
		return errTooLarge
	}
	name = filepath.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsLocal(name) {
		return fmt.Errorf("its file %q would lie outside its folder", name)
	}
	isGitData := slices.Contains(strings.Split(filepath.ToSlash(name), "/"), ".git")
	isLink := mode.Type() == fs.ModeSymlink
	if isGitData || !mode.IsRegular() && !isLink {
		return nil
	}
	if err := f.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if isLink {
		target, err := io.ReadAll(io.LimitReader(content, maxLinkBytes))
		f.links = append(f.links, link{name, string(target)})
		return err
	}
	return f.write(name, content)
}

func (f *folder) write(name string, content io.Reader) error {
	file, err := f.root.Create(name)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(content, f.bytesLeft+1))
	f.bytesLeft -= written
	if f.bytesLeft < 0 {
		err = errTooLarge
	}
	return errors.Join(err, file.Close())
}

// makeLinks tests the links once all are there, since one can lead out by way of another.
func (f *folder) makeLinks() error {
	for _, l := range f.links {
		if err := f.root.Symlink(l.target, l.name); err != nil {
			return fmt.Errorf("its link %q cannot be made", l.name)
		}
	}
	for _, l := range f.links {
		if _, err := f.root.Stat(l.name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("its link %q leads outside its folder", l.name)
		}
	}
	return nil
}

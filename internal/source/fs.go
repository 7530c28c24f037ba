package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An FS is where a configuration is read from. The front ends, the settings and the engine read through
// nothing else. Unlike those of io/fs, its paths are the operating system's: absolute, or from the
// working directory. It must be safe for concurrent use.
type FS interface {
	// Read returns a regular file's text.
	Read(path string) (*File, error)
	// ReadDir returns a folder's entries, sorted by name.
	ReadDir(dir string) ([]fs.DirEntry, error)
	// Stat describes a file or folder, and follows symbolic links.
	Stat(path string) (fs.FileInfo, error)
	// Resolve returns the absolute path, free of symbolic links, of a file that need not exist.
	Resolve(path string) (string, error)
	// Narrow returns what the configuration in a folder may read: its repository, and the files that the user
	// named. All else is refused with ErrOutside. A front end narrows before it wraps an FS in one of its own.
	Narrow(dir string) FS
}

// Disk is the FS of the machine's own files.
type Disk struct{}

// Read implements FS.
func (Disk) Read(path string) (*File, error) { return Read(path) }

// ReadDir implements FS.
func (Disk) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return entries, fileError(dir, err)
	}
	return entries, nil
}

// Stat implements FS.
func (Disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// Resolve implements FS.
func (Disk) Resolve(path string) (string, error) { return Resolve(path) }

// Narrow implements FS.
func (Disk) Narrow(dir string) FS { return Confine([]string{dir}, nil) }

// OrDisk returns files, or the disk if files is nil.
func OrDisk(files FS) FS {
	if files == nil {
		return Disk{}
	}
	return files
}

// Identity gives every spelling of a path one name. A path that leads nowhere is only itself.
func Identity(files FS, path string) string {
	if resolved, err := files.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// Exists reports whether there is a file or folder at a path.
func Exists(files FS, path string) bool {
	_, err := files.Stat(path)
	return err == nil
}

// IsDir reports whether a path leads to a folder.
func IsDir(files FS, path string) bool {
	info, err := files.Stat(path)
	return err == nil && info.IsDir()
}

// FileNames returns the sorted names of a folder's entries, without its subfolders.
func FileNames(files FS, dir string) ([]string, error) {
	entries, err := files.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Walk is filepath.WalkDir over an FS. It enters top if that is a symbolic link, and follows no link below it.
func Walk(files FS, top string, visit fs.WalkDirFunc) error {
	return fs.WalkDir(subtree{files, top}, ".", func(name string, entry fs.DirEntry, err error) error {
		return visit(filepath.Join(top, name), entry, err)
	})
}

// IsPassedOver reports whether a search leaves out the folders with a name: hidden ones, and those of npm.
func IsPassedOver(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "node_modules"
}

// A subtree shows a folder of an FS to fs.WalkDir, which calls only Stat and ReadDir.
type subtree struct {
	files FS
	top   string
}

func (s subtree) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (s subtree) Stat(name string) (fs.FileInfo, error) {
	return s.files.Stat(filepath.Join(s.top, name))
}

func (s subtree) ReadDir(name string) ([]fs.DirEntry, error) {
	return s.files.ReadDir(filepath.Join(s.top, name))
}

// WithFiles adds regular files to a folder's entries, unless they are there, and keeps the entries sorted.
func WithFiles(entries []fs.DirEntry, names ...string) []fs.DirEntry {
	for _, name := range names {
		i, found := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int {
			return strings.Compare(entry.Name(), name)
		})
		if !found {
			entries = slices.Insert(entries, i, fs.FileInfoToDirEntry(memoryFile{name: name}))
		}
	}
	return entries
}

package source

import (
	"io/fs"
	"path/filepath"
	"time"
)

// An overlay is an FS with some files' text held in memory.
type overlay struct {
	FS
	// files are keyed by their Identity.
	files map[string]*File
}

// Overlay returns base with files laid over it, such as repairs that are not yet written or an editor's
// unsaved text. A file need not exist in base, but its folder must.
func Overlay(base FS, files ...*File) FS {
	o := overlay{FS: base, files: map[string]*File{}}
	for _, file := range files {
		o.files[Identity(base, file.Path)] = file
	}
	return o
}

// Read implements FS. The file has the path as the caller spelt it.
func (o overlay) Read(path string) (*File, error) {
	if file, ok := o.files[Identity(o.FS, path)]; ok {
		return file.WithPath(path), nil
	}
	return o.FS.Read(path)
}

// ReadDir implements FS.
func (o overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := o.FS.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	dir = Identity(o.FS, dir)
	for path := range o.files {
		if filepath.Dir(path) == dir {
			entries = WithFiles(entries, filepath.Base(path))
		}
	}
	return entries, nil
}

// Stat implements FS.
func (o overlay) Stat(path string) (fs.FileInfo, error) {
	if file, ok := o.files[Identity(o.FS, path)]; ok {
		return memoryFile{name: filepath.Base(path), size: len(file.Text)}, nil
	}
	return o.FS.Stat(path)
}

// Narrow implements FS.
func (o overlay) Narrow(dir string) FS { return overlay{FS: o.FS.Narrow(dir), files: o.files} }

// A memoryFile is the fs.FileInfo of a regular file that is not on disk.
type memoryFile struct {
	name string
	size int
}

func (m memoryFile) Name() string     { return m.name }
func (m memoryFile) Size() int64      { return int64(m.size) }
func (memoryFile) Mode() fs.FileMode  { return 0o644 }
func (memoryFile) ModTime() time.Time { return time.Time{} }
func (memoryFile) IsDir() bool        { return false }
func (memoryFile) Sys() any           { return nil }

package source

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteAtomic makes data the content of a file, so that a reader sees all of the old or all of the new.
func WriteAtomic(path string, data []byte) error {
	draft, err := NewDraft(path, data)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// A Draft is a file's next content, safe on the disk beside it.
type Draft struct{ path, target, temporary string }

// NewDraft does all of a write that needs room. A file that exists will keep its mode and, where that is
// allowed, its owner. A symbolic link stays, and its target is written. A file without write permission is refused.
func NewDraft(path string, data []byte) (*Draft, error) {
	d := &Draft{path: path}
	var err error
	d.target, err = Resolve(path)
	if err == nil {
		err = d.write(data)
	}
	if err != nil {
		d.Discard()
		return nil, fileError(path, err)
	}
	return d, nil
}

// Commit puts the draft in the file's place.
func (d *Draft) Commit() error {
	if err := os.Rename(d.temporary, d.target); err != nil {
		return fileError(d.path, err)
	}
	d.temporary = ""
	return nil
}

// Discard removes a draft that was not committed.
func (d *Draft) Discard() {
	if d.temporary != "" {
		_ = os.Remove(d.temporary) // The fault that led here is the one to tell.
	}
}

func (d *Draft) write(data []byte) error {
	old, err := os.Stat(d.target)
	mode := fs.FileMode(0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("not a regular file")
	case old.Mode()&0o222 == 0:
		return errors.New("the file is read-only")
	default:
		mode = old.Mode().Perm()
	}
	// Terraform passes over a hidden file, should one be left by a crash.
	name := filepath.Join(filepath.Dir(d.target), ".rolecall-"+rand.Text())
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	d.temporary = temporary.Name()
	_, err = temporary.Write(data)
	if old != nil {
		keepOwner(temporary, old)
		err = errors.Join(err, temporary.Chmod(mode))
	}
	return errors.Join(err, temporary.Sync(), temporary.Close())
}

package source

import (
	"errors"
	"io/fs"
)

// An admitting is an FS that turns to a second one for what the first refuses.
type admitting struct {
	FS
	extra FS
}

// Admit returns files with one more folder or file that may be read, such as the package of a module that was
// fetched or mapped. The path itself is trusted, so it must not be a link or a subfolder that a stranger chose.
// A link below it that leads out is refused. files is not changed.
func Admit(files FS, path string) FS {
	if _, err := files.Stat(path); !errors.Is(err, ErrOutside) {
		return files
	}
	extra := newConfined()
	target := []string{extra.links.follow(path).path}
	if IsDir(Disk{}, path) {
		extra.folders = target
	} else {
		extra.files = target
	}
	return admitting{files, extra}
}

// AdmitRepository is Admit for all of the repository that holds a folder.
func AdmitRepository(files FS, dir string) FS {
	return admitting{files, Disk{}.Narrow(dir)}
}

// Read implements FS.
func (a admitting) Read(path string) (*File, error) { return askBoth(a, FS.Read, path) }

// ReadDir implements FS.
func (a admitting) ReadDir(dir string) ([]fs.DirEntry, error) { return askBoth(a, FS.ReadDir, dir) }

// Stat implements FS.
func (a admitting) Stat(path string) (fs.FileInfo, error) { return askBoth(a, FS.Stat, path) }

func askBoth[T any](a admitting, ask func(FS, string) (T, error), path string) (T, error) {
	answer, err := ask(a.FS, path)
	if !errors.Is(err, ErrOutside) {
		return answer, err
	}
	extraAnswer, extraErr := ask(a.extra, path)
	if errors.Is(extraErr, ErrPlainlyOutside) {
		return answer, err // The path has nothing to do with what was admitted.
	}
	return extraAnswer, extraErr
}

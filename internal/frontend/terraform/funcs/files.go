package funcs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/rolecall/rolecall/internal/source"
)

const (
	maxListed       = 100_000 // Entries that one fileset looks at.
	maxGlob         = 1024    // Bytes in its pattern.
	maxAlternatives = 1024    // Ways to choose among the pattern's {a,b} groups.
)

// A Reader is the file system as one root module sees it. Paths come as the configuration wrote
// them, and a relative one starts at the root module. The Reader decides what may be read, and how
// much. It returns fs.ErrNotExist only for what is surely absent; any other error is passed on.
type Reader interface {
	ReadFile(path string) ([]byte, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	// Abs returns the absolute form of a path, without touching it.
	Abs(path string) string
}

// Files returns the functions that depend on the file system, by name, with and without "core::".
func Files(r Reader) map[string]function.Function {
	content := func(encode func([]byte) (string, error)) function.Function {
		return transform(func(name string) (string, error) {
			data, err := r.ReadFile(name)
			if err != nil {
				return "", err
			}
			return encode(data)
		})
	}
	funcs := table{
		"abspath":    transform(func(name string) (string, error) { return filepath.ToSlash(r.Abs(name)), nil }),
		"file":       content(utf8Text),
		"filebase64": content(func(data []byte) (string, error) { return toBase64(data), nil }),
		"fileexists": define(func(args []cty.Value) (cty.Value, error) {
			return fileExists(r, args[0].AsString())
		}, param("path", cty.String)),
		"fileset": define(func(args []cty.Value) (cty.Value, error) {
			return fileSet(r, args[0].AsString(), args[1].AsString())
		}, stringParams("path", "pattern")...),
		"pathexpand": define(pathExpand, param("path", cty.String)),
	}
	for name, d := range digests() {
		funcs["file"+name] = content(d.of)
	}
	for name, f := range maps.Clone(funcs) {
		funcs[corePrefix+name] = f
	}
	return funcs
}

// pathExpand does not know the home folder: it is that of whoever deploys.
func pathExpand(args []cty.Value) (cty.Value, error) {
	switch name := args[0].AsString(); {
	case name == "~" || strings.HasPrefix(name, "~/") || strings.HasPrefix(name, `~\`):
		return cty.UnknownVal(cty.String), nil
	case strings.HasPrefix(name, "~"):
		return cty.NilVal, errors.New("another user's home folder cannot be expanded")
	}
	return args[0], nil
}

func fileExists(r Reader, name string) (cty.Value, error) {
	_, err := r.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return cty.False, nil
	}
	return cty.True, err
}

func fileSet(r Reader, dir, glob string) (cty.Value, error) {
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	if err := checkGlob(glob); err != nil {
		return cty.NilVal, err
	}
	base, rest := doublestar.SplitPattern(glob)
	w := walk{reader: r, dir: path.Join(dir, base), base: base, glob: rest}
	levels := strings.Count(rest, "/")
	if strings.Contains(rest, "**") {
		levels = maxListed
	}
	if err := w.list(".", levels); err != nil {
		return cty.NilVal, err
	}
	if len(w.found) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(w.found), nil
}

func checkGlob(glob string) error {
	if len(glob) > maxGlob {
		return limitError("a pattern of more than %d bytes", maxGlob)
	}
	choices := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		choices *= 1 + strings.Count(group, ",")
		if choices > maxAlternatives {
			return limitError("a pattern with more than %d alternatives", maxAlternatives)
		}
	}
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid pattern", glob)
	}
	return nil
}

// A walk collects the files below dir that match glob, and names them with base in front.
type walk struct {
	reader          Reader
	dir, base, glob string
	listed          int
	found           []cty.Value
}

// list looks at one folder, and at those up to so many levels below it.
func (w *walk) list(folder string, levels int) error {
	if err := checkDepth(strings.Count(folder, "/")); err != nil {
		return err
	}
	entries, err := w.reader.ReadDir(path.Join(w.dir, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		w.listed++
		if w.listed > maxListed {
			return limitError("more than %d files to look through", maxListed)
		}
		name := path.Join(folder, entry.Name())
		isDir, isFile, err := w.kindOf(name, entry)
		switch {
		case err != nil:
			return err
		case isDir && levels > 0:
			if err := w.list(name, levels-1); err != nil {
				return err
			}
		case isFile && doublestar.MatchUnvalidated(w.glob, name):
			w.found = append(w.found, cty.StringVal(path.Join(w.base, name)))
		}
	}
	return nil
}

// kindOf tells what an entry is, or for a symbolic link, what it leads to. The error is for a link that may not be followed.
func (w *walk) kindOf(name string, entry fs.DirEntry) (isDir, isFile bool, err error) {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir(), entry.Type().IsRegular(), nil
	}
	_, err = w.reader.ReadDir(path.Join(w.dir, name))
	if errors.Is(err, source.ErrOutside) {
		return false, false, err
	}
	return err == nil, err != nil && !errors.Is(err, fs.ErrNotExist), nil
}

package baseline

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
)

// Runs that write one baseline take turns by a lock on the file itself, which needs no other file and ends with
// the process. So the file is written in place, the part that needs more room first.

// ReadForUpdate reads a baseline that other runs may be writing.
func ReadForUpdate(path string) (*Baseline, error) {
	locked, err := lockedfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer locked.Close()
	file, err := source.ReadFrom(path, locked)
	if err != nil {
		return nil, err
	}
	return parseForUpdate(file)
}

// Update has the baseline at a path accept findings, and returns it. It makes the file if need be.
func Update(path string, findings []model.Finding, scope Scope) (*Baseline, error) {
	var updated *Baseline
	accept := func(text []byte) (_ []byte, err error) {
		if updated, err = parseForUpdate(source.New(path, text)); err != nil {
			return nil, err
		}
		updated.Accept(findings, scope)
		return updated.Encode()
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = lockedfile.Transform(path, accept)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return updated, nil
}

// parseForUpdate takes an empty file, which another run may just have made.
func parseForUpdate(file *source.File) (*Baseline, error) {
	if len(file.Text) == 0 {
		return New(file.Path), nil
	}
	parsed, err := Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%w\nit was left as it is: delete it, or name another file", err)
	}
	return parsed, nil
}

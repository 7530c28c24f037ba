package source

import (
	"bytes"
	"fmt"
)

// A Range is a run of bytes in a file. The zero Range is nowhere.
type Range struct {
	File       *File
	Start, End int
}

// StartOf is a place for a file or folder whose text is not at hand.
func StartOf(path string) Range { return Computed(path, "").Range(0, 0) }

// Path returns the path of the file, or "" for nowhere.
func (r Range) Path() string {
	if r.File == nil {
		return ""
	}
	return r.File.Path
}

// IsRemote reports whether the range is in a file of a remote module.
func (r Range) IsRemote() bool { return r.File != nil && r.File.Remote != "" }

// Line returns the first line, counted from 1, or 0 for nowhere.
func (r Range) Line() int {
	if r.File == nil {
		return 0
	}
	return r.File.lineOf(r.Start)
}

// Column returns the first column, counted in characters from 1, or 0 for nowhere.
func (r Range) Column() int {
	if r.File == nil {
		return 0
	}
	return r.File.charactersBefore(r.Start) - r.File.charactersBefore(r.WholeLine().Start) + 1
}

// WholeLine returns the line on which r starts, without its line end. It does not read the line.
func (r Range) WholeLine() Range {
	if r.File == nil {
		return r
	}
	return r.File.lineRange(r.Line())
}

// Bytes returns the text in the range.
func (r Range) Bytes() []byte {
	if r.File == nil {
		return nil
	}
	return r.File.Text[r.Start:r.End]
}

// Find returns the first occurrence of text inside r.
func (r Range) Find(text string) (Range, bool) {
	i := bytes.Index(r.Bytes(), []byte(text))
	if i < 0 || text == "" {
		return r, false
	}
	return Range{File: r.File, Start: r.Start + i, End: r.Start + i + len(text)}, true
}

// Contains reports whether inner lies inside r.
func (r Range) Contains(inner Range) bool {
	sameFile := r.File != nil && r.File == inner.File
	return sameFile && r.Start <= inner.Start && inner.End <= r.End
}

// Or returns r, or fallback if r is nowhere.
func (r Range) Or(fallback Range) Range {
	if r.File == nil {
		return fallback
	}
	return r
}

// String returns path:line.
func (r Range) String() string {
	if r.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", r.Path(), r.Line())
}

// Errorf reports a fault in the input at r.
func (r Range) Errorf(format string, args ...any) *Error {
	return &Error{Path: r.Path(), Line: r.Line(), Cause: fmt.Sprintf(format, args...)}
}

// An Error is a fault in a user's file. Line is 0 when the whole file is meant.
type Error struct {
	Path  string
	Line  int
	Cause string
	Err   error
}

func (e *Error) Error() string {
	switch {
	case e.Path == "":
		return e.Cause
	case e.Line == 0:
		return e.Path + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Err }

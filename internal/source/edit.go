package source

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/rolecall/rolecall/internal/text/reserved"
)

// ErrLosesBytes is behind the error for an edit that would drop bytes which the file's Text does not show.
var ErrLosesBytes = errors.New("the edit would lose a terminal's escape code, or a byte that is not UTF-8")

// An Edit replaces a range with Text. An empty range inserts, and a file that is yet to be made has no text.
type Edit struct {
	Range
	Text string
}

// Apply returns the file with the edits made, and every other byte as it was. Insertions at one place
// keep their order, and an edit that is given twice is made once.
func (f *File) Apply(edits []Edit) (*File, error) {
	if f.Uneditable != "" {
		return nil, f.Range(0, 0).Errorf("it %s", f.Uneditable)
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	verbatim := f.Verbatim()
	verbatimLines := lineStartsOf(verbatim)
	var edited []byte
	done := 0
	made := map[Edit]bool{}
	for _, edit := range edits {
		edit.File = f // Each root has read the file for itself.
		if made[edit] {
			continue
		}
		made[edit] = true
		start, end, ok := f.verbatimRange(edit.Start, edit.End, verbatimLines)
		if !ok {
			return nil, &Error{Path: f.Path, Line: f.lineOf(edit.Start), Cause: ErrLosesBytes.Error(), Err: ErrLosesBytes}
		}
		if start < done {
			return nil, edit.Errorf("two edits overlap")
		}
		edited = append(edited, verbatim[done:start]...)
		edited = append(edited, reserved.Restore(edit.Text)...)
		done = end
	}
	return f.WithContent(append(edited, verbatim[done:]...)), nil
}

// verbatimRange finds a range of Text in Verbatim, whose lines start where given. It fails if the two differ
// inside the range.
func (f *File) verbatimRange(start, end int, verbatimLines []int) (verbatimStart, verbatimEnd int, ok bool) {
	if f.unclean == nil {
		return start, end, true
	}
	// Cleaning keeps every line, so a place is found from the start of its line, or else from the end.
	line := f.lineOf(start)
	lineStart := verbatimLines[line-1]
	verbatimLine := firstLine(f.unclean[lineStart:])
	before := f.Text[f.LineStart(line):start]
	after := firstLine(f.Text[start:])
	switch {
	case bytes.HasPrefix(verbatimLine, before):
		verbatimStart = lineStart + len(before)
	case bytes.HasSuffix(verbatimLine, after):
		verbatimStart = lineStart + len(verbatimLine) - len(after)
	default:
		return 0, 0, false
	}
	return verbatimStart, verbatimStart + end - start, bytes.HasPrefix(f.unclean[verbatimStart:], f.Text[start:end])
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

// LineEnd returns what ends the file's first line, or "\n" if nothing does.
func (f *File) LineEnd() string {
	if bytes.HasPrefix(f.Text[f.lineRange(1).End:], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Package source reads users' files as they really save them, and names places in them.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sort"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// MaxFileSize bounds a file that is read whole. Real configurations stay under 2 MB.
const MaxFileSize = 64 << 20

// A File is the text of one file.
type File struct {
	Path string
	// Text is what parsers read: UTF-8 without a byte order mark or escape codes, with its line ends as they were.
	// A file that is not text, such as an archive, has its bytes here.
	Text []byte
	// Uneditable, if it is set, follows the path to say why an edit would do harm.
	Uneditable string
	// Remote names the remote module that the file came with. It is "" for a file of the user's own.
	Remote string
	// GeneratedAt is set for a file that a tool has yet to write. It is where the text comes from, and every
	// Range of the file is that one.
	GeneratedAt Range

	// IsOutside says that the file lies outside the repository, so that a syntax error must not quote it.
	IsOutside bool

	// mark is the byte order mark that the file began with, if any.
	mark string
	// unclean is the text before Clean, if that changed it.
	unclean []byte

	secrets secrets

	index      sync.Once
	lineStarts []int

	characterIndex sync.Once
	// characterCounts has the number of characters before each multiple of characterStride.
	characterCounts []int
}

// New decodes raw, the content of the file at path: by its byte order mark, or else as UTF-8.
func New(path string, raw []byte) *File {
	decoded, _, _ := transform.Bytes(newDecoder(), raw) // What cannot be decoded is replaced, and is no error.
	f := fromDecoded(path, byteOrderMark(raw), decoded)
	if f.IsUTF16() && !bytes.Equal(f.Saved(), raw) {
		f.Uneditable = "holds bytes that are not text"
	}
	return f
}

func fromDecoded(path, mark string, decoded []byte) *File {
	f := &File{Path: path, Text: decoded, mark: mark}
	if f.RequireText() != nil {
		return f
	}
	if clean := Clean(string(decoded)); clean != string(decoded) {
		f.unclean = decoded
		f.Text = []byte(clean)
	}
	return f
}

// Computed returns a file of text that an expression gave. Unlike New, it leaves the holes in that text as they are.
func Computed(name, text string) *File { return &File{Path: name, Text: []byte(text)} }

// Verbatim returns Text with the escape codes and stray bytes that the file really has.
func (f *File) Verbatim() []byte {
	if f.unclean != nil {
		return f.unclean
	}
	return f.Text
}

// WithContent returns a file of the same path and encoding, whose Verbatim is the one given.
func (f *File) WithContent(verbatim []byte) *File { return fromDecoded(f.Path, f.mark, verbatim) }

// WithPath returns the same content under another path.
func (f *File) WithPath(path string) *File {
	return &File{Path: path, Text: f.Text, Uneditable: f.Uneditable, Remote: f.Remote, mark: f.mark, unclean: f.unclean}
}

// Read reads a regular file. It refuses devices and pipes, which could block for ever.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return readRegular(path, info, func() ([]byte, error) { return os.ReadFile(path) })
}

// readRegular calls read only if info describes a regular file within the limit.
func readRegular(path string, info fs.FileInfo, read func() ([]byte, error)) (*File, error) {
	if !info.Mode().IsRegular() {
		return nil, &Error{Path: path, Cause: "not a regular file"}
	}
	if info.Size() > MaxFileSize {
		return nil, tooLarge(path)
	}
	raw, err := read()
	if err != nil {
		return nil, fileError(path, err)
	}
	return New(path, raw), nil
}

// ReadFrom reads a stream that the user named, such as standard input.
func ReadFrom(name string, r io.Reader) (*File, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, fileError(name, err)
	}
	if len(raw) > MaxFileSize {
		return nil, tooLarge(name)
	}
	return New(name, raw), nil
}

func tooLarge(path string) error {
	return &Error{Path: path, Cause: fmt.Sprintf("larger than the limit of %d MB", MaxFileSize>>20)}
}

func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{Path: path, Cause: err.Error(), Err: err}
}

// Range is the bytes of f from start up to end.
func (f *File) Range(start, end int) Range {
	if f.GeneratedAt.File != nil {
		return f.GeneratedAt
	}
	start = min(max(start, 0), len(f.Text))
	return Range{File: f, Start: start, End: min(max(end, start), len(f.Text))}
}

// Line returns line n, counted from 1, without its line end.
func (f *File) Line(n int) string {
	if n < 1 || n > len(f.lines()) {
		return ""
	}
	return string(f.lineRange(n).Bytes())
}

// lineRange returns a line that exists, without its line end.
func (f *File) lineRange(n int) Range {
	start := f.LineStart(n)
	end := len(f.Text)
	if n < len(f.lines()) {
		end = f.LineStart(n+1) - len("\n")
	}
	return f.Range(start, start+len(bytes.TrimSuffix(f.Text[start:end], []byte("\r"))))
}

// LineStart returns the offset of line n, or of the nearest line that exists.
func (f *File) LineStart(n int) int {
	starts := f.lines()
	return starts[min(max(n, 1), len(starts))-1]
}

func (f *File) lineOf(offset int) int {
	return sort.SearchInts(f.lines(), offset+1)
}

func (f *File) lines() []int {
	f.index.Do(func() { f.lineStarts = lineStartsOf(f.Text) })
	return f.lineStarts
}

func lineStartsOf(text []byte) []int {
	starts := []int{0}
	for i, b := range text {
		if b == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// characterStride is the most bytes that are counted to find a column, since a file may be all one line.
const characterStride = 1024

func (f *File) charactersBefore(offset int) int {
	f.characterIndex.Do(func() {
		total := 0
		f.characterCounts = []int{0}
		for chunk := range slices.Chunk(f.Text, characterStride) {
			total += countCharacters(chunk)
			f.characterCounts = append(f.characterCounts, total)
		}
	})
	chunks := offset / characterStride
	return f.characterCounts[chunks] + countCharacters(f.Text[chunks*characterStride:offset])
}

// countCharacters counts those that start in text, which may be cut in the middle of one.
func countCharacters(text []byte) int {
	count := 0
	for _, b := range text {
		if utf8.RuneStart(b) {
			count++
		}
	}
	return count
}

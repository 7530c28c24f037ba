// Package reader turns logs, trails and pasted text into an observed.Log. It tells formats apart by their
// content, line by line, so that they may be mixed in one stream.
//
// A stream takes each JSON object to the reader of its kind, and each other line to the debugReader or the
// textReader. To add a format of JSON objects, add an entry to recordKinds.
package reader

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/source"
)

const (
	// headSize is how much is looked at to tell text from binary, and the start of JSON from a line.
	headSize = 4096
	// maxNesting bounds how deeply text is looked for inside other text.
	maxNesting = 3
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zipMagic  = []byte("PK\x03\x04")
	// otherPackers are how the files of bzip2, xz and zstd start.
	otherPackers = []string{"BZh", "\xfd7zX", "\x28\xb5\x2f\xfd"}
)

// A stream is the state of reading one input.
type stream struct {
	log  *observed.Log
	name string
	in   *window

	kinds   []recordKind
	records int64
	// inList is set inside a JSON list of records, which is never held whole.
	inList bool
	object object
	// nesting counts the records, tables and boxes that the line being read was found in.
	nesting int

	text      *textReader
	debug     debugReader
	events    *stackEvents
	span      timeSpan
	recording Recording
}

func newStream(log *observed.Log, name string) *stream {
	events := &stackEvents{log: log, input: name}
	text := newTextReader(log, events)
	return &stream{
		log:    log,
		name:   name,
		kinds:  recordKinds(),
		text:   text,
		debug:  debugReader{log: log, text: text, exchanges: exchangeReader{log: log}},
		events: events,
	}
}

// errUnreadable is behind the error for an input that could be opened, but of which nothing could be read.
var errUnreadable = errors.New("unreadable input")

func unreadable(name, cause string) error {
	return &source.Error{Path: name, Cause: cause, Err: errUnreadable}
}

// Read adds what r holds to log. Input that is cut off or damaged gives what it has, and a warning in the log.
func Read(log *observed.Log, name string, r io.Reader) error {
	buffered := bufio.NewReader(r)
	r = buffered
	magic, _ := buffered.Peek(4) // A read error comes back on the first read.
	compressed := bytes.HasPrefix(magic, gzipMagic)
	s := newStream(log, name)
	switch {
	case compressed:
		packed := &counter{from: buffered}
		unzipped, err := gzip.NewReader(packed)
		if err != nil {
			return unreadable(name, "the compressed file is cut off or damaged, and nothing could be read")
		}
		r = unpacker{packed, &counter{from: unzipped}, &s.records}
	case bytes.Equal(magic, zipMagic):
		const cause = "a zip archive, such as a saved plan or a CI system's logs: unpack it, and give the logs"
		return &source.Error{Path: name, Cause: cause}
	case startsWithAny(string(magic), otherPackers...):
		return unreadable(name, "compressed with something other than gzip, and so not read: unpack it")
	}

	s.in = newWindow(source.Decode(r))
	defer s.in.release()
	if isBinary(s.in.peek(headSize)) {
		return unreadable(name, "not text, and so not read")
	}
	s.run()
	switch err := s.in.err; {
	case errors.Is(err, io.EOF):
	case errors.Is(err, errBomb):
		log.Warn("%s: it %v, so only its start was read; unpack it to have all of it read", name, err)
	case compressed:
		log.Warn("%s: the compressed file is cut off or damaged; what came before that was read", name)
	default:
		return &source.Error{Path: name, Cause: err.Error(), Err: err}
	}
	return nil
}

// isBinary allows for the escape codes and backspaces of a recorded terminal.
func isBinary(head []byte) bool {
	controls := 0
	for _, c := range head {
		if c < '\a' || c > '\r' && c < 0x1b {
			controls++
		}
	}
	return controls > 4+len(head)/25
}

func (s *stream) run() {
	for s.in.more() {
		if s.readJSON() {
			s.records++
		} else {
			place := s.place()
			s.readLine(s.in.line(), place)
		}
	}
	if s.inList {
		s.warnCutOff()
	}
	s.text.flush()
	s.text.prose.finish()
	s.debug.flush()
	s.span.report(s.log)
	s.events.flush()
}

func (s *stream) readLine(raw string, place observed.Place) {
	if t := tableHeadedBy(raw); t != nil && s.nesting == 0 {
		s.text.flush()
		s.nesting++
		s.readTable(t)
		s.nesting--
		return
	}
	raw = plain(raw)
	l := parseLine(raw, place)
	if s.debug.read(l) {
		return
	}
	if strings.HasPrefix(l.text, `{"`) && s.readNested([]byte(l.text), place) {
		return
	}
	lines := boxLines(raw)
	if lines == nil || s.nesting >= maxNesting {
		s.text.read(l, raw)
		return
	}
	s.nesting++
	for _, inner := range lines {
		s.readLine(inner, place)
	}
	s.nesting--
}

func (s *stream) place() observed.Place {
	return observed.Place{File: s.name, Line: s.in.lineNumber}
}

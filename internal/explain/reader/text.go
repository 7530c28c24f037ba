package reader

import "github.com/rolecall/rolecall/internal/explain/observed"

// A textReader hands each line to the reader of its format. Those gather lines until what they describe is whole.
type textReader struct {
	log       *observed.Log
	notes     noteReader
	fragments fragmentReader
	rows      rowReader
	prose     proseReader
}

func newTextReader(log *observed.Log, events *stackEvents) *textReader {
	t := &textReader{
		log:   log,
		notes: noteReader{log: log},
		rows:  rowReader{events: events},
		prose: proseReader{log: log, events: events},
	}
	t.fragments = fragmentReader{log: log, events: events, prose: &t.prose}
	return t
}

// read takes a line, and the same with its prefixes and white space.
func (t *textReader) read(l line, raw string) {
	l.text = observed.Shorten(l.text, observed.MaxError)
	t.notes.read(l)
	switch {
	case t.fragments.read(l):
	case readProgress(t.log, l), t.rows.read(l, raw, t.prose.isInsideError(l)):
		t.prose.endBlock()
	default:
		t.prose.read(l)
	}
	t.rows.remember(l)
}

// flush finishes whatever was being gathered, because something other than text comes next.
func (t *textReader) flush() {
	t.fragments.flush()
	t.rows.flush()
	t.prose.flush()
}

package reader

import (
	"regexp"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// A row of failure whose line has fewer spaces than this has not given its reason yet.
const maxSpacesBeforeReason = 25

var (
	stackStatus = lazy.Regexp(`\b(?:(?:CREATE|UPDATE|DELETE|IMPORT)_(?:ROLLBACK_)?|ROLLBACK_)(?:FAILED|COMPLETE|IN_PROGRESS)\w*`)
	stackType   = lazy.Regexp(`\b(?:AWS|Alexa)::\w+::\w+|\bCustom::[\w-]+`)
	anyTime     = lazy.Regexp(timePattern)
	// alignedCell is text with no two spaces together.
	alignedCell = lazy.Regexp(`\S+(?: \S+)*`)
)

// A rowReader reads stack events as the console, the AWS CLI, CDK, SAM, Serverless, Amplify or eksctl prints them.
type rowReader struct {
	events *stackEvents
	// row is being gathered, or is nil.
	row *stackRow
	// above holds the last two lines that were not empty.
	above [2]line
}

// read reports whether the line starts or continues a row. One that is inside another error starts none.
func (r *rowReader) read(l line, raw string, insideError bool) bool {
	if !insideError && startsRow(l) {
		r.flush()
		r.row = newStackRow(l, raw, r.above)
		return true
	}
	if r.row != nil && r.row.take(l, raw) {
		return true
	}
	r.flush()
	return false
}

// remember is told of every line, whoever reads it.
func (r *rowReader) remember(l line) {
	if l.text != "" || !l.at.IsZero() {
		r.above = [2]line{r.above[1], l}
	}
}

func (r *rowReader) flush() {
	if r.row != nil {
		r.events.add(r.row.event())
		r.row = nil
	}
}

// startsRow reports whether a line has a status that stands as a cell, and not in the middle of some sentence.
func startsRow(l line) bool {
	// This spares most lines the pattern: the words before a status's underscore end in these letters.
	if !containsAny(l.text, "E_", "K_", "T_") {
		return false
	}
	at := stackStatus().FindStringIndex(l.text)
	if at == nil || errorStart().MatchString(l.text) || strings.HasPrefix(l.text, "* ") {
		return false
	}
	before := strings.TrimRight(l.text[:at[0]], " ")
	switch {
	case before == "", strings.TrimRight(before, "|\t-│") != before, strings.HasSuffix(l.text[:at[0]], "  "):
		return true
	case !l.at.IsZero() && !strings.Contains(before, " "):
		return true
	case stackType().MatchString(before) && strings.Count(before, " ") < 3:
		return true
	}
	return sentenceRow().MatchString(l.text)
}

// A stackRow is the lines of one event.
type stackRow struct {
	first line
	cells []string
	// columns holds the offset of each cell where they are aligned with spaces, so that wrapped cells can be joined.
	columns []int
	// more holds the lines over which the reason goes on.
	more []string
	// above holds the lines before a status that stands alone, as in a paste with one cell on each line.
	above [2]line
}

func newStackRow(l line, raw string, above [2]line) *stackRow {
	r := &stackRow{first: l, above: above}
	const separators = "|│\t"
	switch {
	case strings.ContainsAny(l.text, separators):
		r.cells = strings.FieldsFunc(l.text, func(c rune) bool { return strings.ContainsRune(separators, c) })
	case strings.Contains(l.text, "  "):
		offset := max(strings.Index(raw, l.text), 0)
		for _, at := range alignedCell().FindAllStringIndex(l.text, -1) {
			r.columns = append(r.columns, offset+at[0])
			r.cells = append(r.cells, l.text[at[0]:at[1]])
		}
	case strings.HasPrefix(l.text, "CloudFormation - "):
		// The Serverless Framework's "CloudFormation - STATUS - TYPE - ID - REASON".
		r.cells = strings.SplitN(l.text, " - ", 5)
	default:
		r.cells = strings.SplitN(l.text, " ", 3)
	}
	return r
}

// take adds a line to the row, and reports whether it belongs there.
func (r *stackRow) take(l line, raw string) bool {
	// The console puts these between a status and its reason.
	isFiller := l.text == "" && l.at.IsZero() || strings.HasPrefix(l.text, "This AWS::")
	switch {
	case l.text == "-", isFiller && r.awaitsReason():
		return true
	case r.isWrappedOnto(l, raw):
		r.joinWrapped(raw)
		return true
	case r.isComplete() || r.isEndedBy(l):
		return false
	}
	r.more = append(r.more, l.text)
	return true
}

func (r *stackRow) failed() bool { return strings.Contains(r.first.text, "FAILED") }

func (r *stackRow) awaitsReason() bool {
	hasReason := len(r.more) > 0 || strings.Count(r.first.text, " ") >= maxSpacesBeforeReason || isAWSError(r.first.text)
	return r.failed() && !hasReason
}

// isWrappedOnto reports whether a line starts under one of the row's later columns.
func (r *stackRow) isWrappedOnto(l line, raw string) bool {
	if r.columns == nil || l.text == "" || len(r.more) > 0 {
		return false
	}
	return strings.Index(raw, l.text) > r.columns[0]+1
}

// isComplete reports whether no more of a reason can follow.
func (r *stackRow) isComplete() bool {
	endsInTrailer := r.columns != nil && isAWSError(r.first.text) && strings.HasSuffix(r.first.text, ")")
	return !r.failed() || len(r.more) >= maxLines || endsInTrailer
}

// isEndedBy reports whether a line is plainly no part of a reason.
func (r *stackRow) isEndedBy(l line) bool {
	switch {
	case l.text == "", isWholly(anyTime(), l.text), sourceCode().MatchString(l.text):
		return true
	case startsWithAny(l.text, "---", "new "): // A table's rule, or the CDK's stack trace.
		return true
	}
	return errorStart().MatchString(l.text) && !r.awaitsReason() && !strings.HasPrefix(l.text, "Error Code")
}

// joinWrapped adds the pieces of a wrapped line to the cells above them.
func (r *stackRow) joinWrapped(raw string) {
	last := len(r.cells) - 1
	for _, at := range alignedCell().FindAllStringIndex(raw, -1) {
		piece := raw[at[0]:at[1]]
		if piece == "," || at[0] < r.columns[0] {
			continue
		}
		column := 0
		for column < last && at[0] >= r.columns[column+1]-1 {
			column++
		}
		// The reason is wrapped between words, and the other cells anywhere.
		if column == last {
			piece = " " + piece
		}
		r.cells[column] = observed.Shorten(r.cells[column]+piece, observed.MaxError)
	}
}

func isWholly(pattern *regexp.Regexp, text string) bool { return pattern.FindString(text) == text }

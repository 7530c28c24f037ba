package analysis

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/policy/iam"
	"github.com/rolecall/rolecall/internal/source"
)

// Locate returns the block that holds a part of the document, and the nearest place in a file.
func (d *Document) Locate(span iam.Span) (*deploy.Block, source.Range) {
	statements := d.Policy.Statements
	i := sort.Search(len(statements), func(i int) bool { return span.Start < statements[i].Span.End })
	if i == len(statements) || span.Start < statements[i].Span.Start {
		i = -1
	}
	origin := d.Origin
	written := rendering{text: d.Policy.Text}
	if i >= 0 && len(origin.Statements) == len(statements) {
		origin = origin.Statements[i]
		written.start = statements[i].Span.Start
	}
	holder := cmp.Or(origin.Block, d.User.Block)
	written.at = origin.At.Or(holder.At)
	if d.Implied || span.End > len(written.text) || span == (iam.Span{}) {
		return holder, written.at
	}
	if found, ok := written.find(span); ok {
		return holder, found
	}
	// A statement block is its own place. Any other statement, or a value that was computed, is found by the
	// first of its literals that is written out.
	isStatementBlock := origin.Block != nil && origin.Block.Extent.Contains(written.at) && written.start > 0
	if i < 0 || isStatementBlock {
		return holder, written.at
	}
	for _, literal := range slices.Concat([]iam.Text{statements[i].Sid}, statements[i].Actions.Values) {
		if literal.Value == "" || literal.Span.Start < written.start {
			continue
		}
		if found, ok := written.findLiteral(literal.Span); ok {
			return holder, found
		}
	}
	return holder, written.at
}

// A rendering ties a document's text, from start on, to the source that it was rendered from.
type rendering struct {
	text  string
	start int
	at    source.Range
}

// find returns where a part of the text is written.
func (r rendering) find(span iam.Span) (source.Range, bool) {
	written := r.at.Bytes()
	if r.start == 0 && string(written) == r.text {
		return r.at.File.Range(r.at.Start+span.Start, r.at.Start+span.End), true
	}
	if found, ok := r.findLiteral(span); ok {
		return found, true
	}
	// A heredoc has a line for each of the text's, unless something that it interpolates has several.
	isHeredoc := r.start == 0 && bytes.HasPrefix(written, []byte("<<"))
	if isHeredoc && bytes.Count(written, []byte("\n")) == strings.Count(r.text, "\n")+1 {
		line := r.at.File.LineStart(r.at.Line() + 1 + strings.Count(r.text[:span.Start], "\n"))
		return r.at.File.Range(line, line), true
	}
	return r.at, false
}

// Shorter literals than these, with their quotes, would be found in the wrong places.
const (
	shortestBeforeHole = 4
	shortestUnquoted   = 6
)

// findLiteral finds a JSON string of the text. If the source has it several times, the text before it tells which.
func (r rendering) findLiteral(span iam.Span) (source.Range, bool) {
	quoted := r.text[span.Start:span.End]
	if !strings.HasPrefix(quoted, `"`) {
		return r.at, false
	}
	if end := strings.Index(quoted[1:], `"`); end >= 0 {
		quoted = quoted[:end+2]
	}
	if hole := strings.IndexFunc(quoted, partial.IsHole); hole >= shortestBeforeHole {
		quoted = quoted[:hole]
	} else if hole >= 0 {
		return r.at, false
	}
	if _, ok := r.at.Find(quoted); !ok && len(quoted) >= shortestUnquoted {
		quoted = strings.Trim(quoted, `"`) // YAML needs no quotes.
	}
	found, ok := r.at.Find(quoted)
	for skip := strings.Count(r.text[r.start:span.Start], quoted); ok && skip > 0; skip-- {
		if next, more := r.at.File.Range(found.End, r.at.End).Find(quoted); more {
			found = next
		}
	}
	return found, ok
}

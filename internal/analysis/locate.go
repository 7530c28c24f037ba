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
	i := d.Policy.StatementAt(iam.Span{Start: span.Start, End: span.Start})
	origin := d.Origin
	written := rendering{text: d.Policy.Text, end: len(d.Policy.Text), parsed: d.parsed}
	if i >= 0 && len(origin.Statements) == len(statements) {
		origin = origin.Statements[i]
		written.start = statements[i].Span.Start
		written.end = statements[i].Span.End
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
	for _, text := range slices.Concat([]iam.Text{statements[i].Sid}, statements[i].Actions.Values) {
		// A document that cannot be parsed has a stand-in statement, which is not in the text.
		isWritten := text.Span.Start >= written.start && text.Span.End <= len(written.text)
		if text.Value == "" || !isWritten {
			continue
		}
		if found, ok := written.findLiteral(text.Span); ok {
			return holder, found
		}
	}
	return holder, written.at
}

// A rendering ties a document's text, from start to end, to the source that it was rendered from.
type rendering struct {
	text       string
	start, end int
	at         source.Range
	parsed     *parsedPolicy
}

// A literal is a string that is looked for in the source of a rendering.
type literal struct {
	text   string
	start  int
	within source.Range
}

// occurrences are the offsets of a literal in a rendering's text from its start, and in its source.
type occurrences struct{ rendered, written []int }

// occurrencesOf searches once for each literal, however many statements have it.
func (r rendering) occurrencesOf(text string) occurrences {
	key := literal{text: text, start: r.start, within: r.at}
	found, ok := r.parsed.literals[key]
	if !ok {
		found = occurrences{rendered: offsetsOf(text, r.text[r.start:r.end]), written: offsetsOf(text, string(r.at.Bytes()))}
		r.parsed.literals[key] = found
	}
	return found
}

func offsetsOf(part, text string) []int {
	var offsets []int
	for from := 0; ; from += len(part) {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return offsets
		}
		from += i
		offsets = append(offsets, from)
	}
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
	if r.occurrencesOf(quoted).written == nil && len(quoted) >= shortestUnquoted {
		quoted = strings.Trim(quoted, `"`) // YAML needs no quotes.
	}
	found := r.occurrencesOf(quoted)
	if found.written == nil {
		return r.at, false
	}
	earlier := sort.SearchInts(found.rendered, span.Start-r.start)
	start := r.at.Start + found.written[min(earlier, len(found.written)-1)]
	return r.at.File.Range(start, start+len(quoted)), true
}

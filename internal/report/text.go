package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/lazy"
	"github.com/rolecall/rolecall/internal/text/term"
)

const (
	// pageWidth is where prose wraps, with its indent, unless it is written to a terminal.
	pageWidth = 104
	// sourceWidth cuts minified files short, whose one line may hold anything.
	sourceWidth = 120

	fixLabel = "Fix: "
)

// A textPage collects a report for a person.
type textPage struct {
	strings.Builder
	palette term.Palette
	width   int
}

// newTextPage returns a page with the colours and the width that suit w.
func newTextPage(w io.Writer) *textPage {
	return &textPage{palette: term.PaletteFor(w), width: term.Width(w, pageWidth)}
}

func (t *textPage) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, term.Inert(t.String()))
	return err
}

// place starts a line with a file and line.
func (t *textPage) place(at source.Range) string { return t.palette.Cyan(term.Safe(at.String()) + ":") }

func (t *textPage) paint(severity model.Severity, text string) string {
	switch severity {
	case model.Error:
		return t.palette.Red(text)
	case model.Warning:
		return t.palette.Yellow(text)
	}
	return t.palette.Cyan(text)
}

// Excerpt returns the line on which a range starts, cut down to the part around it.
func Excerpt(at source.Range) string {
	if at.File == nil {
		return ""
	}
	before, after := around(at)
	line := slices.Concat(before, after)
	if mayHoldCredentials(string(line)) {
		return ""
	}
	if len(line) <= sourceWidth {
		return string(line)
	}
	start := min(max(len(before)+1-sourceWidth/4, 0), len(line)-sourceWidth)
	text := string(line[start : start+sourceWidth])
	if strings.TrimSpace(text) == "" {
		return "" // A plan's JSON is blanked out.
	}
	if start > 0 {
		text = "…" + text
	}
	if start+sourceWidth < len(line) {
		text += "…"
	}
	return text
}

var (
	sourceWithUserOrQuery = lazy.Regexp(`\bsource\b.*(://[^/\s]*@|[?&][\w-]+=)`)
	harmlessInSource      = lazy.Regexp(`://git@|[?&](ref|version|depth|archive)=`)
)

// mayHoldCredentials recognises a module's source address that has a user, or a parameter such as sshkey.
func mayHoldCredentials(line string) bool {
	return strings.Contains(line, "source") && sourceWithUserOrQuery().MatchString(harmlessInSource().ReplaceAllString(line, ""))
}

// around splits a line where a range starts. Of a long line it returns only a little more than an excerpt can show.
func around(at source.Range) (before, after []rune) {
	const reach = (sourceWidth + 2) * utf8.UTFMax
	line := at.WholeLine()
	split := min(at.Start, line.End)
	return []rune(at.File.Quote(max(line.Start, split-reach), split)), []rune(at.File.Quote(split, min(line.End, split+reach)))
}

func (t *textPage) sourceLine(at source.Range) {
	if text := strings.TrimSpace(Excerpt(at)); text != "" {
		fmt.Fprintf(t, "%s %s\n", t.palette.Dim(fmt.Sprintf("%7d |", at.Line())), term.Safe(text))
	}
}

// prose wraps a paragraph. One with a label hangs from it.
func (t *textPage) prose(label, text string) {
	if text == "" {
		return
	}
	const (
		indent        = "  "
		hangingIndent = "    "
	)
	wrapped := wordwrap.WrapString(label+term.Safe(text), uint(t.width-len(hangingIndent)))
	if rest, ok := strings.CutPrefix(wrapped, fixLabel); ok && label == fixLabel {
		wrapped = t.palette.Green(fixLabel) + rest
	}
	lineBreak := "\n" + indent
	if label != "" {
		lineBreak = "\n" + hangingIndent
	}
	t.WriteString(indent + strings.ReplaceAll(wrapped, "\n", lineBreak) + "\n")
}

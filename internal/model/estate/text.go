package estate

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/rolecall/rolecall/internal/model/partial"
)

// A Text is a string that means the same in every root. Each root numbers its own holes, so here a hole
// is spelt out, between two of partial.Anonymous: its shape, the root that made it, a number and its label.
type Text string

const (
	holeMark          = partial.Anonymous
	anonymousSpelling = "anonymous"
)

// isKnown reports whether the text has no hole.
func (t Text) isKnown() bool { return partial.Known(string(t)) }

// isAnonymous reports whether the text has a hole that equals no other, not even itself.
func (t Text) isAnonymous() bool {
	return strings.Contains(string(t), holeMark+anonymousSpelling+holeMark)
}

// IsOnlyAnonymous reports whether the text is one such hole, and nothing else.
func (t Text) IsOnlyAnonymous() bool { return string(t) == holeMark+anonymousSpelling+holeMark }

// blurred returns the text with partial.Anonymous for each hole.
func (t Text) blurred() string {
	return t.replaceHoles(func(string) string { return partial.Anonymous })
}

// labelled returns the text with its label for each hole.
func (t Text) labelled() string {
	return t.replaceHoles(func(spelling string) string {
		_, _, label := parseSpelling(spelling)
		return label
	})
}

func (t Text) replaceHoles(replace func(spelling string) string) string {
	if t.isKnown() {
		return string(t)
	}
	parts := strings.Split(string(t), holeMark)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = replace(parts[i])
	}
	return strings.Join(parts, "")
}

// A Translator turns one deployment's strings into Texts and back.
type Translator struct {
	holes *partial.Holes
	// tag stands for the root in the spellings of its holes.
	tag string
	// spellings has each hole that has crossed either way, and imported the hole for each spelling that came in.
	spellings map[rune]string
	imported  map[string]string
	exported  int
}

func newTranslator(root Root, holes *partial.Holes) Translator {
	sum := sha256.Sum256([]byte(root.String()))
	return Translator{holes: holes, tag: fmt.Sprintf("%x", sum[:8]), spellings: map[rune]string{}, imported: map[string]string{}}
}

// Export spells out a string's holes.
func (t *Translator) Export(s string) Text {
	if partial.Known(s) {
		return Text(s)
	}
	var b strings.Builder
	for _, r := range s {
		if partial.IsHole(r) {
			b.WriteString(holeMark + t.spell(r) + holeMark)
		} else {
			b.WriteRune(r)
		}
	}
	return Text(b.String())
}

func (t *Translator) spell(hole rune) string {
	if string(hole) == partial.Anonymous {
		return anonymousSpelling
	}
	if _, ok := t.spellings[hole]; !ok {
		t.exported++
		t.spellings[hole] = fmt.Sprintf("%d %s %d %s", partial.ShapeOf(hole), t.tag, t.exported, t.holes.Label(hole))
	}
	return t.spellings[hole]
}

// Import gives each hole of a text one of the deployment's own, which is the same every time.
func (t *Translator) Import(text Text) string { return text.replaceHoles(t.holeFor) }

// parseSpelling undoes spell.
func parseSpelling(spelling string) (shape partial.Shape, tag, label string) {
	const fieldCount = 4
	fields := strings.SplitN(spelling, " ", fieldCount)
	if len(fields) < fieldCount {
		return partial.Anything, "", ""
	}
	return partial.Shape(fields[0][0] - '0'), fields[1], fields[3]
}

func (t *Translator) holeFor(spelling string) string {
	if spelling == anonymousSpelling {
		return partial.Anonymous
	}
	if hole, ok := t.imported[spelling]; ok {
		return hole
	}
	shape, tag, label := parseSpelling(spelling)
	if tag == t.tag {
		// It comes back from an earlier reading of this root. A new Generated hole would differ from the one that it was.
		shape = partial.Anything
	}
	hole := t.holes.New(shape, label)
	t.imported[spelling] = hole
	t.spellings[[]rune(hole)[0]] = spelling
	return hole
}

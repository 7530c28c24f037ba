// Package quote chooses what of an error may be repeated.
//
// An error can hold anything that its request did, so this package does not look for secrets. It keeps what it can
// tell is an error's own wording or the name of a resource, and leaves out all the rest.
package quote

import (
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

const (
	// omission stands for words that are left out.
	omission = "…"
	// sentenceLength is how many known words in a row show that data has ended.
	sentenceLength = 3
	// secretReach is how many words after the name of a secret may be its value, as in "password is set to X".
	secretReach = 4
)

// plumbing finds what SDKs add to an error, such as request ids. 400 is the status of nearly every error.
var plumbing = lazy.Regexp(`(?i)https response error |` +
	`(?:status ?code: ?400\b|(?:(?:S3 )?(?:extended )?request ?id|host ?id): ?[^\s,;)]*)[,;]? ?|` +
	` ?\(SDK Attempt Count: \d+\)|\(RequestToken: [^)]*\)|api error |Proxy: null`)

var closeUp = strings.NewReplacer(", )", ")", "; )", ")", " )", ")")

// Error returns the text of an error on one line, with "…" in place of the values that it repeats.
func Error(text string) string {
	text = strings.Join(strings.Fields(plumbing().ReplaceAllString(text, "")), " ")
	denial, _ := signature.ParseDenial(text)
	words := split(closeUp.Replace(text), denial)
	var q quoter
	for i := range words {
		q.read(words[i:])
	}
	return strings.TrimRight(strings.Join(q.kept, " "), ",")
}

// A quoter goes through the words of one error.
type quoter struct {
	kept     []string
	previous word
	// inData is set from the start of an assignment, a document or a command line until the error's wording resumes.
	inData bool
	// knownOnly is set where the error has said what it had to, so that what follows may be anyone's text.
	knownOnly bool
	// nearSecret counts the coming words that may be the value of a secret.
	nearSecret int
	// openQuote is the mark that will end the quoted value which is being left out, or "".
	openQuote string
	// afterCode is set once a service's own message has begun.
	afterCode bool
}

// read keeps or omits the first of the words that are left.
func (q *quoter) read(rest []word) {
	w := rest[0]
	if w.isErrorCode() {
		q.inData = false
		q.knownOnly = false
		q.nearSecret = 0
		q.openQuote = ""
		q.afterCode = true
	}
	if q.openQuote == "" && q.inData && startsSentence(rest) {
		q.inData = false
	}
	switch {
	case q.inData:
		q.omit()
	case q.keeps(rest):
		q.kept = append(q.kept, w.text)
	case w.isURL() && q.nearSecret == 0:
		q.kept = append(q.kept, w.origin())
	default:
		q.omit()
		q.inData = w.startsData() || q.nearSecret > 0
	}
	q.moveOver(w)
}

// moveOver notes what a word says about those that follow it.
func (q *quoter) moveOver(w word) {
	if w.closes(q.openQuote) {
		q.openQuote = ""
	}
	if q.inData && q.openQuote == "" && !q.previous.introducesMessage() {
		q.openQuote = w.unclosedQuote()
	}
	q.nearSecret = max(q.nearSecret-1, 0)
	if w.namesSecret() {
		q.nearSecret = secretReach
		q.inData = q.inData || w.isLabel()
	}
	if q.inData || w.endsOwnWording() {
		q.knownOnly = true
	}
	q.previous = w
}

func (q *quoter) keeps(rest []word) bool {
	w := rest[0]
	switch {
	case w.isIdentifier:
		return true
	case q.nearSecret > 0:
		return w.isKnown && !w.isQuoted()
	case q.afterCode && w.isInBrackets():
		return w.isKnown || w.isMeasure()
	case w.isNameAfter(q.previous):
		return true
	case w.startsData():
		return false
	case w.isKnown, w.isMeasure():
		return true
	case q.knownOnly, w.isQuoted():
		return false
	}
	return w.isPlain() && !q.isLoneValue(rest)
}

// isLoneValue reports whether the first word is all that follows a label, as in "label: value".
func (q *quoter) isLoneValue(rest []word) bool {
	w := rest[0]
	if !q.previous.isLabel() || w.isLabel() {
		return false
	}
	return len(rest) == 1 || w.closing != "" || rest[1].isLabel()
}

func (q *quoter) omit() {
	if len(q.kept) == 0 || q.kept[len(q.kept)-1] != omission {
		q.kept = append(q.kept, omission)
	}
}

func startsSentence(words []word) bool {
	isData := func(w word) bool { return !w.isIdentifier && (!w.isKnown || w.startsData()) }
	return len(words) >= sentenceLength && !slices.ContainsFunc(words[:sentenceLength], isData)
}

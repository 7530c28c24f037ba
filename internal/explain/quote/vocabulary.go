package quote

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// commonWords are those of errors that the signatures happen not to use.
//
//go:embed words.txt
var commonWords string

// part matches each word of "identity-based", "max_session_duration" or "CreateRole".
var part = lazy.Regexp(`[A-Z]?[a-z]+\d*|[A-Z]+\d*`)

var vocabulary = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, found := range part().FindAllString(signature.Wordings()+commonWords, -1) {
		words[strings.ToLower(found)] = true
	}
	return words
})

// isKnown reports whether text is made of nothing but words that errors use, and punctuation.
func isKnown(text string) bool {
	rest := part().ReplaceAllStringFunc(text, func(found string) string {
		if vocabulary()[strings.ToLower(found)] {
			return ""
		}
		return found
	})
	return strings.Trim(rest, "-_'(/*") == ""
}

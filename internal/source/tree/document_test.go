package tree

import (
	"testing"

	"github.com/rolecall/rolecall/internal/source"
)

func TestSecondDocument(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n":                              "",
		"%YAML 1.2\n# note\n---\na: 1\n...\n": "",
		"a: 1\n---\n# note\n":                 "",
		"a: |\n  ---\n  b\n----: 2\n":         "",
		"a: 1\n---\nb: 2":                     "b: 2",
		"a: 1\r---\rb: 2":                     "b: 2",
		"---\r\n---\r\nb: 2":                  "b: 2",
		"a: 1\n--- {b: 2}":                    "--- {b: 2}",
	} {
		got := ""
		if at, ok := SecondDocument(source.New("t", []byte(text))); ok {
			got = text[at.Start:]
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

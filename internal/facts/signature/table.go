package signature

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed signatures.yaml
var tableSource []byte

// Wordings returns the text of the table, which has the words that AWS's errors are made of.
func Wordings() string { return string(tableSource) }

// An entry is one signature. The head of signatures.yaml says what its keys mean.
type entry struct {
	Verdict `yaml:",inline"`

	Service   []string `yaml:"service"`
	Operation []string `yaml:"operation"`
	Code      []string `yaml:"code"`
	Status    int      `yaml:"status"`
	// These have a wording on each line.
	Says     string `yaml:"says"`
	Mentions string `yaml:"mentions"`
	And      string `yaml:"and"`
	Unless   string `yaml:"unless"`
	// Examples are for the reader and the tests.
	Examples string `yaml:"examples"`

	service, operation, code    pattern
	says, mentions, and, unless pattern
}

var table = sync.OnceValue(func() []*entry {
	var file struct {
		Terms      map[string][]string `yaml:"terms"`
		Signatures []*entry            `yaml:"signatures"`
	}
	if err := yaml.Load(tableSource, &file, yaml.WithKnownFields()); err != nil {
		panic(fmt.Sprintf("the embedded table of signatures: %v", err))
	}
	folded := notation{terms: file.Terms}
	spaced := notation{terms: file.Terms, keepsSpaces: true}
	for _, e := range file.Signatures {
		e.service = folded.pattern(`^%s$`, e.Service)
		e.operation = folded.pattern(`^%s$`, e.Operation)
		e.code = folded.pattern(`^%s$`, e.Code)
		e.says = folded.pattern(`%s`, lines(e.Says))
		e.mentions = spaced.pattern(`\b%s`, lines(e.Mentions))
		e.and = folded.pattern(`%s`, lines(e.And))
		e.unless = folded.pattern(`%s`, lines(e.Unless))
	}
	return file.Signatures
})

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func (e *entry) fits(s *subject) bool {
	return e.fitsCall(s) && e.fitsWording(s)
}

func (e *entry) fitsCall(s *subject) bool {
	if e.Status != 0 && e.Status != s.status {
		return false
	}
	return e.service.allows(s.service) && e.operation.allows(s.operation) && e.code.allows(s.code)
}

func (e *entry) fitsWording(s *subject) bool {
	if !e.and.allows(s.folded) {
		return false
	}
	takesAnyWording := e.says == nil && e.mentions == nil
	found := takesAnyWording || e.says.finds(s.folded) || e.mentions.finds(s.spaced)
	return found && !e.unless.finds(s.folded)
}

func (e *entry) verdict() Verdict {
	v := e.Verdict
	v.Alternatives = slices.Clone(v.Alternatives)
	return v
}

// A pattern is a list of wordings, and nil if the list is empty. It is compiled on first use, since
// most errors fit an early entry.
type pattern func() *regexp.Regexp

// finds reports whether text has one of the wordings.
func (p pattern) finds(text string) bool { return p != nil && p().MatchString(text) }

// allows is like finds, but an empty list allows everything.
func (p pattern) allows(text string) bool { return p == nil || p().MatchString(text) }

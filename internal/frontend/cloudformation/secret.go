package cloudformation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation/template"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// spellingsOfFalse are those of YAML 1.1, and 0.
var spellingsOfFalse = []string{"false", "no", "n", "off", "0"}

// isNoEcho takes any value for true that is not plainly false.
func isNoEcho(declaration *template.Node) bool {
	flag := declaration.Get("NoEcho")
	return flag != nil && !slices.Contains(spellingsOfFalse, strings.ToLower(flag.String()))
}

// deciding returns the scope for a condition or a key of Mappings. Those only choose among other values, and so may see secrets.
func (s scope) deciding() scope {
	s.seesSecrets = true
	return s
}

// guardSecret returns the value of a parameter as the scope may see it. A NoEcho value is a hole, so that nothing can print it.
func (s scope) guardSecret(name string, declaration *template.Node, text string) string {
	if s.seesSecrets {
		return s.root.reveal(text)
	}
	holdsNothing := text == "" || partial.Opaque(text)
	if !isNoEcho(declaration) || holdsNothing {
		return text
	}
	hole := s.root.unknown(partial.Anything, name, s.path)
	if hole != partial.Anonymous {
		s.root.secrets[hole] = s.root.reveal(text)
	}
	return hole
}

// reveal puts back the secrets that an outer stack has passed as holes.
func (r *Root) reveal(text string) string {
	var revealed strings.Builder
	for _, c := range text {
		if secret, ok := r.secrets[string(c)]; ok {
			revealed.WriteString(secret)
		} else {
			revealed.WriteRune(c)
		}
	}
	return revealed.String()
}

// markSecrets keeps the NoEcho values that are written in the template, or where it is called, out of quoted lines.
func (s *stack) markSecrets() {
	for _, parameter := range s.template.Get("Parameters").Entries() {
		if !isNoEcho(parameter.Value) {
			continue
		}
		if fallback := parameter.Value.Get("Default"); fallback.String() != "" {
			fallback.At.MarkSecret()
		}
		if written, ok := s.whereGiven(parameter.Key); ok {
			written.MarkSecret()
		}
	}
}

// whereGiven finds the text that the resource which creates the stack gives a parameter.
func (s *stack) whereGiven(name string) (source.Range, bool) {
	given := s.given(name)
	isCalled := s.start != nil && s.start.Creator != nil
	if given.Text == "" || !isCalled {
		return source.Range{}, false
	}
	if written, ok := given.At.Find(given.Text); ok {
		return written, true
	}
	// The members of a Terraform map have no positions.
	return s.start.Creator.Extent.Find(strconv.Quote(given.Text))
}

package source

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
)

// hidden is printed in place of a secret.
const hidden = "***"

// secrets are the parts of a file that must not be quoted. Roots that share the file mark them at the same time.
type secrets struct {
	mutex sync.Mutex
	// parts are in order, and none runs over the end of a line.
	parts []Range
}

// MarkSecret keeps the text of the range out of the lines and patches that reports show.
func (r Range) MarkSecret() {
	start := r.Start
	for line := range bytes.Lines(r.Bytes()) {
		if text := bytes.TrimRight(line, " \t\r\n"); len(text) > 0 {
			r.File.secrets.add(r.File.Range(start, start+len(text)))
		}
		start += len(line)
	}
}

func (s *secrets) add(part Range) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i, isKnown := slices.BinarySearchFunc(s.parts, part, func(a, b Range) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	if !isKnown {
		s.parts = slices.Insert(s.parts, i, part)
	}
}

func (s *secrets) all() []Range {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.parts)
}

// Quote returns the text from start up to end, with its secrets hidden.
func (f *File) Quote(start, end int) string {
	var quoted strings.Builder
	for _, part := range f.secrets.all() {
		if part.End <= start || part.Start >= end {
			continue
		}
		quoted.Write(f.Range(start, part.Start).Bytes())
		quoted.WriteString(hidden)
		start = part.End
	}
	quoted.Write(f.Range(start, end).Bytes())
	return quoted.String()
}

// HideSecrets returns a patch of the file without the secrets of the lines that it repeats.
func (f *File) HideSecrets(patch string) string {
	var replacements []string
	for _, part := range f.secrets.all() {
		if strings.Contains(patch, f.Line(part.Line())) {
			replacements = append(replacements, string(part.Bytes()), hidden)
		}
	}
	return strings.NewReplacer(replacements...).Replace(patch)
}

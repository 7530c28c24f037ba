package tree

import (
	"bytes"

	"github.com/rolecall/rolecall/internal/source"
)

// SecondDocument returns where content starts that follows a YAML file's first document, which is all that ParseYAML
// reads. YAML allows its markers at the start of a line nowhere else, not even inside a string.
func SecondDocument(file *source.File) (source.Range, bool) {
	var hasBegun, hasEnded bool
	offset := 0
	text := bytes.ReplaceAll(file.Text, []byte("\r"), []byte("\n")) // YAML ends a line at either.
	for line := range bytes.Lines(text) {
		start := offset
		offset += len(line)
		content := line
		if isMarker(line, "---") || isMarker(line, "...") {
			hasEnded = hasBegun
			hasBegun = true
			content = line[len("---"):]
		}
		content = bytes.TrimSpace(content)
		// A line that starts with % is a directive.
		if len(content) == 0 || content[0] == '#' || line[0] == '%' {
			continue
		}
		if hasEnded {
			return file.Range(start, start), true
		}
		hasBegun = true
	}
	return source.Range{}, false
}

func isMarker(line []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(marker))
	return ok && (len(rest) == 0 || bytes.ContainsAny(rest[:1], " \t\n"))
}

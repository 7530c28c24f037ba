package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/source"
)

const whiteSpace = " \t\r\n"

func isJSON(file *source.File) bool { return strings.HasSuffix(file.Path, ".json") }

// insert gives text the file's own line ends.
func insert(file *source.File, at int, text string) source.Edit {
	return replace(file.Range(at, at), text)
}

func replace(at source.Range, text string) source.Edit {
	return source.Edit{Range: at, Text: strings.ReplaceAll(text, "\n", at.File.LineEnd())}
}

func lineStart(file *source.File, at int) int { return file.Range(at, at).WholeLine().Start }

// lineEnd returns the offset of the line end that follows at, or of the end of the file.
func lineEnd(file *source.File, at int) int { return max(at, file.Range(at, at).WholeLine().End) }

// textEnd returns the end of a file's last line that is not empty.
func textEnd(file *source.File) int { return len(bytes.TrimRight(file.Text, "\r\n")) }

func indentAt(file *source.File, at int) string {
	line := file.Text[lineStart(file, at):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func startsLine(file *source.File, at int) bool {
	return lineStart(file, at)+len(indentAt(file, at)) == at
}

// textBefore returns where the last thing before at ends, and textAfter where the next starts.
func textBefore(file *source.File, at int) int {
	return len(bytes.TrimRight(file.Text[:at], whiteSpace))
}

func textAfter(file *source.File, at int) int {
	return len(file.Text) - len(bytes.TrimLeft(file.Text[at:], whiteSpace))
}

// blockAfter adds a top-level block at the end of a line, or to an empty file.
func blockAfter(at source.Range, lines []string) source.Edit {
	if len(at.File.Text) == 0 {
		return replace(at, strings.Join(lines, "\n")+"\n\n")
	}
	return replace(at, "\n\n"+strings.Join(lines, "\n"))
}

// braces narrows the text that follows a block's labels to its body, braces included. The parser's own
// range leaves them out for a block on one line.
func braces(rest source.Range) source.Range {
	open, _ := rest.Find("{")
	return rest.File.Range(open.Start, rest.End)
}

// appendToBody adds lines at the end of a block's body, braces included. A block on one line is opened up.
func appendToBody(body source.Range, apart bool, lines func(indent string) []string) []source.Edit {
	file := body.File
	inside := body.Start + 1
	closer := body.End - 1
	outer := indentAt(file, body.Start)
	first := textAfter(file, inside)
	last := textBefore(file, closer)
	indent := outer + "  "
	if first < closer && startsLine(file, first) && len(indentAt(file, first)) > len(outer) {
		indent = indentAt(file, first)
	}
	text := strings.Join(lines(indent), "\n") + "\n"
	if first == closer {
		return []source.Edit{replace(file.Range(inside, closer), "\n"+text+outer)}
	}
	if apart && bytes.Count(file.Text[last:closer], []byte("\n")) < 2 {
		text = "\n" + text
	}
	if startsLine(file, closer) {
		return []source.Edit{insert(file, lineStart(file, closer), text)}
	}
	return []source.Edit{replace(file.Range(inside, first), "\n"+indent), replace(file.Range(last, closer), "\n"+text+outer)}
}

// appendToList adds items to a list in HCL or in YAML's flow style. A comment stays beside its item.
func appendToList(list, last source.Range, items []string) []source.Edit {
	file := list.File
	closer := list.End - 1
	if !startsLine(file, closer) {
		if last.File == nil {
			return []source.Edit{insert(file, list.Start+1, strings.Join(items, ", "))}
		}
		return []source.Edit{insert(file, last.End, ", "+strings.Join(items, ", "))}
	}
	var edits []source.Edit
	indent := indentAt(file, closer) + "  "
	ending := ","
	if last.File != nil {
		if startsLine(file, last.Start) {
			indent = indentAt(file, last.Start)
		}
		if !hasComma(file.Text[last.End:closer]) {
			edits = append(edits, insert(file, last.End, ","))
			ending = ""
		}
	}
	return append(edits, insert(file, lineStart(file, closer), indent+strings.Join(items, ",\n"+indent)+ending+"\n"))
}

func hasComma(text []byte) bool {
	tokens, _ := hclsyntax.LexExpression(text, "", hcl.InitialPos) // It holds nothing else but comments.
	return slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenComma })
}

// appendJSON adds members to an object, or items to an array, laid out like its first.
func appendJSON(container source.Range, items ...string) source.Edit {
	file := container.File
	first := textAfter(file, container.Start+1)
	last := textBefore(file, container.End-1)
	if first == container.End-1 {
		return insert(file, container.Start+1, strings.Join(items, ", "))
	}
	separator := ", "
	if startsLine(file, first) {
		separator = ",\n" + indentAt(file, first)
	}
	return insert(file, last, separator+strings.Join(items, separator))
}

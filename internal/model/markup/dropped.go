package markup

import (
	"bytes"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/tree"
)

// Dropped lists what parsing has lost of a tree: each key that a later one replaces, and each tag of a template
// language or mark of a merge conflict that YAML took for data.
func Dropped(n *tree.Node) []model.Unchecked {
	if n == nil {
		return nil
	}
	if isTag(n.At) {
		return []model.Unchecked{{Kind: model.Unrendered, At: n.At, Reason: "this value must be rendered first: check the result"}}
	}
	var dropped []model.Unchecked
	for _, replaced := range n.Replaced {
		dropped = append(dropped, model.RepeatedKey(replaced.Key, replaced.KeyAt))
	}
	for _, item := range n.Items {
		dropped = append(dropped, Dropped(item)...)
	}
	for _, member := range n.Members {
		if strings.Contains(member.Key, "<<<<<<<") {
			dropped = append(dropped, model.Unchecked{Kind: model.Duplicate, At: member.KeyAt, Reason: "it has a merge conflict: resolve it"})
		}
		dropped = append(dropped, Dropped(member.Value)...)
	}
	return dropped
}

// isTag reports whether a value is written as {{ name }} or <%= name %>, without quotes.
func isTag(at source.Range) bool {
	return bytes.HasPrefix(at.Bytes(), []byte("{{")) || bytes.HasPrefix(at.Bytes(), []byte("<%"))
}

// LaterDocuments lists what follows a YAML file's first document, if anything does.
func LaterDocuments(file *source.File) []model.Unchecked {
	at, ok := tree.SecondDocument(file)
	if !ok {
		return nil
	}
	const reason = "only the file's first YAML document was read: give each a file of its own"
	return []model.Unchecked{{Kind: model.Duplicate, At: at, Reason: reason}}
}

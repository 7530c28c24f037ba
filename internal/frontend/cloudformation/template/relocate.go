package template

import (
	"strings"

	"github.com/rolecall/rolecall/internal/source"
)

// Relocate returns a copy of a tree that was parsed from rendered text, with its positions moved to
// where each key and scalar first stands in the text that it was rendered from.
func Relocate(n *Node, within source.Range) *Node {
	if n == nil {
		return nil
	}
	moved := &Node{Kind: n.Kind, Text: n.Text, At: startOf(within)}
	if n.Kind == Scalar {
		moved.At = findNear(n.Text, within)
	}
	rest := within
	for _, replaced := range n.Replaced {
		moved.Replaced = append(moved.Replaced, Member{Key: replaced.Key, KeyAt: findNear(replaced.Key, within)})
	}
	for _, item := range n.Items {
		item = Relocate(item, rest)
		moved.Items = append(moved.Items, item)
		moved.At.End = max(moved.At.End, item.At.End)
		rest.Start = item.At.End
	}
	for i, member := range n.Members {
		member = relocateMember(member, rest)
		moved.Members = append(moved.Members, member)
		if i == 0 {
			moved.At.Start = member.KeyAt.Start
		}
		moved.At.End = max(moved.At.End, member.Extent().End)
		// Rendering keeps the order of keys, unless it sorts them as jsonencode does.
		if !isJSON(n.At.File.Text) {
			rest.Start = member.Extent().End
		}
	}
	return moved
}

func relocateMember(member Member, within source.Range) Member {
	if strings.HasPrefix(member.Key, "Fn::") || member.Key == "Ref" {
		member.KeyAt = startOf(within) // It may be in short form.
	} else {
		member.KeyAt = findNear(member.Key, within)
	}
	within.Start = member.KeyAt.End
	member.Value = Relocate(member.Value, within)
	return member
}

// findNear returns where text first stands in a range, or else the start of the range.
func findNear(text string, within source.Range) source.Range {
	// Far enough for any key of a template, and short enough that keys which are computed cost little.
	const reach = 64 << 10
	within.End = min(within.End, within.Start+reach)
	if found, ok := within.Find(text); ok {
		return found
	}
	return startOf(within)
}

func startOf(r source.Range) source.Range {
	r.End = r.Start
	return r
}

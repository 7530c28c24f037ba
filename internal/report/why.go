package report

import (
	"fmt"
	"io"

	"github.com/rolecall/rolecall/internal/graph"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/text/term"
)

var linkWordings = map[graph.Link]string{
	graph.Reference: "refers to", graph.DependsOn: "depends on", graph.Inside: "is inside",
	graph.Contains: "is done only after", graph.Provider: "is deployed by",
}

type whyText struct{ *textPage }

// WhyText writes the answer of `why` for a person.
func WhyText(w io.Writer, answer graph.Answer) error {
	t := whyText{newTextPage(w)}
	later := t.palette.Bold(term.Safe(answer.Later.Address))
	earlier := t.palette.Bold(term.Safe(answer.Earlier.Address))
	switch {
	case answer.Chain != nil:
		fmt.Fprintf(t, "%s %s %s.\n", later, t.palette.Green("waits for"), earlier)
		t.hops(answer.Chain)
	case answer.Unread != nil:
		fmt.Fprintf(t, "%s %s %s. Whether it comes first turns on %s, which was not read.\n",
			later, t.palette.Red("does not wait for"), earlier, term.Safe(answer.Unread.Address))
		t.hops(answer.Reverse)
	case answer.Reverse != nil:
		fmt.Fprintf(t, "%s %s %s. It comes first, so to wait would be a cycle.\n", later, t.palette.Red("does not wait for"), earlier)
		t.hops(answer.Reverse)
	default:
		fmt.Fprintf(t, "%s %s %s. Either may come first.\n", later, t.palette.Red("does not wait for"), earlier)
		t.blocks("It waits for only a part of it:", answer.Part)
		t.blocks("Both wait for:", answer.Shared)
		if len(answer.Part)+len(answer.Shared) == 0 {
			t.WriteString("\nThere is no resource that both wait for.\n")
		}
	}
	return t.writeTo(w)
}

func (t whyText) hops(chain []graph.Hop) {
	fmt.Fprintf(t, "\n%s\n", term.Safe(chain[0].From.Address))
	for _, hop := range chain {
		fmt.Fprintf(t, "  %s %s %s", t.place(hop.At), linkWordings[hop.Link], term.Safe(hop.To.Address))
		if hop.Sleeps >= deploy.Forever {
			t.WriteString(", which sleeps for a time that is not known")
		} else if hop.Sleeps > 0 {
			t.WriteString(", which sleeps for " + hop.Sleeps.String())
		}
		t.WriteString("\n")
		t.sourceLine(hop.At)
	}
}

func (t whyText) blocks(heading string, blocks []*deploy.Block) {
	if len(blocks) > 0 {
		t.WriteString("\n" + heading + "\n")
	}
	for _, block := range blocks {
		fmt.Fprintf(t, "  %s %s\n", t.place(block.At), term.Safe(block.Address))
	}
}

type whyJSON struct {
	Schema  int         `json:"schema"`
	From    placeJSON   `json:"from"`
	To      placeJSON   `json:"to"`
	Ordered bool        `json:"ordered"`
	Chain   []hopJSON   `json:"chain"`
	Reverse []hopJSON   `json:"reverse"`
	Shared  []placeJSON `json:"shared"`
	Part    []placeJSON `json:"part"`
}

type hopJSON struct {
	From string `json:"from"`
	placeJSON
	Link graph.Link `json:"link"`
}

func blockJSON(block *deploy.Block) placeJSON { return placeOf(block.Address, block.At) }

// WhyJSON writes the answer of `why` for a program.
func WhyJSON(w io.Writer, answer graph.Answer) error {
	hop := func(h graph.Hop) hopJSON { return hopJSON{h.From.Address, placeOf(h.To.Address, h.At), h.Link} }
	return WriteJSON(w, whyJSON{
		Schema: schemaVersion, From: blockJSON(answer.Later), To: blockJSON(answer.Earlier), Ordered: answer.Chain != nil,
		Chain: listOf(answer.Chain, hop), Reverse: listOf(answer.Reverse, hop),
		Shared: listOf(answer.Shared, blockJSON), Part: listOf(answer.Part, blockJSON),
	})
}

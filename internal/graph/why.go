package graph

import (
	"slices"
	"time"

	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

// A Link is how one block comes to wait for the next.
type Link string

// The links.
const (
	Reference Link = "reference"
	DependsOn Link = "depends_on"
	// Inside is a block waiting for what its module or stack waits for, and Contains the end of one for its blocks.
	Inside   Link = "inside"
	Contains Link = "contains"
	Provider Link = "provider"
)

// A Hop is one edge of a chain.
type Hop struct {
	From, To *deploy.Block
	Link     Link
	// At is the reference, or where there is none, the block that is waited for.
	At source.Range
	// Sleeps is how long To waits on purpose. It is deploy.Forever if that is unknown.
	Sleeps time.Duration
}

// An Answer says whether Later waits for Earlier.
type Answer struct {
	Later, Earlier *deploy.Block
	// Chain is empty if it does not. Reverse is then the chain by which Earlier waits for Later, if there is one.
	Chain, Reverse []Hop
	// Unread is the module that was not read, if Reverse is only assumed to pass through it.
	Unread *deploy.Block
	// Shared are the last resources that both wait for, when neither waits for the other.
	Shared []*deploy.Block
	// Part are the last resources of Earlier, a module, that Later does wait for.
	Part []*deploy.Block
}

// Why finds a shortest chain by which later waits for earlier.
func Why(later, earlier *deploy.Block) Answer {
	answer := Answer{Later: later, Earlier: earlier, Chain: hops(later, earlier)}
	if answer.Chain != nil {
		return answer
	}
	answer.Reverse = hops(earlier, later)
	if answer.Reverse != nil {
		answer.Unread = earlier.UnreadBetween(later)
		return answer
	}
	theirs := map[*deploy.Block]bool{}
	for _, block := range resourcesBefore(earlier) {
		theirs[block] = true
	}
	for _, block := range resourcesBefore(later) {
		if isPartOf(block, earlier) {
			answer.Part = append(answer.Part, block)
		} else if theirs[block] {
			answer.Shared = append(answer.Shared, block)
		}
	}
	answer.Part = latest(answer.Part)
	answer.Shared = latest(answer.Shared)
	return answer
}

func hops(from, to *deploy.Block) []Hop {
	var chain []Hop
	for _, edge := range from.Chain(to) {
		hop := Hop{From: from, To: edge.To, Link: linkOf(edge), At: edge.At.Or(edge.To.At)}
		if edge.To.Kind == deploy.Managed && edge.To != to {
			for _, instance := range edge.To.Instances() {
				hop.Sleeps = max(hop.Sleeps, instance.Body.Wait())
			}
		}
		// The end of an unread module leads to its own start, which is no news.
		if edge.To.Address != from.Address {
			chain = append(chain, hop)
		}
		from = edge.To
	}
	return chain
}

func linkOf(edge deploy.Edge) Link {
	switch {
	case edge.Explicit:
		return DependsOn
	case edge.At.File != nil:
		return Reference
	case edge.To.Kind == deploy.Provider:
		return Provider
	case edge.To.Kind == deploy.ModuleStart:
		return Inside
	}
	return Contains
}

// resourcesBefore returns all that a block waits for but locals, variables and the like, nearest first.
func resourcesBefore(block *deploy.Block) []*deploy.Block {
	queue := []*deploy.Block{block}
	seen := map[*deploy.Block]bool{block: true}
	for i := 0; i < len(queue); i++ {
		for _, edge := range queue[i].Edges() {
			if !seen[edge.To] {
				seen[edge.To] = true
				queue = append(queue, edge.To)
			}
		}
	}
	return slices.DeleteFunc(queue[1:], func(b *deploy.Block) bool {
		isResource := b.Kind == deploy.Managed || b.Kind == deploy.Data
		isUnreadModule := b.Kind == deploy.ModuleEnd && b.Unread
		return !isResource && !isUnreadModule
	})
}

func isPartOf(block, module *deploy.Block) bool {
	for call := block.Module; call != nil; call = call.Module {
		if call.Address == module.Address {
			return true
		}
	}
	return false
}

// latest leaves out the blocks that another of them waits for.
func latest(blocks []*deploy.Block) []*deploy.Block {
	earlier := map[*deploy.Block]bool{}
	for _, block := range blocks {
		if !earlier[block] {
			for _, before := range resourcesBefore(block) {
				earlier[before] = true
			}
		}
	}
	return slices.DeleteFunc(blocks, func(block *deploy.Block) bool { return earlier[block] })
}

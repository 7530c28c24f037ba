package deploy

import (
	"slices"
	"time"
)

// Depth is the length of the longest chain that the block waits for, counting itself. A block can wait
// only for shallower ones, which cuts most searches short.
func (b *Block) Depth() int {
	if b.depth == 0 {
		b.depth = 1 // Ends the descent in a cycle, which no tool would deploy.
		deepest := 0
		for _, edge := range b.Edges() {
			deepest = max(deepest, edge.To.Depth())
		}
		b.depth = deepest + 1
	}
	return b.depth
}

// WaitsFor reports whether other is finished before b starts.
func (b *Block) WaitsFor(other *Block) bool { return b.Chain(other) != nil }

// MayWaitFor reports whether an order that is lost could make b wait for other.
func (b *Block) MayWaitFor(other *Block) bool {
	seen := map[*Block]bool{other: true}
	for pending := []*Block{b}; len(pending) > 0; pending = pending[1:] {
		if block := pending[0]; !seen[block] {
			seen[block] = true
			if block.OrderLost && !other.WaitsFor(block) {
				return true
			}
			for _, edge := range block.Edges() {
				pending = append(pending, edge.To)
			}
		}
	}
	return false
}

// Chain returns a shortest run of edges by which b waits for other, or nil.
func (b *Block) Chain(other *Block) []Edge {
	return b.chainAvoiding(other, func(*Block) bool { return false })
}

func (b *Block) chainAvoiding(other *Block, isAvoided func(*Block) bool) []Edge {
	type step struct {
		edge     Edge
		previous int
	}
	floor := other.Depth()
	steps := []step{{edge: Edge{To: b}}}
	seen := map[*Block]bool{b: true}
	for i := 0; i < len(steps); i++ {
		for _, edge := range steps[i].edge.To.Edges() {
			if edge.To == other {
				chain := []Edge{edge}
				for ; i > 0; i = steps[i].previous {
					chain = append(chain, steps[i].edge)
				}
				slices.Reverse(chain)
				return chain
			}
			if !seen[edge.To] && edge.To.Depth() > floor && !isAvoided(edge.To) {
				seen[edge.To] = true
				steps = append(steps, step{edge, i})
			}
		}
	}
	return nil
}

// A Gap is the least time between the end of one block and the start of another.
type Gap struct {
	Length time.Duration
	// Longest is the block that adds most to it, or nil.
	Longest *Block
}

// GapAfter adds up what the blocks between earlier and b take, along the slowest chain. It stops
// looking once it has found enough.
func (b *Block) GapAfter(earlier *Block, takes func(*Block) time.Duration, enough time.Duration) Gap {
	const unreached = -1
	gaps := map[*Block]Gap{earlier: {}}
	var before func(*Block) Gap
	before = func(block *Block) Gap {
		if gap, ok := gaps[block]; ok {
			return gap
		}
		best := Gap{Length: unreached}
		gaps[block] = best
		for _, edge := range block.Edges() {
			if best.Length >= enough {
				break
			}
			if edge.To != earlier && edge.To.Depth() <= earlier.Depth() {
				continue
			}
			gap := before(edge.To)
			if gap.Length == unreached {
				continue
			}
			if own := takes(edge.To); own > 0 {
				if own >= gap.Length {
					gap.Longest = edge.To
				}
				gap.Length += own
			}
			if gap.Length > best.Length {
				best = gap
			}
		}
		gaps[block] = best
		return best
	}
	gap := before(b)
	gap.Length = max(gap.Length, 0)
	return gap
}

// Sources returns the resources, data sources and unread modules whose values reach b directly, or
// through locals, variables and outputs alone.
func (b *Block) Sources() []*Block {
	var sources []*Block
	seen := map[*Block]bool{}
	var visit func(*Block)
	visit = func(block *Block) {
		for _, edge := range block.Edges() {
			to := edge.To
			carriesValue := !edge.Explicit && (edge.At.File != nil || to.Kind == Output)
			if !carriesValue || seen[to] {
				continue
			}
			seen[to] = true
			if to.Kind == Managed || to.Kind == Data || to.Unread {
				sources = append(sources, to)
			} else {
				visit(to)
			}
		}
	}
	visit(b)
	return sources
}

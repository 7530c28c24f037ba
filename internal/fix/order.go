package fix

import (
	"slices"

	"github.com/rolecall/rolecall/internal/engine"
	"github.com/rolecall/rolecall/internal/model/deploy"
)

func (p *planner) siteOf(block *deploy.Block) site {
	written := writtenAt(block)
	if block.Kind == deploy.Variable {
		return site{p.bounds.resolve(engine.ScopeOf(written)), keyOf(written) + " " + keyOf(block)}
	}
	return site{p.bounds.resolve(engine.ScopeOf(written)), keyOf(written)}
}

// edges returns what a block waits for once the steps so far are taken.
func (p *planner) edges(r *root, block *deploy.Block) []deploy.Edge {
	edges := slices.Clip(block.Edges())
	if block.Kind == deploy.ModuleEnd {
		return edges
	}
	for _, s := range p.bySite[p.siteOf(block)] {
		for _, key := range s.after {
			if to := r.lookup(writtenAt(block).Module, key); to != nil {
				edges = append(edges, deploy.Edge{To: to, Explicit: true})
			}
		}
	}
	return edges
}

// chain returns a shortest run of edges by which a will wait for b, or nil.
func (p *planner) chain(r *root, a, b *deploy.Block) []deploy.Edge {
	type hop struct {
		edge     deploy.Edge
		previous int
	}
	hops := []hop{{edge: deploy.Edge{To: a}}}
	seen := map[*deploy.Block]bool{}
	for i := 0; i < len(hops); i++ {
		for _, edge := range p.edges(r, hops[i].edge.To) {
			if edge.To == b {
				chain := []deploy.Edge{edge}
				for ; i > 0; i = hops[i].previous {
					chain = append(chain, hops[i].edge)
				}
				slices.Reverse(chain)
				return chain
			}
			if !seen[edge.To] {
				seen[edge.To] = true
				hops = append(hops, hop{edge, i})
			}
		}
	}
	return nil
}

// take adds a step to the plan, unless it would close a cycle in any call of its module that is in sight.
func (p *planner) take(own *root, s *step) *refusal {
	at := p.siteOf(s.holder)
	if refused := p.cycle(own, s.holder, s.after); refused != nil {
		return refused
	}
	p.steps = append(p.steps, s)
	p.bySite[at] = append(p.bySite[at], s)
	for _, r := range p.callers.of(at.scope) {
		for _, block := range r.Deployment.Blocks {
			// The name is quick to compare. The start of a stack has another than the resource that creates it.
			mayBeHolder := block.Kind != deploy.ModuleEnd && (block.Name == s.holder.Name || block.Creator != nil)
			if !mayBeHolder || p.siteOf(block) != at {
				continue
			}
			if refused := p.cycle(r, block, s.after); refused != nil {
				p.undo(len(p.steps) - 1)
				if r.Path != own.Path {
					refused.elsewhere = r.Path
				}
				return refused
			}
		}
	}
	return nil
}

func (p *planner) cycle(r *root, holder *deploy.Block, after []string) *refusal {
	for _, key := range after {
		if earlier := r.lookup(writtenAt(holder).Module, key); earlier != nil {
			if chain := p.chain(r, earlier, holder); chain != nil {
				return &refusal{from: earlier, cycle: chain}
			}
		}
	}
	return nil
}

// undo drops all steps but the first few.
func (p *planner) undo(keep int) {
	for _, s := range slices.Backward(p.steps[keep:]) {
		at := p.siteOf(s.holder)
		p.bySite[at] = p.bySite[at][:len(p.bySite[at])-1]
	}
	p.steps = p.steps[:keep]
}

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

// stepsAt returns the different steps that are taken at a site.
func (p *planner) stepsAt(at site) []*step {
	var steps []*step
	for _, i := range p.bySite[at] {
		steps = append(steps, p.steps[i])
	}
	return steps
}

// holdersAt returns a root's blocks whose order is written at a site: one for each call of its module.
func (p *planner) holdersAt(r *root, at site) []*deploy.Block {
	if r.bySite == nil {
		r.bySite = map[site][]*deploy.Block{}
		for _, block := range r.Deployment.Blocks {
			if block.Kind != deploy.ModuleEnd {
				own := p.siteOf(block)
				r.bySite[own] = append(r.bySite[own], block)
			}
		}
	}
	return r.bySite[at]
}

// edges returns what a block waits for once the steps so far are taken.
func (p *planner) edges(r *root, block *deploy.Block) []deploy.Edge {
	edges := slices.Clip(block.Edges())
	if block.Kind == deploy.ModuleEnd {
		return edges
	}
	for _, s := range p.stepsAt(p.siteOf(block)) {
		for _, to := range r.siblings(block, s.after) {
			edges = append(edges, deploy.Edge{To: to, Explicit: true})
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
	floor := r.leastDepthToReach(b)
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
			if !seen[edge.To] && edge.To.Depth() >= floor {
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
	// Each call of a module asks for the same step, which is tried against the others only once.
	isRepeat := slices.ContainsFunc(p.stepsAt(at), s.ordersLike)
	p.steps = append(p.steps, s)
	if s.sleep != nil {
		p.planned.use(s.sleep)
	}
	if isRepeat {
		return nil
	}
	last := len(p.steps) - 1
	p.bySite[at] = append(p.bySite[at], last)
	for _, r := range p.callers.of(at.scope) {
		if refused := p.cycleInAnyCall(r, at, s.after); refused != nil {
			p.undo(last)
			if r.Path != own.Path {
				refused.elsewhere = r.Path
			}
			return refused
		}
	}
	return nil
}

// ordersLike reports whether two steps at one site make the same order in the same way.
func (s *step) ordersLike(other *step) bool {
	return slices.Equal(s.after, other.after) && slices.Equal(s.names, other.names)
}

// cycleInAnyCall tells a root of a new order at a site, and looks for a cycle in each call that has that site.
func (p *planner) cycleInAnyCall(r *root, at site, after []string) *refusal {
	holders := p.holdersAt(r, at)
	for _, holder := range holders {
		for _, earlier := range r.siblings(holder, after) {
			r.noteOrder(holder, earlier)
		}
	}
	for _, holder := range holders {
		if refused := p.cycle(r, holder, after); refused != nil {
			return refused
		}
	}
	return nil
}

func (p *planner) cycle(r *root, holder *deploy.Block, after []string) *refusal {
	for _, earlier := range r.siblings(holder, after) {
		if chain := p.chain(r, earlier, holder); chain != nil {
			return cycleRefusal(earlier, chain)
		}
	}
	return nil
}

// undo drops all steps but the first few.
func (p *planner) undo(keep int) {
	for i := len(p.steps) - 1; i >= keep; i-- {
		s := p.steps[i]
		if at := p.siteOf(s.holder); slices.Contains(p.bySite[at], i) {
			dropLast(p.bySite, at)
		}
		if s.sleep != nil {
			p.planned.release(s.sleep)
		}
	}
	p.steps = p.steps[:keep]
}

func dropLast[K comparable, V any](lists map[K][]V, key K) {
	lists[key] = lists[key][:len(lists[key])-1]
}

package fix

import (
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/seq"
)

// relations lead from a block to those that are inside it or wait for it, which the deployment's edges do not.
type relations struct {
	// position is a block's place among the deployment's.
	position map[*deploy.Block]int
	// inCall has the blocks of each module call, at any depth.
	inCall map[*deploy.Block][]*deploy.Block
	// policies has each role's inline policies and attachments.
	policies map[*deploy.Block][]*deploy.Block
	// waiters has the blocks that wait directly for each, if they are sleeps or a sleep waits for them.
	waiters map[*deploy.Block][]*deploy.Block
}

func (r *root) related() *relations {
	if r.relations == nil {
		r.relations = newRelations(r.Deployment.Blocks)
	}
	return r.relations
}

func newRelations(blocks []*deploy.Block) *relations {
	r := &relations{
		position: map[*deploy.Block]int{},
		inCall:   map[*deploy.Block][]*deploy.Block{},
		policies: map[*deploy.Block][]*deploy.Block{},
		waiters:  map[*deploy.Block][]*deploy.Block{},
	}
	for i, block := range blocks {
		r.position[block] = i
		for call := block.Module; call != nil; call = call.Module {
			r.inCall[call] = append(r.inCall[call], block)
		}
		if block.Kind == deploy.Managed && strings.HasPrefix(block.Type, roleType+"_policy") {
			for _, role := range sourcesOfType([]*deploy.Block{block}, roleType) {
				r.policies[role] = append(r.policies[role], block)
			}
		}
	}
	for _, block := range reachable(seq.Filter(blocks, isSleep), awaitedBy) {
		for _, awaited := range awaitedBy(block) {
			r.waiters[awaited] = append(r.waiters[awaited], block)
		}
	}
	return r
}

func isSleep(block *deploy.Block) bool {
	return block.Kind == deploy.Managed && block.Type == sleepType
}

func awaitedBy(block *deploy.Block) []*deploy.Block {
	var awaited []*deploy.Block
	for _, edge := range block.Edges() {
		awaited = append(awaited, edge.To)
	}
	return awaited
}

// reachable returns some blocks and all that next leads to from them, each once.
func reachable(from []*deploy.Block, next func(*deploy.Block) []*deploy.Block) []*deploy.Block {
	var found []*deploy.Block
	seen := map[*deploy.Block]bool{}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		if block := pending[0]; !seen[block] {
			seen[block] = true
			found = append(found, block)
			pending = append(pending, next(block)...)
		}
	}
	return found
}

// inOrder sorts blocks as the deployment has them, and drops repeats.
func (r *relations) inOrder(blocks []*deploy.Block) []*deploy.Block {
	slices.SortFunc(blocks, func(a, b *deploy.Block) int { return r.position[a] - r.position[b] })
	return slices.Compact(blocks)
}

// policiesOf returns the inline policies and attachments of some roles.
func (r *relations) policiesOf(roles []*deploy.Block) []*deploy.Block {
	var policies []*deploy.Block
	for _, role := range roles {
		policies = append(policies, r.policies[role]...)
	}
	return r.inOrder(policies)
}

// sleepsAfter returns the sleeps that wait for all of the grants, of which there is at least one.
func (r *relations) sleepsAfter(grants []*deploy.Block) []*deploy.Block {
	later := reachable(r.waiters[grants[0]], func(block *deploy.Block) []*deploy.Block { return r.waiters[block] })
	return r.inOrder(seq.Filter(later, func(block *deploy.Block) bool {
		missesOne := func(grant *deploy.Block) bool { return !block.WaitsFor(grant) }
		return isSleep(block) && !slices.ContainsFunc(grants[1:], missesOne)
	}))
}

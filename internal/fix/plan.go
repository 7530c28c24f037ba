package fix

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/engine"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/source"
)

// A step makes one block wait for others of its module.
type step struct {
	holder *deploy.Block
	// after has the keys of all that holder then waits for.
	after []string
	// names join holder's depends_on. If there are none, rewrite makes the order.
	names   []string
	rewrite source.Edit
	// sleep is a new wait that names or rewrite refers to.
	sleep *sleep
	// defers counts the data sources that Terraform may then read only during the apply.
	defers int
}

// A planner chooses the steps for all findings together, since two that are harmless apart can make a cycle.
type planner struct {
	*Fixer
	bounds  *bounds
	steps   []*step
	bySite  map[site][]*step
	callers *callers
	// outcomes has one for each finding.
	outcomes []outcome
}

type outcome struct {
	steps    []*step
	attempts []attempt
	refusal  *refusal
}

// An attempt is the repair of one finding in one root. It is the same in a later check if it did not help.
type attempt struct {
	root              rootKey
	user, rule, after string
}

// A job is all that one block lacks for one finding, in one root. It is done whole or not at all.
type job struct {
	attempt
	finding int
	// afterSleep are the grants that must also have had time to propagate, and directlyAfter the others.
	afterSleep, directlyAfter []string
}

func jobsOf(findings []model.Finding) []*job {
	var jobs []*job
	for i, finding := range findings {
		first := len(jobs)
		for _, repair := range finding.Repairs {
			key := attempt{root: rootKey{repair.Root, repair.Environment}, user: repair.User, rule: finding.Rule}
			n := slices.IndexFunc(jobs[first:], func(j *job) bool { return j.attempt == key })
			if n < 0 {
				n = len(jobs) - first
				jobs = append(jobs, &job{attempt: key, finding: i})
			}
			j := jobs[first+n]
			if repair.Wait {
				j.afterSleep = append(j.afterSleep, repair.After...)
			} else {
				j.directlyAfter = append(j.directlyAfter, repair.After...)
			}
		}
	}
	for _, j := range jobs {
		j.after = strings.Join(slices.Sorted(slices.Values(slices.Concat(j.afterSleep, j.directlyAfter))), " ")
	}
	// The wait after most grants comes first, so that it can serve those who need only some of them.
	slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(len(b.afterSleep), len(a.afterSleep)) })
	return jobs
}

func (f *Fixer) plan(ctx context.Context, findings []model.Finding) *planner {
	p := &planner{Fixer: f, bounds: newBounds(f), bySite: map[site][]*step{}, outcomes: make([]outcome, len(findings))}
	p.callers = &callers{
		roots:  f.roots,
		bounds: p.bounds,
		reload: func(root engine.Root) (*deploy.Deployment, error) { return f.engine.Reload(ctx, root) },
	}
	for _, j := range jobsOf(findings) {
		if ctx.Err() != nil {
			break
		}
		r := f.roots[j.root]
		if r == nil || r.Deployment == nil || f.futile[j.attempt] {
			continue
		}
		o := &p.outcomes[j.finding]
		before := len(p.steps)
		if refused := p.do(r, j); refused != nil {
			p.undo(before)
			o.refusal = cmp.Or(o.refusal, refused)
		} else if len(p.steps) > before {
			o.steps = append(o.steps, p.steps[before:]...)
			o.attempts = append(o.attempts, j.attempt)
		}
	}
	return p
}

// do adds the steps of a job, or says why it cannot. With neither steps nor a refusal, the job is left alone.
func (p *planner) do(r *root, j *job) *refusal {
	user := r.Deployment.Block(j.user)
	// Of a module that was not read, it is unknown which part has the need.
	if user == nil || user.Kind == deploy.ModuleEnd {
		return nil
	}
	afterSleep := r.blocks(j.afterSleep)
	directlyAfter := r.blocks(j.directlyAfter)
	grants := slices.Concat(afterSleep, directlyAfter)
	for _, grant := range grants {
		if refused := p.backwards(r, user, grant); refused != nil {
			return refused
		}
	}
	// A reference gives an order, but no time to propagate, so it spares no sleep.
	directlyAfter = without(directlyAfter, p.rewriteNames(r, user, grants))

	// Waiting for a role's policy is waiting for the role.
	afterSleep = append(afterSleep, r.alongside(user, afterSleep)...)
	afterSleep = withoutEarlier(afterSleep, afterSleep)
	directlyAfter = without(directlyAfter, afterSleep)
	directlyAfter = withoutEarlier(directlyAfter, slices.Concat(afterSleep, directlyAfter))

	for _, group := range byModule(afterSleep) {
		if refused := p.order(r, user, group, true); refused != nil {
			return refused
		}
	}
	for _, group := range byModule(directlyAfter) {
		if refused := p.order(r, user, group, false); refused != nil {
			return refused
		}
	}
	return nil
}

// rewriteNames turns the strings by which user names its grants into references. It returns the grants that it did so for.
func (p *planner) rewriteNames(r *root, user *deploy.Block, grants []*deploy.Block) []*deploy.Block {
	var referred []*deploy.Block
	for _, grant := range grants {
		s := reference(user, grant)
		if s == nil || !p.bounds.allows(user, s.rewrite.File) {
			continue
		}
		if refused := p.take(r, s); refused == nil {
			referred = append(referred, grant)
		}
	}
	return referred
}

func without(blocks, others []*deploy.Block) []*deploy.Block {
	return seq.Filter(blocks, func(block *deploy.Block) bool { return !slices.Contains(others, block) })
}

// backwards refuses a grant that waits for its own user.
func (p *planner) backwards(r *root, user, grant *deploy.Block) *refusal {
	if chain := grant.Chain(user); chain != nil {
		return &refusal{from: grant, cycle: chain, inherent: true}
	}
	if chain := p.chain(r, grant, user); chain != nil {
		return &refusal{from: grant, cycle: chain}
	}
	return nil
}

func (r *root) blocks(addresses []string) []*deploy.Block {
	var blocks []*deploy.Block
	for _, address := range addresses {
		if block := r.Deployment.Block(address); block != nil && !slices.Contains(blocks, block) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// alongside returns the other policies of the grants' roles that user waits for already. One wait serves them too.
func (r *root) alongside(user *deploy.Block, grants []*deploy.Block) []*deploy.Block {
	roles := sourcesOfType(grants, roleType)
	var others []*deploy.Block
	for _, block := range r.Deployment.Blocks {
		isRolePolicy := block.Kind == deploy.Managed && strings.HasPrefix(block.Type, roleType+"_policy")
		if !isRolePolicy || slices.Contains(grants, block) {
			continue
		}
		if containsAny(roles, sourcesOfType([]*deploy.Block{block}, roleType)) && user.WaitsFor(block) {
			others = append(others, block)
		}
	}
	return others
}

// withoutEarlier leaves out the blocks that one of the others waits for anyway.
func withoutEarlier(blocks, others []*deploy.Block) []*deploy.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(block *deploy.Block) bool {
		return slices.ContainsFunc(others, func(other *deploy.Block) bool { return other.WaitsFor(block) })
	})
}

func byModule(blocks []*deploy.Block) [][]*deploy.Block {
	return seq.GroupBy(blocks, func(block *deploy.Block) *deploy.Block { return block.Module })
}

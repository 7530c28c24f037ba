package fix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rolecall/rolecall/internal/engine"
	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/model/deploy"
)

// A placement is a way to make a user wait: holder, which it waits for or is, comes after its siblings.
type placement struct {
	holder *deploy.Block
	after  []*deploy.Block
	// carrier is the output by which the role leaves a module that is waited for as a whole, if there is one.
	carrier *deploy.Block
	// obstacle says why Terraform would not take it.
	obstacle string
	defers   int
}

// order makes user wait for grants, which are of one module, at the first place that will do.
func (p *planner) order(r *root, user *deploy.Block, grants []*deploy.Block, settle bool) *refusal {
	if settle {
		if s := p.lengthen(r, user, grants); s != nil {
			return p.take(r, s)
		}
	}
	var first *refusal
	for _, place := range placements(r, user, grants, settle) {
		if writtenAt(place.holder).At.IsRemote() {
			first = cmp.Or(first, inRemoteModule)
			continue
		}
		refused := p.tryPlacement(r, place, settle && writtenAt(place.holder).Language == deploy.Terraform)
		if refused == nil {
			return nil
		}
		// A change that the user can make helps more than a cycle.
		hasNoReason := first == nil || first == inRemoteModule
		if hasNoReason || first.cycle != nil && refused.cycle == nil {
			first = refused
		}
	}
	return first
}

// placements lists the ways from the least harmful: the outputs that carry the role out of the grants'
// module, and then the user or the call that it is inside.
func placements(r *root, user *deploy.Block, grants []*deploy.Block, settle bool) []placement {
	var places []placement
	// Seen from outside a module, the grants are the whole module, and their role comes out through a carrier.
	outside := placement{after: grants}
	module := grants[0].Module
	for ; !isInside(user, module); module = module.Module {
		outputs := carriers(r, user, grants, module, deploy.Output)
		for _, output := range outputs {
			places = append(places, outside.on(output))
		}
		whole := r.whole(module)
		if whole == nil {
			return places
		}
		outside = placement{after: []*deploy.Block{whole}}
		if len(outputs) > 0 {
			outside.carrier = outputs[0]
		}
	}
	// By now, module is the innermost that has both the user and the grants.
	last := outside.on(standIn(user, module))
	if !isTerraformModuleCall(last.holder) {
		return append(places, last)
	}
	last.obstacle, last.defers = harmOfWaiting(r, last.holder)
	isHarmful := last.obstacle != "" || last.defers > 0
	if settle && isHarmful {
		for _, input := range carriers(r, user, grants, last.holder, deploy.Variable) {
			if relayed(input) != nil {
				places = append(places, outside.on(input))
			}
		}
	}
	return append(places, last)
}

// on returns the same order, written on another block.
func (p placement) on(holder *deploy.Block) placement {
	p.holder = holder
	return p
}

func isTerraformModuleCall(block *deploy.Block) bool {
	return block.Kind == deploy.ModuleStart && block.Language == deploy.Terraform && block.Creator == nil
}

// carriers returns the outputs or inputs of a call by which user gets hold of what the grants are for, roles first.
func carriers(r *root, user *deploy.Block, grants []*deploy.Block, call *deploy.Block, kind deploy.Kind) []*deploy.Block {
	subjects := slices.Clone(grants)
	for _, grant := range grants {
		subjects = append(subjects, grant.Sources()...)
	}
	ranks := map[*deploy.Block]int{}
	var found []*deploy.Block
	for _, block := range r.related().inCall[call] {
		isCandidate := block.Module == call && block.Kind == kind && block.Language == deploy.Terraform
		if !isCandidate || !user.WaitsFor(block) {
			continue
		}
		for _, origin := range block.Sources() {
			ranks[block] = max(ranks[block], rankOf(origin, subjects))
		}
		if ranks[block] > carriesNothing {
			found = append(found, block)
		}
	}
	slices.SortStableFunc(found, func(a, b *deploy.Block) int {
		return cmp.Or(ranks[b]-ranks[a], len(user.Chain(a))-len(user.Chain(b)))
	})
	return found
}

// The ranks of carriers, by what they carry. The higher is tried first.
const (
	carriesNothing = iota
	carriesOther
	carriesRole
)

// rankOf says whether a block that feeds a carrier is one of the subjects, or the instance profile of one.
func rankOf(origin *deploy.Block, subjects []*deploy.Block) int {
	switch {
	case origin.Type == "aws_iam_instance_profile" && containsAny(subjects, origin.Sources()):
		return carriesRole
	case !slices.Contains(subjects, origin):
		return carriesNothing
	case origin.Type == roleType:
		return carriesRole
	case origin.Kind == deploy.Data:
		return carriesNothing
	}
	return carriesOther
}

// harmOfWaiting tells what depends_on does to a module: whenever what it waits for changes, its data
// sources are unknown in the plan. A policy document that is unknown changes nothing for long.
func harmOfWaiting(r *root, call *deploy.Block) (obstacle string, defers int) {
	for _, block := range r.related().inCall[call] {
		_, declaration := terraform.Syntax(block)
		if declaration == nil {
			continue
		}
		if block.Kind == deploy.Provider {
			return call.Address + " has a provider block of its own, so Terraform refuses depends_on on it", 0
		}
		if block.Kind == deploy.Data && block.Type != "aws_iam_policy_document" {
			defers++
		}
		for _, argument := range []string{"count", "for_each"} {
			if attribute := declaration.Body.Attributes[argument]; attribute != nil && obstacle == "" {
				if data := dataBehind(block, attribute.SrcRange.Start.Byte, attribute.SrcRange.End.Byte, call); data != nil {
					obstacle = fmt.Sprintf("depends_on on %s would put off reading %s, which the %s of %s needs in the plan",
						call.Address, data.Address, argument, block.Address)
				}
			}
		}
	}
	return obstacle, defers
}

// dataBehind returns a data source of a call whose value reaches a part of a block's text, or nil.
func dataBehind(block *deploy.Block, start, end int, call *deploy.Block) *deploy.Block {
	for _, edge := range block.Edges() {
		isInText := edge.At.File != nil && edge.At.Start >= start && edge.At.End <= end
		if !isInText || edge.To.Kind == deploy.Managed {
			continue
		}
		origins := []*deploy.Block{edge.To}
		if edge.To.Kind != deploy.Data {
			origins = edge.To.Sources()
		}
		if i := slices.IndexFunc(origins, func(b *deploy.Block) bool { return b.Kind == deploy.Data && isInside(b, call) }); i >= 0 {
			return origins[i]
		}
	}
	return nil
}

// tryPlacement takes the step that a placement comes to, or says why it cannot.
func (p *planner) tryPlacement(r *root, place placement, settle bool) *refusal {
	written := writtenAt(place.holder)
	scope := engine.ScopeOf(written)
	if scope == "" || slices.ContainsFunc(place.after, func(b *deploy.Block) bool { return engine.ScopeOf(b) != scope }) {
		return &refusal{}
	}
	s := &step{holder: place.holder, after: keysOf(place.after), names: keysOf(place.after), defers: place.defers}
	if refused := p.cycle(r, s.holder, s.after); refused != nil {
		return refused
	}
	if written.Language == deploy.CloudFormation {
		return p.placeInTemplate(r, place, s)
	}
	if place.obstacle != "" {
		return &refusal{obstacle: place.obstacle, moduleCannotWait: true}
	}
	if reason := p.bounds.forbids(written, dependsOnFile(written)); reason != "" {
		return &refusal{change: p.describe(place, settle), obstacle: reason}
	}
	if place.holder.Kind == deploy.Variable {
		return p.relay(r, place)
	}
	if settle {
		return p.settle(r, place)
	}
	for _, earlier := range p.stepsAt(p.siteOf(s.holder)) {
		if earlier.names != nil && containsAll(earlier.after, s.after) {
			return p.take(r, earlier)
		}
	}
	return p.take(r, s)
}

func containsAny(all, some []*deploy.Block) bool {
	return slices.ContainsFunc(some, func(block *deploy.Block) bool { return slices.Contains(all, block) })
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(key string) bool { return !slices.Contains(all, key) })
}

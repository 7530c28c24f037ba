package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/facts/knowledge"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// ShortWait is the longest that is known to have failed again and again in public reports.
const ShortWait = 10 * time.Second

// propagationRace finds a grant that is in place, but brand new.
var propagationRace = newRule(model.PropagationRace, func(p *pass) {
	for _, user := range p.users {
		// The remedy for an unordered policy has the wait, which comes after its role too.
		awaited := map[holder]bool{}
		for _, need := range user.Needs {
			if len(need.Late) > 0 && orderSeverity(p.index, need) > model.Note {
				awaited[holderOf(need)] = true
			}
		}
		var races []race
		watch := newStopwatch(p.index, user.Block)
		for _, need := range seq.Filter(user.Needs, func(need analysis.Judgement) bool { return !awaited[holderOf(need)] }) {
			for _, alternatives := range need.Relied {
				races = append(races, watch.races(need, alternatives)...)
			}
		}
		if len(races) > 0 {
			p.report(user.Block, "", raceFinding(p.Path, user.Block, races))
		}
	}
})

// A holder is whose grants a need relies on. The zero holder is the target of a service's own request.
type holder struct {
	role   *analysis.Role
	caller *analysis.Caller
}

func holderOf(need analysis.Judgement) holder { return holder{role: need.Role, caller: need.Caller} }

// A race is a grant that a need relies on too soon.
type race struct {
	need     analysis.Judgement
	grant    *analysis.Grant
	gap      deploy.Gap
	severity model.Severity
}

// raceSeverity is what using a grant the moment it is made deserves, or zero.
func raceSeverity(index *analysis.Index, need analysis.Judgement, grant *analysis.Grant) model.Severity {
	hasPropagated := grant.CannotRace(need.Resource) || need.AreProven(grant) || grant.By.Block.Traits().WaitsForPropagation
	if hasPropagated || !need.FailsThisRun() || retryOf(index, need.Need).happens {
		return 0
	}
	switch grant.Kind {
	case knowledge.GrantResourcePolicy, knowledge.GrantPermission, knowledge.GrantTarget:
		// These are kept by the target's own service, and do not wait for IAM's copying between regions.
		return model.Note
	case knowledge.GrantRole, knowledge.GrantInline, knowledge.GrantAttachment, knowledge.GrantProfile, knowledge.GrantDocument:
		return iamRaceSeverity(need)
	}
	return 0
}

// iamRaceSeverity is raceSeverity for a grant that IAM keeps.
func iamRaceSeverity(need analysis.Judgement) model.Severity {
	switch {
	case need.Service == analysis.IAM:
		return 0 // IAM itself sees its own changes.
	case need.Optional, isDoublyUnknown(need), need.Resource.Block.Traits().StartsSlowly:
		return model.Note
	case need.Kind == analysis.NeedCall && !need.Certain():
		return model.Note
	}
	return model.Warning
}

// A stopwatch measures the least time from a grant to the start of one block.
type stopwatch struct {
	index *analysis.Index
	user  *deploy.Block
	gaps  map[*deploy.Block]deploy.Gap
}

func newStopwatch(index *analysis.Index, user *deploy.Block) stopwatch {
	return stopwatch{index: index, user: user, gaps: map[*deploy.Block]deploy.Gap{}}
}

// races returns none if any of the grants, each of which would do, has had time to propagate.
func (w stopwatch) races(need analysis.Judgement, grants []*analysis.Grant) []race {
	var races []race
	for _, grant := range grants {
		severity := raceSeverity(w.index, need, grant)
		if severity == 0 || grant.By.Block == w.user {
			return nil
		}
		gap := w.gapAfter(grant.By.Block)
		if gap.Length > ShortWait {
			return nil
		}
		races = append(races, race{need: need, grant: grant, gap: gap, severity: severity})
	}
	// A wait that is only short often does.
	if slices.ContainsFunc(races, func(r race) bool { return r.gap.Length > 0 }) {
		for i := range races {
			races[i].severity = model.Note
		}
	}
	return races
}

func (w stopwatch) gapAfter(grant *deploy.Block) deploy.Gap {
	gap, ok := w.gaps[grant]
	if !ok {
		takes := func(block *deploy.Block) time.Duration { return w.delayBy(block, grant) }
		gap = w.user.GapAfter(grant, takes, ShortWait+1)
		w.gaps[grant] = gap
	}
	return gap
}

// delayBy tells how long a block holds up those after it. The time that the grant itself takes to create does not count.
func (w stopwatch) delayBy(block, grant *deploy.Block) time.Duration {
	if block.Unread {
		return deploy.Forever
	}
	if block.Kind != deploy.Managed && block.Kind != deploy.Data {
		return 0
	}
	var longest time.Duration
	for _, instance := range block.Instances() {
		if instance.Unchanged {
			continue
		}
		longest = max(longest, instance.Body.Wait())
		if entry := w.index.Entry(block); entry != nil && block != grant {
			longest = max(longest, entry.Takes)
		}
	}
	return longest
}

func raceFinding(root string, user *deploy.Block, races []race) model.Finding {
	lead := slices.MaxFunc(races, func(a, b race) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.grant.By.Block.Depth(), b.grant.By.Block.Depth()))
	})
	finding := model.Finding{
		Severity:   lead.severity,
		Confidence: model.High,
		Phases:     []model.Phase{lead.need.Phase()},
		Symptom:    symptomOf(lead.need.Need),
		IsOfCaller: lead.need.Caller != nil,
	}
	if lead.need.Kind == analysis.NeedPolicies || lead.need.Granted.And(lead.need.Arises) != partial.Yes {
		finding.Confidence = model.Medium
	}
	var grants []*analysis.Grant
	for _, r := range seq.Filter(races, func(r race) bool { return r.severity == lead.severity }) {
		finding.Instances = append(finding.Instances, r.need.Resource.Address)
		finding.Actions = append(finding.Actions, r.need.Actions...)
		if !hasBlockOf(grants, r.grant) {
			grants = append(grants, r.grant)
		}
	}
	grants = latest(grants)
	for _, grant := range grants {
		finding.Related = append(finding.Related, grant.By.Block.Related("is new when it is used"))
	}
	finding.Repairs = []model.Repair{{Root: root, User: user.Address, After: addressesOf(grants), Wait: true}}

	const orRun = ", or apply under `rolecall run`, which waits only as long as it must."
	names := phrase.Brief(addressesOf(grants), "and")
	finding.Message = "It is created the moment that " + names + " is done, which AWS takes seconds or more to spread. "
	finding.Remedy = "Put a time_sleep of 30s between them" + orRun
	if wait := lead.gap.Longest; wait != nil {
		finding.Message = "It is created only " + phrase.Duration(lead.gap.Length) + " after " + names +
			", and AWS can take longer than that to spread a grant. "
		finding.Remedy = "Lengthen " + localName(wait) + " to 30s" + orRun
		finding.Related = append(finding.Related, wait.Related("is the wait"))
	}
	finding.Message += whatHappens(lead.need.Need) + ", and nothing retries."
	return finding
}

// latest drops the grants that another of them waits for: a wait after a role's policy is after the role too.
func latest(grants []*analysis.Grant) []*analysis.Grant {
	last := seq.Filter(grants, func(grant *analysis.Grant) bool {
		return !slices.ContainsFunc(grants, func(other *analysis.Grant) bool { return other.WaitsFor(grant.By) })
	})
	if len(last) == 0 {
		return grants // They are in a cycle.
	}
	return last
}

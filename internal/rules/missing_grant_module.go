package rules

import (
	"fmt"
	"slices"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// reportInputTraps tells a module's author of each input that names a resource on which the module's own
// role is not allowed what it needs. Nothing fails until a caller sets it, so these are notes.
func reportInputTraps(p *pass) {
	for _, user := range p.users {
		for _, need := range user.Needs {
			isReported := need.IsRefusedInSight() && (need.Certain() || need.Unseen == "")
			if !isReported && isInputTrap(user, need) {
				p.report(user.Block, whoAsks(need.Need)+phrase.Brief(lackedByModule(need), ""), inputTrapFinding(need))
			}
		}
	}
}

func isInputTrap(user *analysis.User, need analysis.Judgement) bool {
	if need.Kind != analysis.NeedPermission || !need.Role.IsCreated() {
		return false
	}
	isOnInput := partial.Opaque(need.On) && need.On != partial.Anonymous
	if !isOnInput || len(lackedByModule(need)) == 0 {
		return false
	}
	// Of the kinds of resource that one input may name, a module that grants for none leaves that to its caller.
	kinds := seq.Filter(user.Needs, func(other analysis.Judgement) bool {
		return other.Kind == analysis.NeedPermission && other.On == need.On && other.Resource == need.Resource
	})
	grantsForSome := slices.ContainsFunc(kinds, func(other analysis.Judgement) bool { return len(lackedByModule(other)) == 0 })
	return grantsForSome || len(kinds) == 1 && len(need.Refused) > 0
}

// lackedByModule returns the actions that the module's own statements do not allow. A policy that a caller passes in may.
func lackedByModule(need analysis.Judgement) []string {
	if len(need.Refused) > 0 || need.Granted == partial.Yes {
		return need.Refused
	}
	return seq.Filter(need.Actions, func(action string) bool {
		return !slices.ContainsFunc(need.Role.Grants, func(grant *analysis.Grant) bool { return grant.NamesAction(action) })
	})
}

func inputTrapFinding(need analysis.Judgement) model.Finding {
	role := need.Role.Trust.By.Block
	lacked := lackedByModule(need)
	return model.Finding{
		Severity:   model.Note,
		Confidence: model.Low,
		Instances:  []string{need.Resource.Address},
		Actions:    lacked,
		Phases:     phasesOf(need),
		Related:    []model.Related{role.Related("is the role")},
		Message: fmt.Sprintf("The module does not allow %s %s on %s, which some callers need: %s %s.",
			role.Address, phrase.Brief(lacked, "or"), need.On, need.Service, need.Does),
		Remedy: "Allow it when that input is set, or tell callers to.",
	}
}

package analysis

import (
	"fmt"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// A list of policies times the instances that have it can make any number of grants, and each need is weighed
// against all the grants of its role.
const (
	maxGrants    = 200_000
	maxWeighings = 5_000_000
	// coveringWeight is the further work for a statement that covers the action, whose resources must be compared.
	coveringWeight = 10
)

// dropGrantsOverLimit leaves a deployment with too many grants none at all. Its roles then count as defined
// elsewhere, whereas with only some of their grants they would be said to lack the others.
func (b builder) dropGrantsOverLimit() {
	if len(b.Grants) <= maxGrants {
		return
	}
	last := b.Grants[maxGrants].By.Block
	b.Grants = nil
	b.Deployment.Skip(model.Unchecked{
		Kind: model.OverLimit, Address: last.Address, At: last.At,
		Reason: fmt.Sprintf("it passes the limit of %d roles and policies for one deployment, so none was checked", maxGrants),
	})
}

// weightOf returns the work of putting one action to some grants.
func weightOf(action string, grants []*Grant) int {
	weight := len(grants)
	for _, grant := range grants {
		for _, document := range grant.Documents {
			for _, statement := range document.Policy.Statements {
				weight++
				if statement.CoversAction(action) != partial.No {
					weight += coveringWeight
				}
			}
		}
	}
	return weight
}

// canWeigh counts the work of judging a need, and lists the need as unchecked if that passes the limit.
func (x judge) canWeigh(need *Need, grants []*Grant) bool {
	for _, action := range need.Actions {
		if x.weighings <= maxWeighings {
			x.weighings += weightOf(action, grants)
		}
	}
	if x.weighings <= maxWeighings {
		return true
	}
	block := need.Resource.Block
	x.Deployment.Skip(model.Unchecked{
		Kind: model.OverLimit, Address: block.Address, At: block.At,
		Reason: fmt.Sprintf("its needs were not judged: the limit is %d million pairs of an action and a statement", maxWeighings/1_000_000),
	})
	return false
}

package lint

import (
	"cmp"
	"fmt"

	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/policy/iam"
)

// The work of linting is counted in actions, of which a wildcard stands for all that it matches.
const (
	maxActions = 3_000_000
	// A statement takes about as long as 30 actions, and the search for what an unknown one meant as long as 200.
	statementWeight     = 30
	unknownActionWeight = 200
)

// A Budget counts the policies that are linted for one deployment. Its zero value is ready.
type Budget struct{ actions int }

// Admit counts a policy, and returns an error if linting it would pass the limit.
func (b *Budget) Admit(policy *iam.Policy) error {
	for _, s := range policy.Statements {
		b.actions += statementWeight
		for _, action := range s.Actions.Values {
			if b.actions <= maxActions {
				b.actions += weightOf(action.Value)
			}
		}
		if b.actions > maxActions {
			return fmt.Errorf("it passes the limit of %d million actions for one deployment", maxActions/1_000_000)
		}
	}
	return nil
}

func weightOf(action string) int {
	if action == "*" || !partial.Known(action) {
		return 1
	}
	return cmp.Or(len(matching(action)), unknownActionWeight)
}

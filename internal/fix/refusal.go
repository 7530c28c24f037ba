package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
)

// A refusal says why a repair is not made. The zero refusal has nothing to add to the finding's own remedy.
type refusal struct {
	// cycle is how from waits already for the block that should wait for it.
	from  *deploy.Block
	cycle []deploy.Edge
	// unread is a module that was not read, if the cycle is only assumed to pass through it.
	unread *deploy.Block
	// inherent says that the grant itself waits for its user, and elsewhere names another root that has the cycle.
	inherent  bool
	elsewhere string
	// change is what the user can write, and obstacle why --fix does not.
	change, obstacle string
	// moduleCannotWait says that the obstacle is to depends_on on a module call.
	moduleCannotWait bool
}

// inRemoteModule is the refusal of a change that only the module's author can make, as the finding's own remedy says.
var inRemoteModule = &refusal{}

// cycleRefusal takes a chain by which from waits for the block that should wait for it.
func cycleRefusal(from *deploy.Block, chain []deploy.Edge) *refusal {
	refused := &refusal{from: from, cycle: chain, unread: deploy.FirstUnread(chain)}
	if to := chain[len(chain)-1].To; from.WaitsFor(to) {
		refused.unread = from.UnreadBetween(to)
	}
	return refused
}

const splitAdvice = "Move the statements that refer to this resource into a second policy, " +
	"or build its ARN from its name, and then wait for the grant."

// remedy returns what to tell the user in place of the finding's own remedy.
func (r *refusal) remedy(finding *model.Finding) string {
	own := finding.Remedy
	knowsOfCycle := slices.ContainsFunc(finding.Repairs, func(repair model.Repair) bool { return repair.IsCycle })
	switch {
	case r.unread != nil:
		return own + " --fix leaves it, since " + r.unread.Address + " was not read, and lies between the two: add --fetch-modules."
	case r.inherent && knowsOfCycle:
		return own + " The cycle: " + r.loop() + "."
	case r.inherent:
		return "Waiting for " + r.from.Address + " would be a cycle: " + r.loop() + ". " + splitAdvice
	case r.elsewhere != "":
		return "Waiting would be a cycle in " + r.elsewhere + ", which calls the same module: " + r.loop() +
			". Order it in this root's call of the module."
	case r.cycle != nil:
		return "Waiting would be a cycle: " + r.loop() +
			". Put the grant in the same module as its role or its user, or have the policy build that ARN from a name."
	case r.change != "":
		return r.change + " --fix leaves it, since " + r.obstacle + "."
	case r.moduleCannotWait:
		return "Hand the role to the module through the triggers of a time_sleep that depends on the grant. " +
			"--fix leaves it, since " + r.obstacle + "."
	case r.obstacle != "":
		return own + " --fix leaves it, since " + r.obstacle + "."
	}
	return own
}

func (r *refusal) loop() string {
	hops := []string{r.from.Address}
	for _, edge := range r.cycle {
		hop := edge.To.Address
		if edge.At.File != nil {
			hop += " (" + edge.At.String() + ")"
		}
		hops = append(hops, hop)
	}
	return strings.Join(append(slices.Compact(hops), r.from.Address), " → ")
}

// spellOrder writes the argument that makes a block wait for others, as the block's language has it.
func spellOrder(block *deploy.Block, names []string) string {
	return fmt.Sprintf(block.Traits().OrderFormat, strings.Join(names, ", "))
}

// describe spells out a change for the user to make.
func (p *planner) describe(place placement, settle bool) string {
	written := writtenAt(place.holder)
	names := strings.Join(keysOf(place.after), ", ")
	if !settle {
		return fmt.Sprintf("Add %s to %s (%s).", spellOrder(written, keysOf(place.after)), keyOf(written), written.At)
	}
	name := sleepName(place)
	if module, _ := terraform.Syntax(written); module.Lookup(sleepType+"."+name) != nil {
		name += "_grants"
	}
	return fmt.Sprintf("Add depends_on = [%s.%s] to %s (%s), "+
		"and beside it a resource %q %q with create_duration = %q and depends_on = [%s].",
		sleepType, name, keyOf(written), written.At, sleepType, name, spell(p.options.Wait), names)
}

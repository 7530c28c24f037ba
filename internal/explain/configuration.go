package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// A Configuration is what was being deployed, with what `check` makes of it.
type Configuration struct {
	Deployment *deploy.Deployment
	// Index is the one that the deployment was checked with.
	Index   *analysis.Index
	Checked model.Result
}

// blockOf returns the block that failed, or nil. A stack's events give a logical id without the stacks that it is nested in.
func (c *Configuration) blockOf(f *failure) *deploy.Block {
	address := observed.BlockOf(f.Address)
	namesakes := seq.Filter(c.Deployment.Blocks, func(block *deploy.Block) bool {
		isStackResource := block.Traits().NamesByLogicalID && block.Kind == deploy.Managed
		fitsType := f.Type == "" || f.Type == block.Type
		return isStackResource && block.Name == address && fitsType
	})
	if len(namesakes) > 1 {
		// CloudFormation names a nested stack PARENT-LOGICALID-RANDOM, and the CDK gives its own stacks their ids.
		namesakes = seq.Filter(namesakes, func(block *deploy.Block) bool {
			return block.Module != nil && strings.Contains("-"+f.StackName+"-", "-"+block.Module.Name+"-")
		})
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return c.Deployment.Block(address)
}

// onlySuspect returns the address of the one block whose findings foretold an error, or "".
func (c *Configuration) onlySuspect(f *failure) string {
	var addresses []string
	for _, finding := range c.Checked.Findings {
		hasSymptom := finding.Symptom != "" && strings.Contains(f.Message, strings.TrimRight(finding.Symptom, ". "))
		hasType := f.Type != "" && observed.TypeOf(finding.Address) == f.Type
		if hasSymptom || hasType {
			addresses = append(addresses, finding.Address)
		}
	}
	return sole(phrase.Unique(addresses))
}

// onlyOfType returns the address of the one resource of a type, or "".
func (c *Configuration) onlyOfType(resourceType string) string {
	var addresses []string
	for _, block := range c.Deployment.Blocks {
		if block.Kind == deploy.Managed && block.Type == resourceType {
			addresses = append(addresses, block.Address)
		}
	}
	return sole(addresses)
}

// warnOfWrongRoot returns a warning if none of the resources that failed is in the configuration.
func (c *Configuration) warnOfWrongRoot(incidents []*incident) []string {
	missing := ""
	for _, in := range incidents {
		if c.blockOf(&in.failure) != nil || c.isInUnreadModule(in.Address) {
			return nil
		}
		missing = cmp.Or(missing, in.Address)
	}
	if missing == "" {
		return nil
	}
	return []string{fmt.Sprintf("%s has no %s: give --dir the root that was deployed", c.Deployment.Path, missing)}
}

func (c *Configuration) isInUnreadModule(address string) bool {
	return slices.ContainsFunc(c.Deployment.Blocks, func(block *deploy.Block) bool {
		return block.Unread && strings.HasPrefix(observed.BlockOf(address), block.Address+".")
	})
}

// foretoldDenials returns the deployer's needs that `check` finds refused, other than those that just were.
func (c *Configuration) foretoldDenials(incidents []*incident) []Upcoming {
	var denials []Upcoming
	for _, finding := range c.Checked.Findings {
		// A note is of a call that may never be made.
		if finding.Rule != model.DeployerDenied || finding.Severity == model.Note {
			continue
		}
		actions := slices.Clone(finding.Actions)
		for _, in := range incidents {
			if observed.BlockOf(in.Address) == finding.Address || in.Block == placeOf(finding.InModule().At) {
				actions = without(actions, in.action)
			}
		}
		if len(actions) > 0 {
			reason := "needed to " + strings.Join(model.PhaseNames(finding.Phases), ", ") + " it"
			denials = append(denials, Upcoming{Address: finding.Address, Actions: actions, Reason: reason})
		}
	}
	return denials
}

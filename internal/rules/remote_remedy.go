package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/policy/iam"
	"github.com/rolecall/rolecall/internal/text/lazy"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// mostInputs is how many a remedy can name and still point somewhere.
const mostInputs = 3

// adviseCaller fits a finding inside a remote module to someone who can change only the call.
func adviseCaller(in *input, finding *model.Finding, call *deploy.Block) {
	block := in.Block(finding.Address)
	if block == nil {
		return
	}
	switch finding.Rule {
	case model.DeadStatement, model.UnknownAction, model.InvalidPolicy, model.IAMQuota:
		adviseOnPolicy(finding, block)
	case model.UnorderedGrant, model.PropagationRace:
		adviseOnOrder(in, finding, call)
	}
}

// adviseOnPolicy tells a defect that the caller passed in from one in the module's own text.
func adviseOnPolicy(finding *model.Finding, holder *deploy.Block) {
	isWrittenOut := slices.ContainsFunc(finding.Actions, func(action string) bool {
		_, found := finding.At.Find(`"` + action + `"`)
		return found
	})
	if given := givenInputs(holder); len(given) > 0 && !isWrittenOut {
		finding.Remedy += " The policy is made from " + nameInputs(given, "and") + "."
		return
	}
	finding.Remedy = onlyInModule(finding)
	if finding.Severity == model.Warning {
		finding.Severity = model.Note
	}
}

// adviseOnOrder leaves alone an order between two calls, or a call and a resource, which the user can write.
func adviseOnOrder(in *input, finding *model.Finding, call *deploy.Block) {
	for _, repair := range finding.Repairs {
		if slices.ContainsFunc(repair.After, func(grant string) bool { return in.OwnCall(in.Block(grant)) != call }) {
			return
		}
	}
	finding.Remedy = onlyInModule(finding)
	if finding.Severity == model.Warning && finding.Confidence < model.High {
		finding.Severity = model.Note
	}
}

// remoteTrustAdvice returns a sentence to add to a remedy, or "" unless a remote module takes the role's trust as an input.
func remoteTrustAdvice(role *deploy.Block) string {
	names := inputsNamedFor(role, "trust", "assume", "principal")
	if len(names) == 0 {
		return ""
	}
	return " The role's module takes its trust from " + nameInputs(names, "or") + "."
}

func onlyInModule(finding *model.Finding) string {
	return "Look for a version of the module that mends this. In " + finding.At.File.Remote + " itself: " + finding.Remedy
}

// remoteHolder returns the role or target whose policies lack a grant, if a remote module of this deployment makes it.
func remoteHolder(in *input, need analysis.Judgement) *deploy.Block {
	var holder *deploy.Block
	if need.Role == nil {
		if target := in.index.TargetOf(need.Need); target != nil && target.Resource != nil {
			holder = target.Resource.Block
		}
	} else if need.Role.Trust != nil {
		holder = need.Role.Trust.By.Block
	}
	if holder == nil || !holder.At.IsRemote() || in.Block(holder.Address) != holder {
		return nil
	}
	return holder
}

// remoteGrantRemedy says how a caller can add to the policies of a role or target that a remote module makes.
// Lacking spells out the actions with their resources.
func remoteGrantRemedy(in *input, user, holder *deploy.Block, actions, lacking []string) string {
	grants := seq.Filter(in.Blocks, func(block *deploy.Block) bool {
		isInModule := block.Kind == deploy.Managed && block.At.IsRemote() && in.OwnCall(block) == in.OwnCall(holder)
		return isInModule && isGrant(in, block) && slices.Contains(block.Sources(), holder)
	})
	of := ""
	if call := in.OwnCall(holder); call != in.OwnCall(user) && call != in.RemoteSource {
		of = " in " + call.Address
	}
	if switches, ok := switchesAllowing(grants, actions); ok {
		return "Set " + phrase.Brief(switches, "and") + of + "."
	}
	var names []string
	for _, grant := range grants {
		names = append(names, inputsNamedFor(grant, "polic", "statement")...)
	}
	allow := "Allow " + phrase.Brief(lacking, "and")
	if len(names) > 0 {
		return allow + " through " + nameInputs(names, "or") + of + "."
	}
	remedy := fmt.Sprintf("%s in a policy of your own for %s, since the module has no input for one", allow, holder.Address)
	if given := givenInputs(user); len(given) > 0 && len(given) <= mostInputs {
		remedy += ", or change " + nameInputs(given, "or")
	}
	return remedy + "."
}

func isGrant(in *input, block *deploy.Block) bool {
	entry := in.index.Entry(block)
	return entry != nil && len(entry.Grants) > 0
}

// switchesAllowing returns the settings that turn on grants for all the actions. ok is false if one has no such grant.
func switchesAllowing(grants []*deploy.Block, actions []string) (settings []string, ok bool) {
	off := seq.Filter(grants, func(grant *deploy.Block) bool { return len(grant.Instances()) == 0 && len(switchesOf(grant)) > 0 })
	// Of two that would do, the one whose other inputs are given is the one that was meant.
	slices.SortStableFunc(off, func(a, b *deploy.Block) int { return len(givenInputs(b)) - len(givenInputs(a)) })
	for _, action := range actions {
		i := slices.IndexFunc(off, func(grant *deploy.Block) bool { return mentionsAction(grant, action) })
		if i < 0 {
			return nil, false
		}
		for _, name := range switchesOf(off[i]) {
			settings = append(settings, name+" = true")
		}
	}
	return phrase.Unique(settings), true
}

func switchesOf(block *deploy.Block) []string {
	if callee, ok := block.Expander.(deploy.Callee); ok {
		return callee.Switches()
	}
	return nil
}

// actionOrPolicy matches an action in quotes, or the name at the end of a managed policy's ARN.
var actionOrPolicy = lazy.Regexp(`"([\w-]+:[\w*]+)"|/(\w[\w-]+)"`)

// mentionsAction goes by the text, since a block that is turned off has no values.
func mentionsAction(grant *deploy.Block, action string) bool {
	for _, block := range ingredients(grant) {
		for _, match := range actionOrPolicy().FindAllStringSubmatch(string(block.Extent.Bytes()), -1) {
			if partial.MatchFold(match[1], action) == partial.Yes || managedPolicyAllows(match[2], action) {
				return true
			}
		}
	}
	return false
}

func managedPolicyAllows(name, action string) bool {
	managed, ok := catalog.ManagedPolicy(name)
	if !ok {
		return false
	}
	policy, err := iam.Parse([]byte(managed.Document))
	return err == nil && slices.ContainsFunc(policy.Statements, func(s iam.Statement) bool {
		return s.Effect == iam.Allow && s.CoversAction(action) == partial.Yes
	})
}

// ingredients returns a block, and the blocks of remote modules that its values come from. Of resources, only policies count.
func ingredients(block *deploy.Block) []*deploy.Block {
	found := []*deploy.Block{block}
	for i := 0; i < len(found); i++ {
		for _, edge := range found[i].Edges() {
			carriesValue := edge.At.IsRemote() && !edge.Explicit
			isOtherResource := edge.To.Kind == deploy.Managed && edge.To.Type != "aws_iam_policy"
			if carriesValue && !isOtherResource && !slices.Contains(found, edge.To) {
				found = append(found, edge.To)
			}
		}
	}
	return found
}

// inputsOf returns the names of those that a block's values come from, and that are wanted. Flags never are.
func inputsOf(block *deploy.Block, isWanted func(deploy.Input) bool) []string {
	var names []string
	for _, ingredient := range ingredients(block) {
		callee, ok := ingredient.Expander.(deploy.Callee)
		if !ok {
			continue
		}
		if input, ok := callee.Input(); ok && !input.IsFlag && isWanted(input) {
			names = append(names, input.Name)
		}
	}
	return names
}

func givenInputs(block *deploy.Block) []string {
	return inputsOf(block, func(input deploy.Input) bool { return input.IsGiven && !onlyLabels(input) })
}

// inputsNamedFor returns the inputs of a block that have one of some words in their names.
func inputsNamedFor(block *deploy.Block, words ...string) []string {
	return inputsOf(block, func(input deploy.Input) bool {
		hasWord := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(input.Name, word) })
		return hasWord && !onlyLabels(input)
	})
}

var labelInput = lazy.Regexp(`^number_of_|(^|_)(name|name_prefix|path|description|tags)$`)

// onlyLabels reports whether an input only names, describes or counts something.
func onlyLabels(input deploy.Input) bool { return labelInput().MatchString(input.Name) }

func nameInputs(names []string, conjunction string) string {
	names = phrase.Unique(names)
	if len(names) > 1 && conjunction == "and" {
		return "the inputs " + phrase.Brief(names, conjunction)
	}
	return "the input " + phrase.Brief(names, conjunction)
}

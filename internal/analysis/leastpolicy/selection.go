// Package leastpolicy picks, from the calls that a deployment or a recording makes, those that one policy must allow.
package leastpolicy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/analysis/deployer"
	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/recording"
	"github.com/rolecall/rolecall/internal/policy/account"
	"github.com/rolecall/rolecall/internal/policy/iam"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// Options say which calls the policy is for.
type Options struct {
	// Phases are all of them if it is empty.
	Phases []model.Phase
	// Role asks for the policy of a role that a provider, backend or stack assumes, and not the deployer's. It
	// is that role's name or ARN, or the address of the block that assumes it.
	Role string
	// OnlyMissing leaves out what the deployer's policies allow already. Those must be known.
	OnlyMissing bool
	// OnlyCertain leaves out the calls that are made only sometimes.
	OnlyCertain bool
}

// A Reason is why a policy holds a permission.
type Reason struct {
	deployer.Permission
	// Address is what needs it.
	Address string
	// Phase is empty for a recorded call.
	Phase   model.Phase
	Certain bool
}

// A Selection gathers the permissions of one policy, and notes what was left out.
type Selection struct {
	Options
	Reasons []Reason

	// FoundRole says that some call is made as the role that was asked for.
	FoundRole bool
	// OtherCallers has the addresses of the blocks whose calls are made as someone else.
	OtherCallers []string
	// RunAs is Terragrunt's iam_role, if the policy is that role's.
	RunAs string
	// Unread names the blocks whose needs are not known.
	Unread []string
	// With OnlyMissing, Undecided counts the calls that may be allowed already, and Limited those that are
	// refused by something that no new grant lifts.
	Undecided, Limited int
}

// Document returns the policy, which has no statement if nothing was selected.
func (s *Selection) Document() deployer.Document {
	permissions := make([]deployer.Permission, len(s.Reasons))
	for i, reason := range s.Reasons {
		permissions[i] = reason.Permission
	}
	return deployer.Statements(permissions)
}

// AddDeployment selects from the calls that deploy a deployment.
func (s *Selection) AddDeployment(index *analysis.Index, calls []*analysis.Need) {
	holes := index.Deployment.Holes
	s.RunAs = holes.Display(deployer.RunsAsDeployer(index))
	for _, call := range calls {
		if !s.isInPhases(call) {
			continue
		}
		if s.isOwn(call, index.Deployer.Principal) {
			s.FoundRole = true
			s.add(call, index.Deployer, call.Resource.Block.Address, holes)
		} else if by := call.Caller.By; by != nil {
			s.OtherCallers = append(s.OtherCallers, holes.Display(by.Address))
		}
	}
	for _, unchecked := range index.Deployment.Unchecked {
		hidesOnlyValues := slices.Contains([]model.UncheckedKind{model.MissingFile, model.UnknownValue, model.VariableFile}, unchecked.Kind)
		if !hidesOnlyValues {
			s.Unread = append(s.Unread, cmp.Or(unchecked.Address, "what could not be read"))
		}
	}
	s.OtherCallers = phrase.Unique(s.OtherCallers)
	s.Unread = phrase.Unique(s.Unread)
}

// isInPhases is always true of assuming a role, which is done whatever the phase.
func (s *Selection) isInPhases(call *analysis.Need) bool {
	return len(s.Phases) == 0 || slices.Contains(s.Phases, call.Phase()) || isSTS(call)
}

func isSTS(call *analysis.Need) bool { return strings.HasPrefix(call.Action(), "sts:") }

// isOwn reports whether the policy that is asked for is the one that must allow a call. Principal is the
// deployer, or nil.
func (s *Selection) isOwn(call *analysis.Need, principal *account.Principal) bool {
	caller := call.Caller
	isDeployers := caller.By == nil
	switch {
	case s.Role != "" && isDeployers:
		return s.RunAs != "" && s.namesRole("iam_role", s.RunAs)
	case s.Role != "":
		return s.namesRole(caller.By.Address, caller.RoleARN)
	case principal == nil:
		return isDeployers
	case isDeployers:
		assumesItself := isSTS(call) && principal.Is(call.On)
		return !assumesItself
	}
	return principal.Is(caller.RoleARN)
}

// namesRole reports whether the role that is asked for is the one that the block at an address assumes.
func (s *Selection) namesRole(address, roleARN string) bool {
	return address == s.Role || roleARN == s.Role || strings.HasSuffix(roleARN, "/"+s.Role)
}

// AddRecording selects from the calls that a deployment was seen to make. Principal is the deployer, or nil.
func (s *Selection) AddRecording(calls []recording.Call, principal *account.Principal) {
	caller := &analysis.Caller{Principal: principal}
	roleInAnyAccount := arn.IAM("", "", "role/"+catalog.LastSegment(s.Role)).String()
	for _, recorded := range calls {
		madeAs := account.Principal{ARN: recorded.Principal}
		if s.Role != "" && !madeAs.Is(roleInAnyAccount) {
			continue
		}
		s.FoundRole = true
		for _, permission := range recorded.Needs {
			call := analysis.NewCall(caller, "", permission.Action, permission.Resource)
			if call.On != "*" {
				call.On = strings.ReplaceAll(call.On, "*", partial.Anonymous)
			}
			call.Or = deployer.OtherSpellings(call.On)
			s.add(&call, caller, recorded.Service+":"+recorded.Operation, &partial.Holes{})
		}
	}
}

// add takes a call's permissions, unless the options leave it out. Holder has the policies that it may be missing from.
func (s *Selection) add(call *analysis.Need, holder *analysis.Caller, address string, holes *partial.Holes) {
	if s.OnlyCertain && !call.Certain() {
		return
	}
	if s.OnlyMissing {
		s.count(analysis.JudgeCall(holder, call))
		if !holder.LacksIdentityGrant(call) {
			return
		}
	}
	for _, permission := range deployer.Permissions(call, holes) {
		s.Reasons = append(s.Reasons, Reason{Permission: permission, Address: address, Phase: call.Phase(), Certain: call.Certain()})
	}
}

func (s *Selection) count(evaluation *analysis.Evaluation) {
	switch {
	case evaluation.Denied() && !evaluation.LacksGrant():
		s.Limited++
	case evaluation.Outcome == iam.Unknown:
		s.Undecided++
	}
}

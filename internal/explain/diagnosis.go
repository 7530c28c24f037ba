package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// diagnosisOf writes up an incident.
func diagnosisOf(in *incident) Diagnosis {
	d := Diagnosis{
		Cause:        in.cause,
		Confidence:   in.confidence,
		Alternatives: in.alternatives,
		Standing:     in.standing,
		Address:      in.Address,
		Action:       in.action,
		Others:       otherAddresses(in),
		Count:        in.Count,
		Summary:      summarise(in),
		Reasons:      in.reasons,
		Evidence:     in.evidence,
		Remedy:       phrase.Unique(in.remedy),
		Timeline:     in.timeline,
		Related:      withDeclaration(in.related, &in.failure),
	}
	if !isOfAnotherCall(&in.failure) {
		d.Principal = in.Principal
		d.Resource = in.Resource
	}
	if in.verdict.Kind == signature.RoleUnusable || in.cause == signature.PassRole {
		d.Resource = cmp.Or(d.Resource, in.roleARN())
	}
	return d
}

// isOfAnotherCall reports whether the refused action is one that the service asked for, while the caller and
// the resource are those of the call that set it off.
func isOfAnotherCall(f *failure) bool {
	namesOwnCaller := f.denial.Action != "" || f.ByService
	if f.verdict.Kind != signature.RoleDenied || namesOwnCaller {
		return false
	}
	return f.action != "" && !f.isOwnAction(f.action)
}

func otherAddresses(in *incident) []string {
	var addresses []string
	for _, other := range in.merged {
		if other.Address != "" && other.Address != in.Address {
			addresses = append(addresses, other.Address)
		}
	}
	return phrase.Unique(addresses)
}

// withDeclaration puts the line that declares the failed resource first, unless it is among the related lines already.
func withDeclaration(related []Evidence, f *failure) []Evidence {
	isDeclaration := func(e Evidence) bool { return e.Line == f.Block.Line && strings.HasSuffix(e.File, f.Block.File) }
	if f.Block.File == "" || slices.ContainsFunc(related, isDeclaration) {
		return related
	}
	declaration := quoteAt(f.Block, cmp.Or(withoutModules(f.Address), "the block")+" is declared here")
	return slices.Concat([]Evidence{declaration}, related)
}

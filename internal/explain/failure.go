package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/explain/quote"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// A failure is an error with all that is known of it for a fact. What is inferred from it is a conclusion.
type failure struct {
	observed.Failure
	// verdict is what the error's wording says. It is zero unless recognised.
	verdict    signature.Verdict
	recognised bool
	// denial is zero unless the error has AWS's "is not authorized to perform".
	denial signature.Denial
	// action is the IAM action that was refused, or "".
	action string
	// step is the work on the resource that failed, or nil.
	step *observed.Step
	// hasCalls says that a trail or debug log holds the refused calls behind the error.
	hasCalls bool
}

// isPrinted reports whether a tool or a stack gave the error as its reason to stop. A refused call may be harmless.
func (f *failure) isPrinted() bool { return f.Origin == observed.Tool || f.Origin == observed.Stack }

// isFromHandler reports whether CloudFormation met the error, even if another tool printed it.
func (f *failure) isFromHandler() bool {
	return f.Origin == observed.Stack || strings.Contains(f.Text, "handler returned")
}

// wasWaiting reports whether the tool was polling for the resource to be ready.
func (f *failure) wasWaiting() bool {
	return containsAny(strings.ToLower(f.Text), "waiting", "failed to complete")
}

// roleOrUserARN allows for the masks that people put over an account or a name.
var roleOrUserARN = lazy.Regexp(`arn:aws[\w-]*:iam::[^:\s]*:(?:role|user)/[\w+=.@/<>*-]*[\w*>]`)

// roleARN returns the role or user that the error is about, as opposed to the caller.
func (f *failure) roleARN() string {
	for _, found := range roleOrUserARN().FindAllString(f.Message, 3) {
		if !strings.Contains(found, "<") {
			found = strings.TrimSuffix(found, ">")
		}
		if found != f.Principal {
			return found
		}
	}
	return ""
}

// roleName returns the name of the role or user that a grant must be for to mend the failure, or "".
func (f *failure) roleName() string {
	namesRefusedRole := f.verdict.Kind == signature.RoleDenied && f.denial.Principal != ""
	role := f.roleARN()
	if f.verdict.Kind == signature.CallerDenied || namesRefusedRole || f.ByService {
		role = f.Principal
	}
	if hasName(role) {
		return observed.Name(role)
	}
	return f.Role
}

// isOwnAction reports whether an action belongs to the service that was called.
func (f *failure) isOwnAction(action string) bool {
	prefix, _, _ := strings.Cut(action, ":")
	return prefix == signature.ServicePrefix(f.Service)
}

// takesIdentityToken reports whether the refused call was one to exchange an OIDC token for a session.
func (f *failure) takesIdentityToken() bool { return strings.Contains(f.action, "WebIdentity") }

// changesAttachment reports whether the refused call attaches or detaches a managed policy.
func (f *failure) changesAttachment() bool {
	return strings.HasPrefix(f.action, "iam:Attach") || strings.HasPrefix(f.action, "iam:Detach")
}

// quote returns the error as evidence.
func (f *failure) quote() Evidence {
	return quoteAt(f.Place, excerpt(cmp.Or(f.Text, f.Code+": "+f.Message)))
}

// hasName reports whether an ARN's name is there to read, and not masked.
func hasName(principal string) bool {
	name := observed.Name(principal)
	return name != "" && !strings.ContainsAny(name, "<>*")
}

// mayBeSame reports whether two ARNs could be of one role or user.
func mayBeSame(a, b string) bool {
	return !hasName(a) || !hasName(b) || observed.Name(a) == observed.Name(b)
}

func containsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

// maxExcerpt is enough for the longest denial.
const maxExcerpt = 800

// excerpt makes an error fit to show: without the values that it repeats, or excess length.
func excerpt(text string) string { return observed.Shorten(quote.Error(text), maxExcerpt) }

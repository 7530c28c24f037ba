package engine

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/rolecall/rolecall/internal/engine/settings"
	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/policy/account"
	"github.com/rolecall/rolecall/internal/policy/iam"
	"github.com/rolecall/rolecall/internal/source"
)

// A Deployer is what is known of whoever deploys, and of their account. The zero Deployer knows nothing.
type Deployer struct {
	// Principal is nil if nobody is described.
	Principal *account.Principal
	// Account has what deployments only refer to. It may be nil.
	Account *account.Snapshot
	// SessionLifetime is how long the credentials last, or zero if they are renewed.
	SessionLifetime time.Duration
}

// accountID is where the deployer's deployments go unless something else says so, or "".
func (d Deployer) accountID() string {
	switch {
	case d.Account != nil:
		return d.Account.AccountID
	case d.Principal != nil:
		return arn.Of(d.Principal.ARN).Account
	}
	return ""
}

// A PolicyReader reads the policies and snapshots that a user names, and puts principals together from them.
type PolicyReader struct {
	// FS is the disk if it is nil.
	FS    source.FS
	Stdin io.Reader
	// Live, if it is set, is the account as it was read from AWS just now. Its caller is the default principal.
	// Whoever took a snapshot that was saved is not: that is often an auditor.
	Live *account.Snapshot
	// Warnings say what was lacking in all that has been read, and what was taken in its place.
	Warnings []string
}

// Deployer reads whoever a description says deploys. Where that gives only limits, such as an SCP that
// denies, all else is taken to be allowed.
func (r *PolicyReader) Deployer(described settings.Deployer) (Deployer, error) {
	principal, snapshot, err := r.Principal(described)
	if err != nil {
		return Deployer{}, err
	}
	deployer := Deployer{Account: snapshot, SessionLifetime: described.SessionLifetime}
	isNamed := described.As != "" || r.Live != nil
	if !isNamed && !described.HasPolicies() {
		return deployer, nil
	}
	deployer.Principal = principal

	policies := &principal.Policies
	isFromAccount := isNamed && snapshot != nil
	if len(policies.Identity) == 0 && !isFromAccount {
		policies.Identity = []*iam.Policy{allowEverything()}
	}
	// The described levels come after the organization's.
	levels := policies.SCPs[len(policies.SCPs)-len(described.SCPs):]
	for i, level := range levels {
		if !slices.ContainsFunc(level, allowsAnything) {
			levels[i] = append(level, allowEverything())
			r.warn("--scp " + strings.Join(described.SCPs[i], ",") + " only denies, so its level is taken to have FullAWSAccess too")
		}
	}
	return deployer, nil
}

// allowsAnything is false for an SCP under which, by itself, an account could do nothing at all.
func allowsAnything(policy *iam.Policy) bool {
	return slices.ContainsFunc(policy.Statements, func(s iam.Statement) bool { return s.Effect != iam.Deny })
}

// Principal returns someone with exactly the described policies, after those that the account gives them.
// It also returns the account, or nil if there is none.
func (r *PolicyReader) Principal(described settings.Deployer) (*account.Principal, *account.Snapshot, error) {
	if described.As == "" && r.Live != nil {
		described.As = r.Live.Caller
	}
	return r.read(described)
}

// Anyone is Principal for someone whom the account does not have yet, and so gives only its organization's policies.
func (r *PolicyReader) Anyone(described settings.Deployer) (*account.Principal, *account.Snapshot, error) {
	described.As = ""
	return r.read(described)
}

func (r *PolicyReader) read(described settings.Deployer) (*account.Principal, *account.Snapshot, error) {
	snapshot, err := r.account(described.Account)
	if err != nil {
		return nil, nil, err
	}
	identity, identityErr := r.Policies(described.Policies, iam.IdentityLayer)
	boundary, boundaryErr := r.Policies(described.Boundary, iam.BoundaryLayer)
	session, sessionErr := r.Policies(described.SessionPolicies, iam.SessionLayer)
	scps, scpErr := r.Levels(described.SCPs, iam.SCPLayer)
	if err := errors.Join(identityErr, boundaryErr, sessionErr, scpErr); err != nil {
		return nil, nil, err
	}
	principal, err := findPrincipal(described, snapshot)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range principal.Unread {
		r.warn(name + " is not among the account's details, so answers that turn on it are unknown")
	}
	policies := &principal.Policies
	policies.Identity = append(policies.Identity, identity...)
	policies.Session = session
	policies.SCPs = append(policies.SCPs, scps...)
	if boundary != nil {
		policies.Boundary = boundary // A principal has one, so this replaces the account's.
	}
	return principal, snapshot, nil
}

// findPrincipal returns what the account, which may be nil, knows of the principal.
func findPrincipal(described settings.Deployer, snapshot *account.Snapshot) (*account.Principal, error) {
	as := described.As
	if snapshot == nil {
		ownsPolicies := arn.HasPrefix(as) && described.HasPolicies()
		if as != "" && !ownsPolicies {
			return nil, errors.New("--as needs --account FILE or --live, to find " + as + " in")
		}
		return &account.Principal{ARN: as}, nil
	}
	if as != "" {
		return snapshot.Principal(as)
	}
	anyone := &account.Principal{}
	snapshot.AddOrganization(anyone)
	return anyone, nil
}

func (r *PolicyReader) warn(text string) { r.Warnings = append(r.Warnings, text) }

// readDeployers reads those that the settings describe. Settings cannot ask for the network.
func (e *Engine) readDeployers() error {
	reader := PolicyReader{FS: e.Settings.FS()}
	e.deployers = map[*settings.Root]Deployer{}
	for _, root := range e.Settings.Roots {
		if root.Deployer == nil {
			continue
		}
		deployer, err := reader.Deployer(*root.Deployer)
		if _, isPlaced := errors.AsType[*source.Error](err); isPlaced {
			return err
		} else if err != nil {
			return root.Deployer.At.Errorf("%v", err)
		}
		e.deployers[root] = deployer
	}
	e.Warnings = append(e.Warnings, reader.Warnings...)
	return nil
}

// deployerOf returns who deploys the root or template at a path in an environment, which may be "".
func (e *Engine) deployerOf(path, environment string) Deployer {
	for _, root := range e.Settings.For(path, environment) {
		if deployer, ok := e.deployers[root]; ok {
			deployer.SessionLifetime = cmp.Or(e.options.Deployer.SessionLifetime, deployer.SessionLifetime)
			return deployer
		}
	}
	return e.options.Deployer
}

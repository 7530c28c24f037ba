package lint

import (
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/policy/iam"
)

// A PolicySet finds, among policies that hold together, the statement that makes up for a faulty one. It goes
// through them once for each action, and is not safe for concurrent use.
type PolicySet struct {
	policies  []*iam.Policy
	suppliers map[supply]*suppliers
}

// NewPolicySet returns the set of some policies, which are all used in the same way.
func NewPolicySet(policies ...*iam.Policy) *PolicySet {
	return &PolicySet{policies: policies, suppliers: map[supply]*suppliers{}}
}

// A supply is what a faulty statement needs of another: that it lists an action, and that the action works in it.
type supply struct {
	action  *catalog.Action
	effect  iam.Effect
	listing listing
}

// A listing is a way in which a statement can have an action.
type listing int

const (
	mayCover listing = iota
	inAction
	inNotAction
)

func (l listing) holds(s *iam.Statement, a *catalog.Action) bool {
	covers := s.CoversAction(a.String())
	switch l {
	case inAction:
		return !s.Actions.Not && covers == partial.Yes
	case inNotAction:
		return s.Actions.Not && covers == partial.No
	}
	return covers != partial.No
}

// suppliers are the statements that give one supply. A grant on one bucket is no substitute for a grant on
// another, so they are sorted by where they give it.
type suppliers struct {
	all []*iam.Statement
	// anywhere are not bound to a bucket.
	anywhere []*iam.Statement
	// byName has the others by their buckets' names, and byPattern by those with a wildcard or a hole.
	byName, byPattern map[string][]*iam.Statement
}

func (set *PolicySet) suppliersOf(wanted supply, use Use) *suppliers {
	if found := set.suppliers[wanted]; found != nil {
		return found
	}
	found := &suppliers{byName: map[string][]*iam.Statement{}, byPattern: map[string][]*iam.Statement{}}
	for _, policy := range set.policies {
		for i := range policy.Statements {
			s := &policy.Statements[i]
			// An opaque statement could be anything, and would excuse every defect beside it.
			if !s.Opaque && s.Effect == wanted.effect && wanted.listing.holds(s, wanted.action) {
				found.addIfItWorks(s, scopesOf(use, s), wanted.action)
			}
		}
	}
	set.suppliers[wanted] = found
	return found
}

func (found *suppliers) addIfItWorks(s *iam.Statement, scopes []scope, a *catalog.Action) {
	if !admitted(scopes, a) || neverMet(s, []*catalog.Action{a}) != nil {
		return
	}
	found.all = append(found.all, s)
	isOnBucket := a.Service.Prefix == "s3" && len(a.Resources) > 0
	if !isOnBucket || scopes == nil {
		found.anywhere = append(found.anywhere, s)
		return
	}
	for _, bucket := range bucketsOf(seq.Filter(scopes, func(sc scope) bool { return sc.admits(a) })) {
		if isPattern(bucket) {
			found.byPattern[bucket] = append(found.byPattern[bucket], s)
		} else {
			found.byName[bucket] = append(found.byName[bucket], s)
		}
	}
}

func isPattern(bucket string) bool { return hasWildcard(bucket) || !partial.Known(bucket) }

// An intent is a faulty statement, with the buckets that it names.
type intent struct {
	statement *iam.Statement
	buckets   []string
}

func (p *subject) intentOf(s *iam.Statement) intent {
	return intent{statement: s, buckets: bucketsOf(scopesOf(p.Use, s))}
}

// isSupplied reports whether a statement of the policy, or of its siblings, does what a faulty one was meant to.
func (p *subject) isSupplied(meant intent, wanted supply) bool {
	if p.own.suppliersOf(wanted, p.Use).serve(meant) {
		return true
	}
	return p.Siblings != nil && p.Siblings.suppliersOf(wanted, p.Use).serve(meant)
}

func (found *suppliers) serve(meant intent) bool {
	if meant.buckets == nil {
		return meant.sharesPrincipal(found.all)
	}
	return meant.sharesPrincipal(found.anywhere) || slices.ContainsFunc(meant.buckets, func(bucket string) bool {
		if isPattern(bucket) {
			return meant.isServedOn(bucket, found.byName) || meant.isServedOn(bucket, found.byPattern)
		}
		return meant.sharesPrincipal(found.byName[bucket]) || meant.isServedOn(bucket, found.byPattern)
	})
}

// isServedOn compares one of the intent's buckets with each of the suppliers'.
func (meant intent) isServedOn(bucket string, byBucket map[string][]*iam.Statement) bool {
	bucket = strings.ReplaceAll(bucket, "*", partial.Anonymous)
	for pattern, statements := range byBucket {
		if partial.Match(pattern, bucket) != partial.No && meant.sharesPrincipal(statements) {
			return true
		}
	}
	return false
}

func (meant intent) sharesPrincipal(others []*iam.Statement) bool {
	return slices.ContainsFunc(others, func(other *iam.Statement) bool { return samePrincipals(meant.statement, other) })
}

func samePrincipals(a, b *iam.Statement) bool {
	return len(a.Principals.Values) == 0 || slices.ContainsFunc(a.Principals.Values, func(p iam.Principal) bool {
		return slices.ContainsFunc(b.Principals.Values, func(q iam.Principal) bool { return q.Value == p.Value || q.Value == "*" })
	})
}

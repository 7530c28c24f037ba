package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// A Permission is a need as a policy spells it: with wildcards for holes.
type Permission struct {
	Action, Resource string
	// Key is a condition key that must be like Value, or empty.
	Key, Value string
}

// maxSpellings bounds the texts that the choices in one ARN are opened into.
const maxSpellings = 8

// Permissions returns what a policy must hold to allow a need, however its unknown values turn out.
func Permissions(n *analysis.Need, holes *partial.Holes) []Permission {
	values := []string{""}
	if sent := n.Context.Get(n.Pin); len(sent) == 1 {
		values = patterns(sent[0], holes)
	}
	var permissions []Permission
	for _, resource := range policyResources(n.Resources(), holes) {
		// A role that is named is narrow enough, and which service takes it is not always documented.
		isNamed := resource != "*" && !strings.HasSuffix(resource, "/*")
		needsCondition := n.Pin != passedToKey || !isNamed
		for _, value := range values {
			permission := Permission{Action: n.Action(), Resource: resource}
			if needsCondition && value != "" && value != "*" {
				permission.Key = n.Pin
				permission.Value = value
			}
			permissions = append(permissions, permission)
		}
	}
	return permissions
}

// policyResources spells ARNs that may have holes as patterns that IAM accepts.
func policyResources(arns []string, holes *partial.Holes) []string {
	var resources []string
	for _, text := range arns {
		for _, pattern := range patterns(text, holes) {
			resources = append(resources, withIAMPaths(wellFormed(pattern))...)
		}
	}
	return resources
}

// wellFormed widens a pattern that IAM would refuse: one without an ARN's six parts, or whose service is a wildcard.
func wellFormed(pattern string) string {
	// A wildcard may stand for the last two parts too.
	padded, isARN := arn.Parse(pattern + "::")
	if !isARN || strings.Contains(padded.Service, "*") {
		return "*"
	}
	if _, isWhole := arn.Parse(pattern); isWhole {
		return pattern
	}
	return arn.ARN{Partition: padded.Partition, Service: padded.Service, Region: "*", Account: "*", Resource: "*"}.String()
}

// withIAMPaths spells "role*/app" as "role/*/app" and "role/app", since IAM refuses one of its own ARNs that
// has no slash after the kind.
func withIAMPaths(pattern string) []string {
	parsed := arn.Of(pattern)
	kind, rest, hasWildcard := strings.Cut(parsed.Resource, "*")
	endsInKind := kind != "" && !strings.Contains(kind, "/")
	if parsed.Service != "iam" || !hasWildcard || !endsInKind {
		return []string{pattern}
	}
	spellings := []string{parsed.WithResource(kind + "/*" + rest).String()}
	if strings.HasPrefix(rest, "/") {
		spellings = append(spellings, parsed.WithResource(kind+rest).String())
	}
	return spellings
}

// patterns opens the choices in a text, and makes a wildcard of every other hole.
func patterns(text string, holes *partial.Holes) []string {
	var done []string
	for pending := []string{text}; len(pending) > 0; {
		text = pending[0]
		pending = pending[1:]
		if options := holes.Options(text); options != nil && len(done)+len(pending)+len(options) <= maxSpellings {
			pending = append(pending, options...)
			continue
		}
		pattern := strings.Map(func(r rune) rune {
			if partial.IsHole(r) {
				return '*'
			}
			return r
		}, strings.ReplaceAll(text, "${", "${$}{"))
		for strings.Contains(pattern, "**") {
			pattern = strings.ReplaceAll(pattern, "**", "*")
		}
		if pattern != "" {
			done = append(done, pattern)
		}
	}
	return done
}

// A Statement allows each of its actions on each of its resources, where Key, if it has one, is like one of Values.
type Statement struct {
	Actions, Resources []string
	Key                string
	Values             []string
}

// Statements returns statements that allow exactly the permissions, a service at a time.
func Statements(permissions []Permission) []Statement {
	var statements []Statement
	for _, p := range essential(permissions) {
		statements = append(statements, Statement{
			Actions:   []string{p.Action},
			Resources: []string{p.Resource},
			Key:       p.Key,
			Values:    []string{p.Value},
		})
	}
	for _, list := range []statementList{valuesOf, resourcesOf, actionsOf} {
		statements = joinAlong(list, statements)
	}
	slices.SortFunc(statements, func(a, b Statement) int {
		return cmp.Or(slices.Compare(a.Actions, b.Actions), slices.Compare(a.Resources, b.Resources), slices.Compare(a.Values, b.Values))
	})
	return statements
}

// A statementList picks one of a statement's three lists.
type statementList func(*Statement) *[]string

func actionsOf(s *Statement) *[]string   { return &s.Actions }
func resourcesOf(s *Statement) *[]string { return &s.Resources }
func valuesOf(s *Statement) *[]string    { return &s.Values }

// joinAlong makes one of the statements of a service that differ only in one list.
func joinAlong(list statementList, statements []Statement) []Statement {
	var joined []Statement
	positions := map[string]int{}
	for _, s := range statements {
		service, _, _ := strings.Cut(s.Actions[0], ":")
		items := *list(&s)
		*list(&s) = nil
		rest := fmt.Sprintf("%s %q", service, s)
		if _, ok := positions[rest]; !ok {
			positions[rest] = len(joined)
			joined = append(joined, s)
		}
		all := list(&joined[positions[rest]])
		*all = append(*all, items...)
	}
	for i := range joined {
		slices.Sort(*list(&joined[i]))
	}
	return joined
}

// essential drops the permissions that another one covers.
func essential(permissions []Permission) []Permission {
	distinct := map[Permission]bool{}
	var withWildcards []Permission
	for _, p := range permissions {
		if !distinct[p] && strings.Contains(p.Resource+p.Value, "*") {
			withWildcards = append(withWildcards, p)
		}
		distinct[p] = true
	}
	wide := newCoverIndex(withWildcards)
	var kept []Permission
	for p := range distinct {
		isAlsoUnconditional := p.Key != "" && distinct[Permission{Action: p.Action, Resource: p.Resource}]
		isWider := func(other Permission) bool { return other.covers(p) && !p.covers(other) }
		if !isAlsoUnconditional && !slices.ContainsFunc(wide.mayCover(p), isWider) {
			kept = append(kept, p)
		}
	}
	return kept
}

// covers reports whether p allows all that another permission for its action does.
func (p Permission) covers(other Permission) bool {
	coversCondition := p.Key == "" || p.Key == other.Key && partial.Match(p.Value, other.Value) == partial.Yes
	return coversCondition && partial.Match(p.Resource, other.Resource) == partial.Yes
}

package estate

import (
	"slices"

	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/seq"
)

// addUp returns what any root says of something that one root defines.
func (e *Estate) addUp(q Question) Answer {
	switch {
	case q.Kind == Unread:
		return Answer{Doubt: e.unreadNear(q.Scope)}
	case q.Kind == Reading && e.doubted[q.Definer]:
		return Answer{} // Others may read it too.
	}
	var answer Answer
	for _, entry := range e.entriesAbout(q) {
		if about := e.isAbout(entry, q); about != partial.No {
			answer.Matches = append(answer.Matches, Match{published: entry, Maybe: about == partial.Unknown})
		}
	}
	return answer
}

// unreadNear names a root, or a part of one, that was not read and may deploy to a scope, or returns "".
func (e *Estate) unreadNear(scope Scope) string {
	const mayGrant = " was not read, and may grant it"
	for _, root := range e.unread() {
		if root.scope.sharesStage(scope) {
			return root.path + mayGrant
		}
	}
	for _, part := range e.entries[key{kind: Unread}] {
		if part.Scope.sharesStage(scope) {
			return "in " + part.Root.String() + ", " + part.Unseen + mayGrant
		}
	}
	return ""
}

func (e *Estate) entriesAbout(q Question) []*published {
	switch {
	case q.Kind == Reading:
		return e.entries[key{kind: Reading, name: q.Name}] // The asker's own count too.
	case q.IsLoose:
		mayBeMeant := func(entry *published) bool { return entry.Name != q.Name && mayEqual(entry.Name, q.Name) }
		return append(e.named(q), seq.Filter(others(q.asker, e.entries[unnamed(q.Kind)]), mayBeMeant)...)
	}
	return e.named(q)
}

func (e *Estate) isAbout(entry *published, q Question) partial.Truth {
	isLinked := entry.Definer != Root{}
	switch {
	case q.Kind == Reading:
		return partial.Of(entry.Definer == q.Definer)
	case entry.Root.Path == q.Definer.Path:
		return partial.No // What it defines comes with all that it says of that.
	case q.IsLoose:
		return partial.Of(!isLinked && entry.Scope.mayShareAccount(q.Scope))
	case isLinked:
		return partial.Of(entry.Definer == q.Definer).And(e.serves(entry, q.askersScope))
	case q.Kind == Handover && slices.Contains(e.reads[entry.Root], q.Definer):
		return partial.Yes
	case q.Definer == Root{}:
		return entry.Scope.shares(q.Scope) // The question is about no one thing, so there is no link to be made.
	}
	return entry.Scope.shares(q.Scope).And(partial.Unknown)
}

// serves reports whether a grant on a role that several environments use counts in one of them. It does not if the
// granting root is deployed there too, and so decides that for itself: one environment must not hide another's error.
func (e *Estate) serves(grant *published, scope Scope) partial.Truth {
	isThere := func(environment string) bool { return scope.InStage(environment).sharesStage(scope) }
	switch {
	case grant.Scope.sharesStage(scope):
		return partial.Yes
	case grant.Root.Environment != "" && slices.ContainsFunc(e.environments[grant.Root.Path], isThere):
		return partial.No
	}
	return partial.Unknown
}

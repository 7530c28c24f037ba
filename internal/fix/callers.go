package fix

import (
	"maps"
	"slices"
	"sync"

	"github.com/rolecall/rolecall/internal/engine"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/estate"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// callers finds the roots that an edit of a module or template would change.
type callers struct {
	roots   map[estate.Root]*root
	bounds  *bounds
	reload  func(engine.Root) (*deploy.Deployment, error)
	byScope map[string][]*root
}

// of returns the roots that a scope is part of. Those that were let go are parsed again, but not evaluated.
func (c *callers) of(scope string) []*root {
	if c.byScope == nil {
		c.index()
	}
	var loads sync.WaitGroup
	for _, r := range c.byScope[scope] {
		if r.Deployment == nil {
			// One that cannot be read again, as standard input cannot, is left out below.
			loads.Go(func() { r.Deployment, _ = c.reload(r.Root) })
		}
	}
	loads.Wait()
	c.byScope[scope] = slices.DeleteFunc(c.byScope[scope], func(r *root) bool { return r.Deployment == nil })
	return c.byScope[scope]
}

// ofAny returns the roots that any of the scopes is part of, each once.
func (c *callers) ofAny(scopes []string) []*root {
	var roots []*root
	for _, scope := range phrase.Unique(scopes) {
		roots = append(roots, c.of(scope)...)
	}
	return phrase.Unique(roots)
}

func (c *callers) index() {
	c.byScope = map[string][]*root{}
	for _, key := range slices.SortedFunc(maps.Keys(c.roots), estate.Root.Compare) {
		r := c.roots[key]
		for _, scope := range r.Scopes {
			scope = c.bounds.resolve(scope)
			// A root may reach one folder by two paths.
			if found := c.byScope[scope]; len(found) == 0 || found[len(found)-1] != r {
				c.byScope[scope] = append(found, r)
			}
		}
	}
}

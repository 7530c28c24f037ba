package engine

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
)

// A coverage records which files of a search were read as part of a deployment, and which could not be read.
// Its zero value is ready, and it is safe for concurrent use.
type coverage struct {
	mutex sync.Mutex
	// hosts has, for each template that was read as a stack, the paths of the deployments that create that stack.
	hosts map[string][]string
	// used has the files that Terraform's expressions have read, as with file and templatefile.
	used   map[string]bool
	unread []model.Unchecked
}

// note records the files that were read through an input. Expressions read theirs only as they are evaluated.
func (c *coverage) note(found input) {
	if found.deployment != nil {
		c.noteStacks(found.deployment)
	}
	if found.module != nil {
		c.noteUsed(found.module.FilesRead())
	}
}

// noteStacks records the templates that a deployment has read as stacks of its own.
func (c *coverage) noteStacks(deployment *deploy.Deployment) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.hosts == nil {
		c.hosts = map[string][]string{}
	}
	for _, block := range deployment.Blocks {
		if block.Host() == nil {
			continue
		}
		path := filepath.Clean(block.At.Path())
		if !slices.Contains(c.hosts[path], deployment.Path) {
			c.hosts[path] = append(c.hosts[path], deployment.Path)
		}
	}
}

// isNested reports whether a template counts through another deployment. Two that nest each other both stand alone.
func (c *coverage) isNested(path string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.ContainsFunc(c.hosts[path], func(host string) bool { return !slices.Contains(c.hosts[host], path) })
}

func (c *coverage) noteUsed(paths []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.used == nil {
		c.used = map[string]bool{}
	}
	for _, path := range paths {
		c.used[path] = true
	}
}

func (c *coverage) isUsed(path string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.used[path]
}

// list records files that could be deployments, and were not checked.
func (c *coverage) list(unread ...model.Unchecked) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.unread = append(c.unread, unread...)
}

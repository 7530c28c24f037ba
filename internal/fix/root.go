package fix

import (
	"github.com/rolecall/rolecall/internal/engine"
	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/estate"
)

// A root is a deployment that was checked.
type root struct {
	engine.Root
	// Each of these is made when first needed, so that no repair has to go through all the blocks.
	byName    map[name]*deploy.Block
	bySite    map[site][]*deploy.Block
	relations *relations
	// climbed has the depths that a planned order may lead up to from a lesser one.
	climbed map[int]bool
}

// key tells a deployment from the others of a check, and is the same in the next check.
func (r *root) key() estate.Root { return estate.Root{Path: r.Path, Environment: r.Environment} }

// A name is a block's key in one call of a module.
type name struct {
	call *deploy.Block
	key  string
}

// A site is a place in the text where an order can be written. Every call of its module has a block for it.
type site struct{ scope, key string }

// keyOf returns what a block is called within its scope.
func keyOf(block *deploy.Block) string {
	if _, declaration := terraform.Syntax(block); declaration != nil {
		return declaration.Key
	}
	return block.Name
}

func keysOf(blocks []*deploy.Block) []string {
	keys := make([]string, len(blocks))
	for i, block := range blocks {
		keys[i] = keyOf(block)
	}
	return keys
}

// writtenAt returns the block in whose text the order of a block is written: for a module's input that
// is the call, and for the start of a stack the resource that creates it.
func writtenAt(block *deploy.Block) *deploy.Block {
	switch {
	case block.Kind == deploy.Variable && block.Module != nil:
		return block.Module
	case block.Creator != nil:
		return block.Creator
	}
	return block
}

// lookup returns the block that a key names within a call, or nil. For a module, that is its end.
func (r *root) lookup(call *deploy.Block, key string) *deploy.Block {
	if r.byName == nil {
		r.byName = make(map[name]*deploy.Block, len(r.Deployment.Blocks))
		for _, block := range r.Deployment.Blocks {
			if block.Kind != deploy.ModuleStart {
				r.byName[name{block.Module, keyOf(block)}] = block
			}
		}
	}
	return r.byName[name{call, key}]
}

// siblings returns the blocks that some keys name where a holder's order is written.
func (r *root) siblings(holder *deploy.Block, keys []string) []*deploy.Block {
	var blocks []*deploy.Block
	for _, key := range keys {
		if block := r.lookup(writtenAt(holder).Module, key); block != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// noteOrder records that holder may come to wait for earlier, which unlike a written order can lead to a deeper block.
func (r *root) noteOrder(holder, earlier *deploy.Block) {
	if r.climbed == nil {
		r.climbed = map[int]bool{}
	}
	for depth := holder.Depth() + 1; depth <= earlier.Depth(); depth++ {
		r.climbed[depth] = true
	}
}

// leastDepthToReach bounds a search: no block of a lesser depth waits for this one, even by the planned orders.
func (r *root) leastDepthToReach(block *deploy.Block) int {
	depth := block.Depth()
	for r.climbed[depth] {
		depth--
	}
	return depth
}

// whole returns the block that is done when all of a module or stack is.
func (r *root) whole(start *deploy.Block) *deploy.Block {
	if start.Creator != nil {
		return start.Creator
	}
	return r.lookup(start.Module, keyOf(start))
}

// isInside reports whether a block belongs to a call, at any depth. All belongs to the nil call.
func isInside(block, call *deploy.Block) bool {
	for ; block != nil; block = block.Module {
		if block.Module == call {
			return true
		}
	}
	return false
}

// standIn returns the block itself, or the start of the module that holds it, within a call that it is inside.
func standIn(block, call *deploy.Block) *deploy.Block {
	for block.Module != call {
		block = block.Module
	}
	return block
}

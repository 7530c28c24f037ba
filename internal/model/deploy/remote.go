package deploy

// An Input is a variable that the user's own call of a remote module can set.
type Input struct {
	Name    string
	IsGiven bool
	// IsFlag says that it is true or false, and so holds no part of a policy.
	IsFlag bool
}

// A Callee is an Expander that knows how the user can reach into a remote module.
type Callee interface {
	// Input describes a variable. ok is false for any other block, and for a variable that only another remote module sets.
	Input() (input Input, ok bool)
	// Switches returns the inputs that are false, and must all be true for the block to have an instance.
	Switches() []string
}

// OwnCall returns the block itself if it is the user's own, or else their call of the remote module that it is in.
func (d *Deployment) OwnCall(block *Block) *Block {
	for ; block != nil; block = block.Module {
		if !block.At.IsRemote() {
			return block
		}
	}
	return d.RemoteSource
}

// UnreadBetween returns a module that was not read, if b waits for other only by way of such modules. Since each of its
// outputs is merely taken to wait for all its inputs, b may not wait for other at all.
func (b *Block) UnreadBetween(other *Block) *Block {
	if b.chainAvoiding(other, func(block *Block) bool { return block.Unread }) != nil {
		return nil
	}
	return FirstUnread(b.Chain(other))
}

// FirstUnread returns the first module on a chain that was not read, or nil. The chain's end does not count.
func FirstUnread(chain []Edge) *Block {
	for i, edge := range chain {
		if edge.To.Unread && i < len(chain)-1 {
			return edge.To
		}
	}
	return nil
}

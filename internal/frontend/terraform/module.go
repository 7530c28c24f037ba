package terraform

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/outline"
	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

const maxModuleDepth = 64

// A module is one call of a module, or the root, before count and for_each.
type module struct {
	root *Root
	// config is nil if the module could not be read.
	config *config.Module
	parent *module
	call   *config.Declaration
	// prefix is "module.a.module.b.", and key "a.b" as `terraform init` records it.
	prefix, key string
	start, end  *deploy.Block
	// blocks has the block of each declaration, by its index. For a call, that is its end.
	blocks   []*deploy.Block
	children map[*config.Declaration]*module
	// forgivesFaults is set in a remote module that Terraform did not install. A fault there only leaves it unread.
	forgivesFaults bool

	// expanded says that instances is worked out, or being so.
	expanded  bool
	instances []*moduleInstance
}

// A node is this package's side of a block.
type node struct {
	module      *module
	declaration *config.Declaration
	block       *deploy.Block
}

var kinds = map[string]deploy.Kind{
	"resource": deploy.Managed, "data": deploy.Data, "ephemeral": deploy.Data, "local": deploy.Local,
	"variable": deploy.Variable, "output": deploy.Output, "provider": deploy.Provider, "module": deploy.ModuleEnd,
}

// declare adds the blocks of the module and of all that it calls.
func (m *module) declare() error {
	maps.Copy(m.root.texts, m.config.Files)
	if !m.isLocalCall() {
		m.prefetch()
	}
	m.markSecrets()
	m.blocks = make([]*deploy.Block, len(m.config.Declarations))
	for i, declaration := range m.config.Declarations {
		m.blocks[i] = m.addBlock(kinds[declaration.Keyword], declaration)
		if declaration.Keyword == "module" {
			if err := m.declareCall(declaration); err != nil {
				return err
			}
		}
	}
	for _, unchecked := range m.config.Unchecked {
		m.root.Skip(unchecked)
		if unchecked.Kind == model.MissingFile {
			m.root.UnreadFile = unchecked.Address
		}
	}
	for _, duplicate := range m.config.Duplicates {
		m.root.Skip(model.Unchecked{
			Kind: model.Duplicate, Address: m.prefix + duplicate.Key, At: duplicate.At,
			Reason: "it is declared twice, and only the one at " + m.config.Lookup(duplicate.Key).At.String() + " was read: rename or remove one",
		})
	}
	return nil
}

func (m *module) addBlock(kind deploy.Kind, declaration *config.Declaration) *deploy.Block {
	n := &node{module: m, declaration: declaration}
	n.block = m.root.Add(&deploy.Block{
		Kind: kind, Address: m.prefix + declaration.Key, Type: declaration.Type, Name: declaration.Name,
		Module: m.start, At: declaration.At, Extent: declaration.Extent, Expander: n,
	})
	return n.block
}

func (m *module) declareCall(call *config.Declaration) error {
	child := &module{
		root: m.root, parent: m, call: call,
		prefix: m.prefix + call.Key + ".", key: keyOfCall(m.key, call),
		start: m.addBlock(deploy.ModuleStart, call), end: m.blocks[call.Index],
		forgivesFaults: m.forgivesFaults,
	}
	if m.children == nil {
		m.children = map[*config.Declaration]*module{}
	}
	m.children[call] = child
	if err := child.read(); err != nil {
		return err
	}
	if child.config == nil {
		child.start.Unread = true
		child.end.Unread = true
		return nil
	}
	if !child.isOutline() {
		m.root.Called = append(m.root.Called, child.config.Dir)
	}
	return child.declare()
}

// read parses a called module. It leaves config nil, and tells the user, if the module is not to be had.
func (m *module) read() error {
	address, constraint := sourceOf(m.call)
	if isLocalSource(address) {
		return m.readLocal(filepath.Join(m.parent.config.Dir, address))
	}
	installed, isInstalled := m.root.installedModule(m.key)
	if isInstalled && m.root.prefers(installed, address, constraint) {
		m.root.useInstalled(installed)
		return m.readDir(m.root.packages, installed.Dir, model.RemoteModule, "the module is no longer at %s: run terraform init")
	}
	dir, err := m.root.remoteModule(address, constraint)
	if err == nil {
		m.forgivesFaults = true
		return m.readDir(m.root.packages, dir, model.RemoteModule, "there is no module at %s")
	}
	if errors.Is(err, remote.ErrNotFetched) {
		err = m.root.whyNotInstalled(m.key, address, constraint)
	}
	if dir, ok := outline.Find(address); ok && m.root.loader.plan == nil {
		return m.readOutline(dir, err)
	}
	m.skip(model.RemoteModule, err.Error())
	return nil
}

func keyOfCall(callerKey string, call *config.Declaration) string {
	return strings.TrimPrefix(callerKey+"."+call.Name, ".")
}

// sourceOf returns a call's source address and version constraint. One that is not plain text is "".
func sourceOf(call *config.Declaration) (address, constraint string) {
	address, _ = config.Literal(call.Argument("source"))
	constraint, _ = config.Literal(call.Argument("version"))
	return strings.ReplaceAll(address, `\`, "/"), constraint
}

func isLocalSource(address string) bool {
	first, _, _ := strings.Cut(address, "/")
	return first == "." || first == ".."
}

func (m *module) isLocalCall() bool {
	if m.call == nil {
		return false
	}
	address, _ := sourceOf(m.call)
	return isLocalSource(address)
}

func (m *module) readLocal(dir string) error {
	if pkg, _ := m.root.packages.describe(dir); m.call.At.IsRemote() && pkg == "" {
		m.skip(model.MissingModule, "the source leads out of "+m.call.At.File.Remote+", which Terraform does not allow")
		return nil
	}
	return m.readDir(m.root.filesOfSource(dir), dir, model.MissingModule, "there is no module at %s")
}

// readDir takes what to tell the user if dir holds no module, as a format for the folder's name.
func (m *module) readDir(files source.FS, dir string, missing model.UncheckedKind, format string) error {
	err := m.checkNesting(dir)
	if err == nil {
		m.config, err = m.readWithinLimits(files, dir)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, config.ErrNoConfiguration):
		_, shown := m.root.packages.describe(dir)
		m.skip(missing, fmt.Sprintf(format, shown))
	case errors.Is(err, source.ErrOutside):
		m.skip(model.MissingModule, "the module was not read: "+err.Error())
	case errors.Is(err, source.ErrOverLimit):
		m.skip(model.OverLimit, "the module was not read: "+err.Error())
	case err != nil && m.forgivesFaults:
		first, _, _ := strings.Cut(err.Error(), "\n")
		m.skip(model.RemoteModule, "the module cannot be read: "+first)
	default:
		return err
	}
	return nil
}

// readWithinLimits counts a module's text once, and its blocks for each call. Modules that each call the next
// twice double at every level.
func (m *module) readWithinLimits(files source.FS, dir string) (*config.Module, error) {
	root := m.root
	if err := root.parsed.Check(m.call.At); err != nil {
		return nil, err
	}
	called, err := root.readCalled(files, dir)
	if errors.Is(err, source.ErrOverLimit) {
		root.parsed.Exhaust() // Finding that out took as long as a whole deployment may.
	}
	if err != nil {
		return nil, err
	}
	if !root.counted[called] {
		root.counted[called] = true
		root.parsed.Add(called.Parsed)
	}
	if err := root.parsed.Check(m.call.At); err != nil {
		return nil, err
	}
	if len(root.Blocks)+len(called.Declarations) > config.MaxBlocks {
		return nil, m.call.At.OverLimitf("it passes the limit of %d blocks for one deployment", config.MaxBlocks)
	}
	return called, nil
}

// readOutline takes the reason that the module itself is not to be had.
func (m *module) readOutline(dir string, reason error) (err error) {
	if !outline.IsWhole(dir) {
		m.skip(model.RemoteModule, "only a built-in outline of it was read, since "+reason.Error())
	}
	m.config, err = outline.Read(dir, m.call)
	return err
}

func (m *module) skip(kind model.UncheckedKind, reason string) {
	m.root.Skip(model.Unchecked{Kind: kind, Address: m.end.Address, At: m.call.At, Reason: reason})
}

// isOutline reports whether one of package outline's stands in for the module.
func (m *module) isOutline() bool { return m.config != nil && m.config.StandsAt.File != nil }

func (m *module) checkNesting(dir string) error {
	depth := 0
	for caller := m.parent; caller != nil; caller = caller.parent {
		if caller.config.Dir == dir {
			return m.call.At.Errorf("module %q calls the module that it is in, without end", m.call.Name)
		}
		depth++
	}
	if depth > maxModuleDepth {
		return m.call.At.Errorf("modules nest more deeply than the limit of %d", maxModuleDepth)
	}
	return nil
}

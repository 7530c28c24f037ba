package terraform

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A moduleInstance evaluates the declarations of a module, each once and only when asked.
type moduleInstance struct {
	*module
	caller *moduleInstance
	// callScope is the caller's, with this instance's count or each.
	callScope *expr.Scope
	// path is the prefix of addresses, with instance keys.
	path string
	// maybe says that whether the instance exists turns on unknown values.
	maybe bool
	scope *expr.Scope

	values    map[*config.Declaration]cty.Value
	resources expansions[*resource]
	calls     expansions[*moduleInstance]
}

// expansions holds those that are worked out so far.
type expansions[T any] map[*config.Declaration]*expansion[T]

// An expansion is the instances of a resource or a module call.
type expansion[T any] struct {
	how       repetition
	repeats   []repeat
	instances []T
}

func newModuleInstance(m *module, caller *moduleInstance, r repeat) *moduleInstance {
	instance := &moduleInstance{
		module: m, caller: caller, callScope: r.scope,
		values:    map[*config.Declaration]cty.Value{},
		resources: expansions[*resource]{},
		calls:     expansions[*moduleInstance]{},
	}
	if caller != nil {
		instance.path = caller.path + m.call.Key + r.suffix + "."
		instance.maybe = caller.maybe || r.Maybe
	}
	instance.scope = expr.NewScope(instance)
	return instance
}

func (m *module) allInstances() []*moduleInstance {
	if m.expanded {
		return m.instances
	}
	m.expanded = true
	if m.parent == nil {
		m.instances = []*moduleInstance{newModuleInstance(m, nil, repeat{})}
		return m.instances
	}
	for _, caller := range m.parent.allInstances() {
		m.instances = append(m.instances, caller.callsOf(m.call).instances...)
	}
	return m.instances
}

// expand memoises an expansion. One that its own count refers to is empty while it is worked out.
func expand[T any](m *moduleInstance, known expansions[T], declaration *config.Declaration, create func(repeat) T) *expansion[T] {
	if x, ok := known[declaration]; ok {
		return x
	}
	x := &expansion[T]{how: byCount}
	known[declaration] = x
	x.how, x.repeats = m.repeats(declaration)
	for _, r := range x.repeats {
		x.instances = append(x.instances, create(r))
	}
	return x
}

func (m *moduleInstance) callsOf(call *config.Declaration) *expansion[*moduleInstance] {
	return expand(m, m.calls, call, func(r repeat) *moduleInstance { return newModuleInstance(m.children[call], m, r) })
}

func (m *moduleInstance) resourcesOf(declaration *config.Declaration) *expansion[*resource] {
	return expand(m, m.resources, declaration, func(r repeat) *resource { return newResource(m, declaration, r) })
}

// Instances implements deploy.Expander.
func (n *node) Instances() []*deploy.Resource {
	var all []*deploy.Resource
	imported := n.module.root.top.config.Imported
	for _, m := range n.module.allInstances() {
		for _, r := range m.resourcesOf(n.declaration).instances {
			all = append(all, &deploy.Resource{
				Block: n.block, Address: r.address, Maybe: r.maybe, Imported: imported[r.address], Body: r,
			})
		}
	}
	return n.module.root.withChanges(n.block, all)
}

// Dormant implements deploy.Sleeper.
func (n *node) Dormant() *deploy.Resource {
	modules := n.module.allInstances()
	if len(modules) == 0 {
		return nil
	}
	m := modules[0]
	e := m.root.evaluator
	scope := m.scope.With("count", e.Unknown("count")).With("each", e.Unknown("each"))
	r := newResource(m, n.declaration, repeat{scope: scope})
	return &deploy.Resource{Block: n.block, Address: r.address, Maybe: true, Body: r}
}

// Resolve implements expr.Names.
func (m *moduleInstance) Resolve(reference hcl.Traversal) (cty.Value, int) {
	if declaration, used := m.lookup(reference); declaration != nil {
		return m.value(declaration), used
	}
	if len(reference) < 2 {
		return cty.NilVal, 0
	}
	switch reference.RootName() + "." + stepName(reference[1]) {
	case "path.module":
		if relative, err := filepath.Rel(m.root.files.Abs("."), repository.Abs(m.config.Dir)); err == nil {
			return cty.StringVal(filepath.ToSlash(relative)), 2
		}
	case "path.root":
		return cty.StringVal("."), 2
	case "path.cwd":
		return cty.StringVal(filepath.ToSlash(m.root.files.Abs("."))), 2
	case "terraform.workspace", "tofu.workspace", "terraform.env":
		return m.root.workspace(), 2
	}
	return cty.NilVal, 0
}

// value returns what a reference to a declaration gives.
func (m *moduleInstance) value(declaration *config.Declaration) cty.Value {
	if value, ok := m.values[declaration]; ok {
		return value
	}
	m.values[declaration] = cty.StringVal(partial.Anonymous) // What a cycle sees.
	value := m.evaluate(declaration)
	m.values[declaration] = value
	return value
}

func (m *moduleInstance) evaluate(declaration *config.Declaration) cty.Value {
	e := m.root.evaluator
	switch declaration.Keyword {
	case "variable":
		return m.variable(declaration)
	case "local", "output":
		argument := declaration.Argument("value")
		if argument == nil {
			return e.Unknown("")
		}
		value := e.Eval(argument, m.scope)
		if m.root.isSensitive(declaration) {
			return m.root.conceal(value, m.path+declaration.Name)
		}
		return value
	case "module":
		x := m.callsOf(declaration)
		return collect(e, x.how, x.repeats, func(i int) cty.Value { return x.instances[i].outputs() })
	}
	x := m.resourcesOf(declaration)
	return collect(e, x.how, x.repeats, func(i int) cty.Value {
		return e.Object(x.instances[i].address, x.instances[i].referTo)
	})
}

// outputs returns the module as its caller sees it.
func (m *moduleInstance) outputs() cty.Value {
	e := m.root.evaluator
	label := strings.TrimSuffix(m.path, ".")
	if m.config == nil {
		return e.Unknown(label)
	}
	// An outline leaves out some of its module's outputs.
	var omitted cty.Value
	if m.isOutline() {
		omitted = e.Unknown(label)
	}
	outputs := e.Object(label, func(name string) (cty.Value, bool) {
		if output := m.config.Lookup("output." + name); output != nil {
			return m.value(output), true
		}
		if !m.isOutline() {
			return cty.NilVal, false
		}
		value, _, ok := e.Lookup(omitted, name)
		return value, ok
	})
	m.root.outputNames[outputs.AsString()] = m.plainOutputs
	return outputs
}

// plainOutputs yields the names of the module's outputs that are not sensitive.
func (m *moduleInstance) plainOutputs(yield func(string) bool) {
	for _, output := range m.config.Declarations {
		isPlain := output.Keyword == "output" && m.flag(output, "sensitive") != partial.Yes
		if isPlain && !yield(output.Name) {
			return
		}
	}
}

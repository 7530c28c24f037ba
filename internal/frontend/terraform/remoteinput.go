package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model/deploy"
)

// remoteSource returns what stands for the call of a root module that is remote, or nil.
// A comment anywhere in the file that names the source is a comment on it.
func (r *Root) remoteSource() *deploy.Block {
	if pkg, _ := r.packages.describe(r.top.config.Dir); pkg == "" || r.unit == nil {
		return nil
	}
	file := r.unit.At.File
	return &deploy.Block{Kind: deploy.ModuleStart, At: r.unit.At, Extent: file.Range(0, len(file.Text))}
}

// isCalledByUser is true of a root module too.
func (m *module) isCalledByUser() bool { return m.call == nil || !m.call.At.IsRemote() }

// Input implements deploy.Callee.
func (n *node) Input() (deploy.Input, bool) {
	m := n.module
	if n.block.Kind != deploy.Variable || !m.isCalledByUser() {
		return deploy.Input{}, false
	}
	wanted, _ := variableType(n.declaration)
	input := deploy.Input{Name: n.declaration.Name, IsFlag: wanted == cty.Bool}
	if m.call != nil {
		input.IsGiven = m.call.Argument(input.Name) != nil
	} else if m.root.unit != nil {
		input.IsGiven = !m.root.unit.Input(input.Name).IsNull()
	}
	return input, true
}

// Switches implements deploy.Callee.
func (n *node) Switches() []string {
	instances := n.module.allInstances()
	if len(instances) == 0 {
		return nil
	}
	seen := map[*config.Declaration]bool{}
	return slices.Concat(
		instances[0].switchesIn(n.declaration.Argument("count"), seen),
		instances[0].switchesIn(n.declaration.Argument("for_each"), seen),
	)
}

// switchesIn reads a condition such as `local.create && var.attach_policy ? 1 : 0`, and passes over any other form.
func (m *moduleInstance) switchesIn(condition hclsyntax.Expression, seen map[*config.Declaration]bool) []string {
	switch condition := condition.(type) {
	case *hclsyntax.ConditionalExpr:
		return m.switchesIn(condition.Condition, seen)
	case *hclsyntax.ForExpr:
		return m.switchesIn(condition.CondExpr, seen)
	case *hclsyntax.ParenthesesExpr:
		return m.switchesIn(condition.Expression, seen)
	case *hclsyntax.BinaryOpExpr:
		if condition.Op == hclsyntax.OpLogicalAnd {
			return slices.Concat(m.switchesIn(condition.LHS, seen), m.switchesIn(condition.RHS, seen))
		}
	case *hclsyntax.ScopeTraversalExpr:
		return m.switchesBehind(condition.Traversal, seen)
	}
	return nil
}

func (m *moduleInstance) switchesBehind(reference hcl.Traversal, seen map[*config.Declaration]bool) []string {
	named, _ := m.lookup(reference)
	if named == nil || seen[named] {
		return nil
	}
	seen[named] = true
	switch {
	case named.Keyword == "local":
		return m.switchesIn(named.Argument("value"), seen)
	case named.Keyword != "variable" || !m.variable(named).RawEquals(cty.False):
		return nil
	case m.isCalledByUser():
		return []string{named.Name}
	}
	return m.caller.switchesIn(m.call.Argument(named.Name), seen)
}

package terraform

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// isSensitive reports whether a declaration is that of a variable whose value must not be printed.
func (r *Root) isSensitive(declaration *config.Declaration) bool {
	isSet := func(name string) bool {
		argument := declaration.Argument(name)
		return argument != nil && expr.Truth(r.evaluator.Eval(argument, constants)) == partial.Yes
	}
	return declaration.Keyword == "variable" && (isSet("sensitive") || isSet("ephemeral"))
}

// markSecrets keeps the defaults of the module's sensitive variables, and what its call gives them, out of quoted lines.
func (m *module) markSecrets() {
	for _, declaration := range m.config.Declarations {
		if !m.root.isSensitive(declaration) {
			continue
		}
		m.root.markSecret(declaration.Argument("default"))
		if m.call != nil {
			m.root.markSecret(m.call.Argument(declaration.Name))
		}
	}
}

// markGivenSecrets does the same for the values that variable files give to the root module.
func (r *Root) markGivenSecrets(top *config.Module, given map[string]hclsyntax.Expression) {
	for name, value := range given {
		if variable := top.Lookup("var." + name); variable != nil && r.isSensitive(variable) {
			r.markSecret(value)
		}
	}
}

// markSecret leaves alone a value that is missing or empty, or that is computed from others.
func (r *Root) markSecret(value hclsyntax.Expression) {
	if value != nil && len(value.Variables()) == 0 && !isEmpty(r.evaluator.Eval(value, constants)) {
		r.rangeOf(value.Range()).MarkSecret()
	}
}

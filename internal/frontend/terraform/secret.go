package terraform

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// isSensitive reports whether a declaration is that of a variable or an output whose value must not be printed.
func (r *Root) isSensitive(declaration *config.Declaration) bool {
	isSet := func(name string) bool {
		argument := declaration.Argument(name)
		return argument != nil && expr.Truth(r.evaluator.Eval(argument, constants)) == partial.Yes
	}
	canBeSensitive := declaration.Keyword == "variable" || declaration.Keyword == "output"
	return canBeSensitive && (isSet("sensitive") || isSet("ephemeral"))
}

// markSecrets keeps what is written for the module's sensitive variables and outputs, or passed to the function
// sensitive, out of quoted lines.
func (m *module) markSecrets() {
	for _, declaration := range m.config.Declarations {
		m.root.markSensitiveCalls(declaration)
		switch {
		case !m.root.isSensitive(declaration):
		case declaration.Keyword == "output":
			m.root.markSecretParts(declaration.Argument("value"))
		default:
			m.root.markSecret(declaration.Argument("default"))
			if m.call != nil {
				m.root.markSecret(m.call.Argument(declaration.Name))
			}
		}
	}
}

func (r *Root) markSensitiveCalls(declaration *config.Declaration) {
	if !bytes.Contains(declaration.Extent.Bytes(), []byte("sensitive(")) {
		return
	}
	_ = hclsyntax.VisitAll(declaration.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		if isCall && strings.TrimPrefix(call.Name, "core::") == "sensitive" {
			for _, argument := range call.Args {
				r.markSecretParts(argument)
			}
		}
		return nil
	})
}

// markSecretParts marks all of a constant, and the constant strings in any other value.
func (r *Root) markSecretParts(value hclsyntax.Expression) {
	if value == nil || len(value.Variables()) == 0 {
		r.markSecret(value)
		return
	}
	_ = hclsyntax.VisitAll(value, func(node hclsyntax.Node) hcl.Diagnostics {
		if text, isText := node.(*hclsyntax.TemplateExpr); isText {
			r.markSecret(text)
		}
		return nil
	})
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

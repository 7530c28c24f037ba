package environment

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/text/lazy"
)

// standIn matches what people commit in place of a value: words to themselves, or a token for a pipeline to replace.
var standIn = lazy.Regexp(`(?i:replace[-_ ]?(me|with)|change[-_ ]?me|\byour[-_]|placeholder|x{5})|` +
	`\b(TODO|TBD|REPLACE)\b|ACCOUNT[-_]?ID|<[\w -]+>|#\{.+\}|\{\{.+\}\}|__\w+__`)

// IsStandIn reports whether a value in a variable file is, or holds, text that is replaced before it is deployed.
func IsStandIn(value hclsyntax.Expression) bool {
	found := false
	_ = hclsyntax.VisitAll(value, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor finds no faults.
		if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
			found = found || standIn().MatchString(literal.Val.AsString())
		}
		return nil
	})
	return found
}

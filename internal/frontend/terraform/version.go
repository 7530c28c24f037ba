package terraform

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

// requirement finds a provider by the type in its source address, whatever its local name.
func (r *Root) requirement(provider string) deploy.Requirement {
	var found deploy.Requirement
	found.Locked, found.At = r.lockedVersion(provider)
	inCallOrder := func(a, b *module) int { return a.call.Index - b.call.Index }
	for pending := []*module{r.top}; len(pending) > 0; pending = pending[1:] {
		m := pending[0]
		if m.config == nil {
			continue
		}
		for _, argument := range requiredProviders(m.config) {
			if constraint := constraintOn(provider, argument); constraint != "" {
				found.Constraints = append(found.Constraints, constraint)
				found.At = found.At.Or(m.config.Range(argument.SrcRange))
			}
		}
		pending = append(pending, slices.SortedFunc(maps.Values(m.children), inCallOrder)...)
	}
	return found
}

// lockedVersion returns a provider's version in the lock file, or "".
func (r *Root) lockedVersion(provider string) (version string, at source.Range) {
	file := r.readOptional(filepath.Join(r.Path, ".terraform.lock.hcl"))
	if file == nil {
		return "", source.Range{}
	}
	locks, err := config.ParseNative(file)
	if err != nil {
		return "", source.Range{} // A damaged one leaves the matter to the constraints.
	}
	for _, lock := range locks.Blocks {
		if argument, ok := lock.Body.Attributes["version"]; ok && len(lock.Labels) == 1 && isSourceOf(provider, lock.Labels[0]) {
			version, _ = config.Literal(argument.Expr)
			at = file.Range(argument.SrcRange.Start.Byte, argument.SrcRange.End.Byte)
		}
	}
	return version, at
}

// isSourceOf reports whether a source address, such as hashicorp/aws, is that of a provider.
func isSourceOf(provider, address string) bool {
	parsed, err := tfaddr.ParseProviderSource(address)
	return err == nil && parsed.Type == provider
}

func requiredProviders(m *config.Module) (arguments []*hclsyntax.Attribute) {
	for _, settings := range m.Settings {
		for _, block := range settings.Body.Blocks {
			if block.Type == "required_providers" {
				arguments = append(arguments, config.Arguments(block.Body)...)
			}
		}
	}
	return arguments
}

// constraintOn returns the version in an entry of required_providers, or "" if that is for another provider.
func constraintOn(provider string, argument *hclsyntax.Attribute) string {
	entry, _ := argument.Expr.Value(nil) // configuration_aliases has references, which are of no use here.
	// Without a source, the local name is the provider's.
	address := cmp.Or(textMember(entry, "source"), argument.Name)
	if !isSourceOf(provider, address) {
		return ""
	}
	if bare, ok := config.Literal(argument.Expr); ok {
		return bare
	}
	return textMember(entry, "version")
}

// textMember returns an object's member if it is known text, or "".
func textMember(object cty.Value, name string) string {
	isObject := object.IsKnown() && !object.IsNull() && object.Type().IsObjectType()
	if !isObject || !object.Type().HasAttribute(name) || object.GetAttr(name).Type() != cty.String {
		return ""
	}
	text, _ := expr.Text(object.GetAttr(name))
	return text
}

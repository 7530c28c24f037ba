package plan

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
)

// A configuration is what plan JSON has of the source. An expression in it is a constant or a list of
// references. It lacks locals, dynamic blocks and lifecycle.
type configuration struct {
	Providers map[string]providerConfig `json:"provider_config"`
	Root      *module                   `json:"root_module"`

	secrets *secrets
}

type providerConfig struct {
	Name        located        `json:"name"`
	FullName    string         `json:"full_name"`
	Alias       string         `json:"alias"`
	Module      string         `json:"module_address"`
	Constraint  string         `json:"version_constraint"`
	Expressions map[string]any `json:"expressions"`
}

// A repeatable is what a resource and a module call have in common.
type repeatable struct {
	Expressions map[string]any `json:"expressions"`
	Count       any            `json:"count_expression"`
	ForEach     any            `json:"for_each_expression"`
	DependsOn   []string       `json:"depends_on"`
}

type module struct {
	Resources []resourceConfig      `json:"resources"`
	Calls     map[string]moduleCall `json:"module_calls"`
	Variables map[string]struct {
		Default   any  `json:"default"`
		Sensitive bool `json:"sensitive"`
	} `json:"variables"`
	Outputs map[string]struct {
		Expression any      `json:"expression"`
		DependsOn  []string `json:"depends_on"`
		Sensitive  bool     `json:"sensitive"`
	} `json:"outputs"`
}

type resourceConfig struct {
	identity
	repeatable
	// Provider is as in "aws.west", or "module.app:aws" for one that a module configures for itself.
	Provider     string `json:"provider_config_key"`
	Provisioners []struct {
		Type        string         `json:"type"`
		Expressions map[string]any `json:"expressions"`
	} `json:"provisioners"`
}

type moduleCall struct {
	repeatable
	Source located `json:"source"`
	Module module  `json:"module"`
}

// Modules rebuilds the configuration as syntax, by folder. The root's is the plan's own path, and each
// call has one below its caller's.
func (p *Plan) Modules() (map[string]*config.Module, error) {
	modules := map[string]*config.Module{}
	root := p.configuration.Root
	if root == nil {
		root = &module{}
	}
	return modules, p.rebuild(modules, root, filepath.Clean(p.File.Path), "", located{})
}

// rebuild adds to modules the one with an address such as module.a.module.b, and all that it calls.
func (p *Plan) rebuild(modules map[string]*config.Module, m *module, dir, address string, call located) error {
	var blocks []*hclsyntax.Block
	for _, key := range slices.Sorted(maps.Keys(p.configuration.Providers)) {
		if provider := p.configuration.Providers[key]; provider.Module == address {
			blocks = append(blocks, p.writerAt(provider.Name).provider(provider)...)
		}
	}
	for _, resource := range m.Resources {
		blocks = append(blocks, p.writerAt(resource.Address).resource(resource))
	}
	blocks = append(blocks, p.writerAt(call).variablesAndOutputs(m)...)
	for _, name := range slices.Sorted(maps.Keys(m.Calls)) {
		child := m.Calls[name]
		if !hclsyntax.ValidIdentifier(name) {
			return p.File.Range(child.Source.start, 0).Errorf("%q is not the name of a module", name)
		}
		blocks = append(blocks, p.writerAt(child.Source).moduleCall(name, child))
		childAddress := strings.TrimPrefix(address+".module."+name, ".")
		if err := p.rebuild(modules, &child.Module, filepath.Join(dir, name), childAddress, child.Source); err != nil {
			return err
		}
	}
	var err error
	modules[dir], err = config.FromSyntax(dir, p.File, blocks)
	return err
}

// Providers returns the name that each resource's provider has in the root module, by the resource's
// address without instance keys. One that a module configures for itself is left out.
func (p *Plan) Providers() map[string]string {
	providers := map[string]string{}
	if root := p.configuration.Root; root != nil {
		root.addProviders(providers, "")
	}
	return providers
}

func (m *module) addProviders(providers map[string]string, prefix string) {
	for _, resource := range m.Resources {
		if !strings.Contains(resource.Provider, ":") {
			providers[prefix+resource.Address.text] = resource.Provider
		}
	}
	for name, call := range m.Calls {
		call.Module.addProviders(providers, prefix+"module."+name+".")
	}
}

// A writer makes the syntax of one declaration, all of which stands at one place in the plan.
type writer struct {
	at      hcl.Range
	secrets *secrets
}

func (p *Plan) writerAt(place located) writer {
	at := hcl.Range{Filename: p.File.Path, Start: hcl.Pos{Byte: place.start}, End: hcl.Pos{Byte: place.end}}
	return writer{at: at, secrets: p.configuration.secrets}
}

func (w writer) resource(resource resourceConfig) *hclsyntax.Block {
	keyword := resource.Mode
	if keyword == "managed" {
		keyword = "resource"
	}
	body := w.repeatable(resource.repeatable)
	localName := resource.Provider[strings.LastIndexByte(resource.Provider, ':')+1:]
	w.set(body, "provider", w.reference(localName))
	for _, provisioner := range resource.Provisioners {
		body.Blocks = append(body.Blocks, w.block("provisioner", w.body(provisioner.Expressions), provisioner.Type))
	}
	return w.block(keyword, body, resource.Type, resource.Name)
}

func (w writer) variablesAndOutputs(m *module) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, name := range slices.Sorted(maps.Keys(m.Variables)) {
		body := w.body(nil)
		w.set(body, "sensitive", w.literal(cty.BoolVal(m.Variables[name].Sensitive)))
		w.set(body, "default", w.literal(w.secrets.convert(m.Variables[name].Default, nil, nil)))
		blocks = append(blocks, w.block("variable", body, name))
	}
	for _, name := range slices.Sorted(maps.Keys(m.Outputs)) {
		body := w.repeatable(repeatable{DependsOn: m.Outputs[name].DependsOn})
		w.set(body, "sensitive", w.literal(cty.BoolVal(m.Outputs[name].Sensitive)))
		w.set(body, "value", w.expression(name, m.Outputs[name].Expression))
		blocks = append(blocks, w.block("output", body, name))
	}
	return blocks
}

func (w writer) moduleCall(name string, call moduleCall) *hclsyntax.Block {
	body := w.repeatable(call.repeatable)
	w.set(body, "source", w.literal(cty.StringVal("./"+name)))
	return w.block("module", body, name)
}

func (w writer) block(keyword string, body *hclsyntax.Body, labels ...string) *hclsyntax.Block {
	return &hclsyntax.Block{
		Type: keyword, Labels: labels, Body: body, TypeRange: w.at, OpenBraceRange: w.at, CloseBraceRange: w.at,
	}
}

func (w writer) set(body *hclsyntax.Body, name string, value hclsyntax.Expression) {
	if value != nil {
		body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: value, SrcRange: w.at, NameRange: w.at}
	}
}

func (w writer) body(expressions map[string]any) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: w.at}
	for name, raw := range expressions {
		w.set(body, name, w.expression(name, raw))
	}
	return body
}

// provider makes a provider's block, and the terraform block that requires it.
func (w writer) provider(provider providerConfig) []*hclsyntax.Block {
	body := w.body(provider.Expressions)
	if provider.Alias != "" {
		w.set(body, "alias", w.literal(cty.StringVal(provider.Alias)))
	}
	requirements := w.body(nil)
	w.set(requirements, provider.Name.text, w.literal(cty.ObjectVal(map[string]cty.Value{
		"source": cty.StringVal(provider.FullName), "version": cty.StringVal(provider.Constraint),
	})))
	settings := &hclsyntax.Body{Blocks: hclsyntax.Blocks{w.block("required_providers", requirements)}}
	return []*hclsyntax.Block{w.block("provider", body, provider.Name.text), w.block("terraform", settings)}
}

func (w writer) repeatable(r repeatable) *hclsyntax.Body {
	body := w.body(r.Expressions)
	for name, raw := range map[string]any{"count": r.Count, "for_each": r.ForEach} {
		if raw != nil {
			w.set(body, name, w.expression(name, raw))
		}
	}
	if len(r.DependsOn) > 0 {
		w.set(body, "depends_on", &hclsyntax.TupleConsExpr{Exprs: w.references(r.DependsOn), SrcRange: w.at})
	}
	return body
}

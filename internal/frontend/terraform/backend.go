package terraform

import (
	"bytes"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/terragrunt"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// A standalone is a block that configures a run, and is not in the graph. It has one instance.
type standalone struct {
	*resource
	instance *deploy.Resource
}

func (r *Root) newStandalone(declaration *config.Declaration) *standalone {
	top := r.top.allInstances()[0]
	s := &standalone{resource: newResource(top, declaration, repeat{scope: top.scope})}
	s.instance = &deploy.Resource{Address: declaration.Key, Body: s, Block: &deploy.Block{
		Kind: deploy.Provider, Address: declaration.Key, Type: declaration.Type, Expander: s,
		At: declaration.At, Extent: declaration.Extent,
	}}
	return s
}

// Edges implements deploy.Expander.
func (*standalone) Edges() []deploy.Edge { return nil }

// Instances implements deploy.Expander.
func (s *standalone) Instances() []*deploy.Resource { return []*deploy.Resource{s.instance} }

// A backend is the body of the root module's backend block.
type backend struct{ *standalone }

// backend returns the backend block, with what a unit's remote_state gives it, or nil.
func (r *Root) backend() *deploy.Resource {
	declaration := r.declaredBackend()
	if r.unit != nil && r.unit.state != nil {
		declaration = withRemoteState(declaration, r.unit.state)
	}
	if declaration == nil {
		return nil
	}
	b := backend{r.newStandalone(declaration)}
	b.instance.Body = b
	return b.instance
}

func (r *Root) declaredBackend() (found *config.Declaration) {
	for _, settings := range r.top.config.Settings {
		for _, block := range settings.Body.Blocks {
			if block.Type == "backend" && len(block.Labels) == 1 {
				found = newBackend(block.Labels[0], r.withBackendConfig(block.Body))
				found.At = r.rangeOf(block.DefRange())
				found.Extent = r.rangeOf(block.Range())
			}
		}
	}
	return found
}

func newBackend(kind string, body *hclsyntax.Body) *config.Declaration {
	return &config.Declaration{Keyword: "backend", Type: kind, Key: "backend." + kind, Body: body}
}

// withRemoteState lays a unit's arguments over those of the module's backend, which may be nil, as -backend-config does.
func withRemoteState(declared *config.Declaration, state *terragrunt.State) *config.Declaration {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	if declared != nil && declared.Type == state.Backend {
		maps.Copy(body.Attributes, declared.Body.Attributes)
		body.Blocks = declared.Body.Blocks
	}
	for name, value := range state.Config {
		body.Attributes[name] = literalArgument(name, value, state.At)
	}
	merged := newBackend(state.Backend, body)
	merged.At = state.At
	merged.Extent = state.At
	return merged
}

// literalArgument makes an argument of a value that Terragrunt has worked out.
func literalArgument(name string, value cty.Value, at source.Range) *hclsyntax.Attribute {
	where := hcl.Range{Filename: at.Path(), Start: hcl.Pos{Byte: at.Start}, End: hcl.Pos{Byte: at.End}}
	return &hclsyntax.Attribute{Name: name, Expr: &hclsyntax.LiteralValueExpr{Val: value, SrcRange: where}, SrcRange: where}
}

// unitRole returns a unit's iam_role as a provider that assumes it would be written, or nil.
func (r *Root) unitRole() *deploy.Resource {
	if r.unit == nil || r.unit.Role == nil {
		return nil
	}
	role := r.unit.Role
	assume := &hclsyntax.Block{Type: "assume_role", Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{
		"role_arn":         literalArgument("role_arn", cty.StringVal(role.ARN), role.At),
		"duration_seconds": literalArgument("duration_seconds", role.Duration, role.DurationAt),
	}}}
	if role.ByWebIdentity {
		assume.Type = "assume_role_with_web_identity"
	}
	return r.newStandalone(&config.Declaration{
		Keyword: "iam_role", Type: "aws", Key: "iam_role", At: role.At, Extent: role.At,
		Body: &hclsyntax.Body{Blocks: hclsyntax.Blocks{assume}},
	}).instance
}

// Field adds "workspace" to the arguments, if one is selected or the root module asks which is.
func (b backend) Field(name string) deploy.Value {
	if name != "workspace" {
		return b.body.Field(name)
	}
	workspace := b.root.view(b.root.workspace())
	for _, file := range b.root.top.config.Files {
		if partial.Known(workspace.Text) || bytes.Contains(file.Text, []byte("terraform.workspace")) {
			return workspace
		}
	}
	return deploy.Value{}
}

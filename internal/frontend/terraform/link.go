package terraform

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/estate"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A lookup is an attribute of a data source that gives what another root may have written.
type lookup struct {
	kind estate.Kind
	// argument has the name that is looked up.
	argument string
	// isID says that the attribute is only the end of the ARN that is found.
	isID bool
}

var lookups = map[string]lookup{
	"data.aws_ssm_parameter.value":          {kind: estate.Parameter, argument: "name"},
	"data.aws_ssm_parameter.insecure_value": {kind: estate.Parameter, argument: "name"},
	"data.aws_cloudformation_export.value":  {kind: estate.Export, argument: "name"},
	"data.aws_kms_key.arn":                  {kind: estate.KeyAlias, argument: "key_id"},
	"data.aws_kms_key.id":                   {kind: estate.KeyAlias, argument: "key_id", isID: true},
	"data.aws_kms_alias.target_key_arn":     {kind: estate.KeyAlias, argument: "name"},
	"data.aws_kms_alias.target_key_id":      {kind: estate.KeyAlias, argument: "name", isID: true},
}

// linkingTypes are the data sources by which a root comes to name what another creates.
var linkingTypes = []string{
	"terraform_remote_state", "tfe_outputs", "aws_ssm_parameter", "aws_cloudformation_export",
	"aws_iam_role", "aws_kms_alias", "aws_kms_key", "aws_lambda_function", "aws_s3_bucket", "aws_sns_topic", "aws_sqs_queue",
}

// mayTakeFromOthers is true of any block of a Terragrunt unit, whose variables may hold its dependencies' outputs.
func (r *Root) mayTakeFromOthers(block *deploy.Block) bool {
	isLinking := func(source *deploy.Block) bool {
		return source.Kind == deploy.Data && slices.Contains(linkingTypes, source.Type)
	}
	return r.unit != nil || block.Language != deploy.Terraform || slices.ContainsFunc(block.Sources(), isLinking)
}

// linked returns an attribute of a data source that another root of the run gives.
func (r *resource) linked(name string) (cty.Value, bool) {
	if r.declaration.Keyword != "data" {
		return cty.NilVal, false
	}
	attribute := r.typeName() + "." + name
	switch attribute {
	case "data.terraform_remote_state.outputs":
		return r.linkedOutputs(r.findRemoteState())
	case "data.tfe_outputs.values", "data.tfe_outputs.nonsensitive_values":
		return r.linkedOutputs(r.root.findState(cloudState(r.value(), "workspace")))
	}
	wanted, ok := lookups[attribute]
	if !ok {
		return cty.NilVal, false
	}
	sought, _ := r.text(wanted.argument)
	links := r.root.Links()
	answer := links.Find(wanted.kind, sought, sought, links.Scope(r.Place().Account, r.Place().Region))
	entry := r.onlyEntry(answer, sought)
	if entry == nil {
		return cty.NilVal, false
	}
	text := links.Read(entry.Value, entry.Root)
	if wanted.isID {
		text = catalog.LastSegment(text)
	}
	return cty.StringVal(text), true
}

func (r *resource) onlyEntry(answer estate.Answer, what string) *estate.Entry {
	block := r.module.blocks[r.declaration.Index]
	return r.root.Linked(answer, what, block.Address, block.At)
}

func (r *resource) linkedOutputs(answer estate.Answer) (cty.Value, bool) {
	entry := r.onlyEntry(answer, "the state that it reads")
	if entry == nil {
		return cty.NilVal, false
	}
	return r.root.importOutputs(entry, r.address+".outputs"), true
}

// dependencyOutputs returns the outputs of the Terragrunt unit in a folder, or false if no root of the run gives them.
// Label names them, and at is the dependency block.
func (r *Root) dependencyOutputs(dir, label string, at source.Range) (cty.Value, bool) {
	links := r.Links()
	answer := links.Ask(estate.Question{Kind: estate.Unit, Name: r.folderName(dir), Scope: links.Scope("", "")})
	entry := r.Linked(answer, label, strings.TrimSuffix(label, ".outputs"), at)
	if entry == nil {
		return cty.NilVal, false
	}
	return r.importOutputs(entry, label), true
}

// folderName is the same however a folder is reached.
func (r *Root) folderName(dir string) estate.Text {
	return estate.Text(source.Identity(r.loader.options.FS, repository.Abs(dir)))
}

// publishOutputs returns the root's outputs under each name by which another root may ask for them.
// A unit whose module was not read also says whose outputs go into that.
func (r *Root) publishOutputs() []estate.Entry {
	if r.unit.isUnread() {
		for _, dir := range r.unit.Dependencies() {
			r.Links().Ask(estate.Question{Kind: estate.Unit, Name: r.folderName(dir), IsBlind: true})
		}
	}
	entries := r.stateEntries()
	if r.unit != nil {
		entries = append(entries, estate.Entry{Kind: estate.Unit, Name: r.folderName(r.Path), Scope: r.Links().Scope("", "")})
	}
	if len(entries) == 0 {
		return nil
	}
	if r.UnreadFile != "" || r.unit.isUnread() {
		return entries // Which outputs it has is not known.
	}
	outputs := r.exportOutputs()
	for i := range entries {
		entries[i].Outputs = outputs
	}
	return entries
}

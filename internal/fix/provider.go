package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/terragrunt"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

const (
	timeSource  = `"hashicorp/time"`
	timeVersion = `">= 0.9"`
)

func requirement(indent string) []string {
	return []string{indent + "time = {", indent + "  source  = " + timeSource, indent + "  version = " + timeVersion, indent + "}"}
}

func requirements(indent string) []string {
	return slices.Concat([]string{indent + "required_providers {"}, requirement(indent+"  "), []string{indent + "}"})
}

func bodyOf(module *config.Module, block *hclsyntax.Block) source.Range {
	if body := module.Range(block.Body.SrcRange); isJSON(body.File) {
		return body
	}
	return module.Range(hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange))
}

// declareProvider adds the time provider to the requirements of a block's module. Where that cannot be
// done, Terraform finds it by its name all the same. It never gets a provider block, which would bar
// count, for_each and depends_on from the module's calls.
func (p *planner) declareProvider(block *deploy.Block, fallback *source.File) []source.Edit {
	module, _ := terraform.Syntax(block)
	var required, versioned source.Range
	for _, settings := range module.Settings {
		for _, nested := range settings.Body.Blocks {
			if nested.Type != "required_providers" {
				continue
			}
			if nested.Body.Attributes["time"] != nil {
				return nil
			}
			required = required.Or(bodyOf(module, nested))
		}
		// A block with nothing but a backend is often one that each user writes for themselves.
		if at := bodyOf(module, settings); settings.Body.Attributes["required_version"] != nil && !isJSON(at.File) {
			versioned = versioned.Or(at)
		}
	}
	// A module may have only one required_providers, and Terragrunt often writes it.
	names, _ := source.FileNames(p.engine.FS(), module.Dir) // It has just been read.
	isUnit := slices.ContainsFunc(names, terragrunt.IsUnitFile)
	switch {
	case required.File != nil && !p.bounds.allows(block, required.File):
		return nil
	case required.File != nil && isJSON(required.File):
		return []source.Edit{appendJSON(required, `"time": {"source": `+timeSource+`, "version": `+timeVersion+"}")}
	case required.File != nil:
		return appendToBody(required, false, requirement)
	case isUnit || p.quotesNames(module):
		return nil
	case versioned.File != nil && p.bounds.allows(block, versioned.File):
		return appendToBody(versioned, true, requirements)
	}
	end := textEnd(fallback)
	edit := blockAfter(fallback.Range(end, end), slices.Concat([]string{"terraform {"}, requirements("  "), []string{"}"}))
	if end == 0 {
		edit.Text = strings.TrimSuffix(edit.Text, "\n")
	}
	return []source.Edit{edit}
}

package config

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
)

func (m *Module) parseConfiguration(file *source.File) (*hclsyntax.Body, error) {
	if strings.HasSuffix(file.Path, ".json") {
		return m.parseJSONConfiguration(file)
	}
	return parseNative(file, &m.Parsed)
}

// ParseNative parses any file in HCL's own syntax, within limits.
func ParseNative(file *source.File) (*hclsyntax.Body, error) {
	return parseNative(file, &source.Budget{})
}

func parseNative(file *source.File, budget *source.Budget) (*hclsyntax.Body, error) {
	if err := file.RequireText(); err != nil {
		return nil, err
	}
	// After a comment, the parser would pass over all of such a file without a word.
	if !bytes.ContainsRune(file.Text, '\n') && bytes.ContainsRune(bytes.TrimSpace(file.Text), '\r') {
		return nil, file.Range(0, 0).Errorf(
			"its lines end in a bare carriage return, which Terraform cannot read: save it with LF or CRLF")
	}
	if err := checkLimits(file, hclsyntax.LexConfig, budget); err != nil {
		return nil, err
	}
	parsed, diags := hclsyntax.ParseConfig(file.Text, file.Path, hcl.InitialPos)
	if diags.HasErrors() {
		if body := parseLegacy(file, diags); body != nil {
			file.Uneditable = "is in Terraform 0.11's syntax"
			return body, nil
		}
		return nil, syntaxError(file, diags)
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

// ParseVarFile adds the assignments in a .tfvars or .tfvars.json file to values.
func ParseVarFile(file *source.File, values map[string]hclsyntax.Expression, budget *source.Budget) error {
	if strings.HasSuffix(file.Path, ".json") {
		members, err := parseJSONObject(file, budget)
		for _, member := range members {
			values[member.name] = jsonFile{File: file, budget: budget}.expression(member.value, true)
		}
		return err
	}
	body, err := parseNative(file, budget)
	if err != nil {
		return err
	}
	for name, attribute := range body.Attributes {
		values[name] = attribute.Expr
	}
	return nil
}

// RepeatedKeys lists the keys of a .tfvars.json file that later ones replace.
func RepeatedKeys(file *source.File) []model.Unchecked {
	if !strings.HasSuffix(file.Path, ".json") {
		return nil
	}
	converter := jsonFile{File: file, module: &Module{}, budget: &source.Budget{}}
	members, _ := parseJSONObject(file, converter.budget) // ParseVarFile tells of a fault.
	converter.noteRepeats(members)
	for _, member := range members {
		converter.expression(member.value, true)
	}
	return converter.module.Unchecked
}

// ParseTemplate parses a file for templatefile.
func ParseTemplate(file *source.File, budget *source.Budget) (hclsyntax.Expression, error) {
	if err := file.RequireText(); err != nil {
		return nil, err
	}
	if err := checkLimits(file, hclsyntax.LexTemplate, budget); err != nil {
		return nil, err
	}
	template, diags := hclsyntax.ParseTemplate(file.Text, file.Path, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, syntaxError(file, diags)
	}
	return template, nil
}

func syntaxError(file *source.File, diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if diag.Severity != hcl.DiagError {
			continue
		}
		fault := &source.Error{Path: file.Path, Cause: diag.Summary}
		// The detail can quote the text at fault, which in a variables file may be a secret.
		if diag.Detail != "" && IsFile(filepath.Base(file.Path)) {
			fault.Cause += ": " + strings.Join(strings.Fields(diag.Detail), " ")
		}
		if diag.Subject != nil {
			fault.Line = diag.Subject.Start.Line
		}
		return fault
	}
	return nil
}

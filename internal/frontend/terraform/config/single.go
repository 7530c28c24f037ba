package config

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/source"
)

// ParseFile parses one configuration file as a module of its own.
func ParseFile(file *source.File) (*Module, error) {
	module := &Module{Dir: filepath.Dir(file.Path), Files: map[string]*source.File{file.Path: file}, byKey: map[string]*Declaration{}}
	body, err := module.parseConfiguration(file)
	if err != nil {
		return nil, err
	}
	return module, module.declareAll(body, false)
}

// ParseJSON parses any file in HCL's JSON syntax. labelCounts has the members that are blocks, and the rest are arguments.
func ParseJSON(file *source.File, labelCounts map[string]int) (*hclsyntax.Body, error) {
	json := jsonFile{File: file, budget: &source.Budget{}}
	members, err := parseJSONObject(file, json.budget)
	if err != nil {
		return nil, err
	}
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, m := range members {
		if labels, isBlock := labelCounts[m.name]; isBlock {
			body.Blocks = append(body.Blocks, json.blocks(headerOf(m, labels), m.value)...)
			continue
		}
		body.Attributes[m.name] = &hclsyntax.Attribute{
			Name: m.name, Expr: json.expression(m.value, false), SrcRange: hcl.RangeBetween(m.key.Range(), m.value.Range()),
		}
	}
	return body, json.budget.Check(file.Range(0, 0))
}

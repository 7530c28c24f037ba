package cloudformation

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation/template"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/markup"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/tree"
	"github.com/rolecall/rolecall/internal/text/spelling"
)

// The keys that a template and its resources may have.
var (
	sections = []string{
		"AWSTemplateFormatVersion", "Description", "Metadata", "Parameters", "Rules", "Mappings", "Conditions", "Transform",
		"Resources", "Outputs", "Globals", "Hooks", "Constants",
	}
	resourceAttributes = []string{
		"Type", "Properties", "Condition", "DependsOn", "Metadata", "CreationPolicy", "DeletionPolicy", "UpdatePolicy",
		"UpdateReplacePolicy", "Version", "Description", "Connectors", "IgnoreGlobals",
	}
)

// listOversights lists the parts of a template that reading it passes over without an error.
func (r *Root) listOversights(top *template.Node) {
	r.listDropped(top)
	for _, section := range top.Entries() {
		// Other keys at the top are a home for anchors, or for a tool that rewrites the template.
		if meant := nearMiss(section.Key, sections); meant != "" || holdsResources(section) {
			r.Skip(unknownKey(section, "", "a section of a template", sections))
		}
	}
	for _, resource := range top.Get("Resources").Entries() {
		if resource.Value.Get("Type").String() != "" {
			r.listUnknownAttributes(resource)
		}
	}
}

// listOversightsIn is listOversights for a template that is a whole file.
func (r *Root) listOversightsIn(file *source.File, top *template.Node) {
	r.listOversights(top)
	if second, ok := tree.SecondDocument(file); ok {
		r.Skip(model.SecondDocument(second))
	}
}

// listDropped lists each key that a later one replaces, and each tag of a template language that YAML took for a value.
func (r *Root) listDropped(n *template.Node) {
	if n == nil {
		return
	}
	for _, replaced := range n.Replaced {
		if !isTag(replaced.KeyAt) {
			r.Skip(model.RepeatedKey(r.Holes.Display(replaced.Key), replaced.KeyAt))
		}
	}
	if isTag(n.At) {
		r.Skip(markup.Unrendered(n.At.File))
		return
	}
	for _, item := range n.Items {
		r.listDropped(item)
	}
	for _, member := range n.Members {
		r.listDropped(member.Value)
	}
}

// isTag reports whether a value is written as {{ name }} or <%= name %>, without quotes.
func isTag(at source.Range) bool {
	return bytes.HasPrefix(at.Bytes(), []byte("{{")) || bytes.HasPrefix(at.Bytes(), []byte("<%"))
}

func (r *Root) listUnknownAttributes(resource template.Member) {
	address := r.Holes.Display(resource.Key)
	for _, attribute := range resource.Value.Entries() {
		isComputed := strings.Contains(attribute.Key, "::") || !partial.Known(attribute.Key)
		if !isComputed && !slices.Contains(resourceAttributes, attribute.Key) {
			r.Skip(unknownKey(attribute, address, "an attribute of a resource", resourceAttributes))
		}
	}
}

// misspeltResources finds the section that was meant as Resources, in a file that has none.
func misspeltResources(top *template.Node) (model.Unchecked, bool) {
	for _, section := range top.Entries() {
		isMeant := top.Get("AWSTemplateFormatVersion") != nil || nearMiss(section.Key, []string{"Resources"}) != ""
		if isMeant && holdsResources(section) {
			return unknownKey(section, "", "a section of a template", sections), true
		}
	}
	for _, resource := range top.Get("Resources").Entries() {
		for _, attribute := range resource.Value.Entries() {
			if attribute.Key != "Type" && strings.HasPrefix(attribute.Value.String(), "AWS::") {
				return unknownKey(attribute, resource.Key, "an attribute of a resource", resourceAttributes), true
			}
		}
	}
	return model.Unchecked{}, false
}

// holdsResources reports whether a section that CloudFormation does not know is a resource, or has some.
func holdsResources(section template.Member) bool {
	isResource := func(m template.Member) bool { return strings.HasPrefix(m.Value.Get("Type").String(), "AWS::") }
	if slices.Contains(sections, section.Key) {
		return false
	}
	return isResource(section) || slices.ContainsFunc(section.Value.Entries(), isResource)
}

// nearMiss returns the known key that another seems to be meant as, or "".
func nearMiss(key string, known []string) string {
	if slices.Contains(known, key) {
		return ""
	}
	return spelling.Nearest(key, known)
}

func unknownKey(member template.Member, address, what string, known []string) model.Unchecked {
	unchecked := model.UnknownWord(member.Key, what, known, member.KeyAt)
	unchecked.Address = address
	return unchecked
}

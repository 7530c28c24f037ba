package cloudformation

import (
	"slices"
	"strings"
	"sync"

	"github.com/rolecall/rolecall/internal/facts/catalog/cfn"
	"github.com/rolecall/rolecall/internal/frontend/cloudformation/sam"
	"github.com/rolecall/rolecall/internal/frontend/cloudformation/template"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/markup"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/spelling"
)

// The keys that a template and its resources may have.
var (
	sections = []string{
		"AWSTemplateFormatVersion", "Description", "Metadata", "Parameters", "Rules", "Mappings", "Conditions", "Transform",
		"Resources", "Outputs", "Globals", "Hooks", "Constants",
	}
	// parameterAttributes are only those that decide a parameter's value.
	parameterAttributes = []string{"Type", "Default", "NoEcho"}
	resourceAttributes  = []string{
		"Type", "Properties", "Condition", "DependsOn", "Metadata", "CreationPolicy", "DeletionPolicy", "UpdatePolicy",
		"UpdateReplacePolicy", "Version", "Description", "Connectors", "IgnoreGlobals",
	}
)

// listOversights lists the parts of a template that reading it passes over without an error.
func (r *Root) listOversights(top *template.Node) {
	for _, dropped := range markup.Dropped(top) {
		dropped.Reason = r.Holes.Display(dropped.Reason)
		r.Skip(dropped)
	}
	for _, section := range top.Entries() {
		// Other keys at the top are a home for anchors, or for a tool that rewrites the template.
		if isNearMiss(section.Key, sections) || holdsResources(section) {
			r.Skip(unknownKey(section, "", "a section of a template", sections))
		}
	}
	for _, parameter := range top.Get("Parameters").Entries() {
		for _, attribute := range parameter.Value.Entries() {
			if isNearMiss(attribute.Key, parameterAttributes) {
				r.Skip(unknownKey(attribute, "Parameters."+parameter.Key, "an attribute of a parameter", parameterAttributes))
			}
		}
	}
	if slices.ContainsFunc(top.Get("Transform").Elements(), isOwnMacro) {
		return // A macro may have keywords of its own, and is listed itself.
	}
	for _, resource := range top.Get("Resources").Entries() {
		if resource.Value.Get("Type").String() != "" {
			r.listUnknownAttributes(resource)
			r.listMisspeltNames(resource)
		}
	}
}

// listOversightsIn is listOversights for a template that is a whole file.
func (r *Root) listOversightsIn(file *source.File, top *template.Node) {
	r.listOversights(top)
	for _, later := range markup.LaterDocuments(file) {
		r.Skip(later)
	}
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

// listMisspeltNames lists a type or property that is one slip from a known one. Any other may only be newer than
// the catalogue.
func (r *Root) listMisspeltNames(resource template.Member) {
	address := r.Holes.Display(resource.Key)
	written := resource.Value.Get("Type")
	facts, isKnown := cfn.Lookup(written.Text)
	if !isKnown {
		if meant := misspeltType(written.Text); meant != "" {
			r.Skip(unknownKey(template.Member{Key: written.Text, KeyAt: written.At}, address, "a known type of resource", []string{meant}))
		}
		return
	}
	for _, property := range resource.Value.Get("Properties").Entries() {
		if slices.Contains(facts.Properties, property.Key) {
			continue
		}
		if meant := spelling.OneSlipFrom(property.Key, facts.Properties); meant != "" {
			r.Skip(unknownKey(property, address, "a known property of "+facts.Name, []string{meant}))
		}
	}
}

var typeNames = sync.OnceValue(cfn.Names)

// misspeltType returns the type that an unknown one differs from by its case or by one letter, or "".
func misspeltType(name string) string {
	if sam.IsType(name) || strings.HasPrefix(name, "Custom::") {
		return ""
	}
	if i := slices.IndexFunc(typeNames(), func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return typeNames()[i]
	}
	return spelling.OneSlipFrom(name, typeNames())
}

// misspeltResources finds the section that was meant as Resources, in a file that has none.
func misspeltResources(top *template.Node) (model.Unchecked, bool) {
	for _, section := range top.Entries() {
		isMeant := top.Get("AWSTemplateFormatVersion") != nil || isNearMiss(section.Key, []string{"Resources"})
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

// isNearMiss reports whether a key seems to be meant as one of the known ones, and is not.
func isNearMiss(key string, known []string) bool {
	return !slices.Contains(known, key) && spelling.Nearest(key, known) != ""
}

func unknownKey(member template.Member, address, what string, known []string) model.Unchecked {
	unchecked := model.UnknownWord(member.Key, what, known, member.KeyAt)
	unchecked.Address = address
	return unchecked
}

package template

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/tree"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// ErrNotTemplate is behind the error for a file that is well formed, but something else.
var ErrNotTemplate = errors.New("not a CloudFormation template")

// Sniff reports, without parsing, whether text may be a template.
func Sniff(text []byte) bool {
	if !bytes.Contains(text, []byte("::")) {
		return false
	}
	if isJSON(text) {
		return bytes.Contains(text, []byte(`"Resources"`))
	}
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Some authors indent the whole file a little.
		if key := bytes.TrimLeft(line, ` "'`); len(line)-len(key) <= 4 && bytes.HasPrefix(key, []byte("Resources")) {
			return true
		}
	}
	return false
}

// typedResource is a type as a resource has it. Its key is left open, since that may be misspelt.
var typedResource = lazy.Regexp(`^AWS::\w+::\w+["']?[ \t]*(?:[,}#\r\n]|$)`)

// HasTypedResource reports, without parsing, whether some value in text is one of AWS's resource types.
func HasTypedResource(text []byte) bool {
	for {
		i := bytes.Index(text, []byte("AWS::"))
		if i < 0 {
			return false
		}
		isValue := bytes.HasSuffix(bytes.TrimRight(text[:i], ` "'`), []byte(":"))
		if isValue && typedResource().Match(text[i:]) {
			return true
		}
		text = text[i+len("AWS::"):]
	}
}

// Resembles is a looser Sniff, which a template passes though it is cut short, misspelt or yet to be rendered.
func Resembles(file *source.File) bool {
	if len(bytes.TrimSpace(file.Text)) == 0 {
		return templateName().MatchString(filepath.ToSlash(file.Path))
	}
	return Sniff(file.Text) || bytes.Contains(file.Text, []byte("AWSTemplateFormatVersion")) || HasTypedResource(file.Text)
}

// templateName is all that shows an empty file to be meant as a template.
var templateName = lazy.Regexp(`(?i)(template|stack)[^/]*$|cfn|cloudformation`)

func isJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

// Parse reads a template.
func Parse(file *source.File) (*Node, error) {
	root, err := ParseFragment(file)
	if err != nil {
		return nil, err
	}
	for _, resource := range root.Get("Resources").Entries() {
		if strings.Contains(resource.Value.Get("Type").String(), "::") || strings.HasPrefix(resource.Key, "Fn::") ||
			root.Get("AWSTemplateFormatVersion") != nil {
			return root, nil
		}
	}
	cause := ErrNotTemplate.Error() + ": it has no Resources section with typed resources"
	return nil, &source.Error{Path: file.Path, Cause: cause, Err: ErrNotTemplate}
}

// ParseFragment reads any JSON or YAML. An empty file gives nil.
func ParseFragment(file *source.File) (*Node, error) {
	if !isJSON(file.Text) {
		return tree.ParseYAML(file, longForm)
	}
	root, err := tree.ParseJSON(file)
	if err != nil {
		// CloudFormation takes a trailing comma, as YAML does.
		if root, yamlErr := tree.ParseYAML(file, longForm); yamlErr == nil {
			return root, nil
		}
	}
	return root, err
}

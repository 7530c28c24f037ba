// Package account reads the policies that bind a principal: from files, snapshots and AWS itself.
package account

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/policy/iam"
	"github.com/rolecall/rolecall/internal/source"
)

// ErrNotPolicy is wrapped by the error for a file that holds no policy, not even a broken one.
var ErrNotPolicy = errors.New("holds no IAM policy: found no Statement")

// ParsePolicyFile reads the policy in a file: JSON or YAML, bare or as the AWS CLI prints it, plain,
// URL-encoded or quoted as a string. The policy locates its elements in the file, and keeps its faults
// of grammar for the caller to judge.
func ParsePolicyFile(file *source.File) (*iam.Policy, error) {
	document, err := findDocument(file)
	if err != nil {
		return nil, err
	}
	locate := document.locator(file)
	policy, err := iam.Parse(document.text)
	if fault, ok := errors.AsType[*iam.Fault](err); ok {
		return nil, locate(fault.Span).Errorf("%s", fault.Message)
	}
	policy.Name = file.Path
	policy.Locate = locate
	return policy, nil
}

// IsPolicyFile reports whether a file is meant as a policy, sound or not. It is quick to say no.
func IsPolicyFile(file *source.File) bool {
	mentions := func(text []byte, word string) bool { return bytes.Contains(text, []byte(word)) }
	if !mentions(file.Text, "Statement") && !mentions(file.Text, iam.CurrentVersion) {
		return false
	}
	document, err := findDocument(file)
	if err != nil {
		// YAML that cannot be read still shows its top-level keys.
		hasStatement := bytes.HasPrefix(file.Text, []byte("Statement:")) || mentions(file.Text, "\nStatement:")
		return !errors.Is(err, ErrNotPolicy) && hasStatement && mentions(file.Text, "Effect")
	}
	if document.brokenAtTop {
		return false
	}
	// Other documents have a Statement too, as WAF's rules do.
	return mentions(document.text, iam.CurrentVersion) || mentions(document.text, iam.OldVersion) || mentions(document.text, `"Effect"`)
}

// ManagedPolicy returns one of AWS's managed policies, by its ARN or name.
func ManagedPolicy(nameOrARN string) (*iam.Policy, error) {
	managed, ok := catalog.ManagedPolicy(nameOrARN)
	if !ok {
		if arn.Of(nameOrARN).IsAWSManaged() {
			return nil, fmt.Errorf("%s is not among AWS's managed policies of %s", nameOrARN, catalog.Date())
		}
		return nil, fmt.Errorf("%s is not one of AWS's managed policies; save it with `aws iam get-policy-version` and give the file", nameOrARN)
	}
	policy, err := iam.Parse([]byte(managed.Document))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", managed.ARN, err)
	}
	policy.Name = managed.ARN
	policy.ReadOnly = true
	return policy, nil
}

// envelopes are the keys, in lower case, under which AWS's APIs return a policy or something that holds one.
var envelopes = []string{
	"policyversion", "document", "policydocument", "role", "assumerolepolicydocument",
	"policy", "content", "attributes", "policytext", "resourcepolicy",
}

// maxWrappings is more than any tool puts round a policy.
const maxWrappings = 8

type document struct {
	excerpt
	// brokenAtTop says that the JSON is invalid before anything shows it to be a policy.
	brokenAtTop bool
}

func findDocument(file *source.File) (document, error) {
	if err := file.RequireText(); err != nil {
		return document{}, err
	}
	if err := new(source.Budget).Admit(file); err != nil {
		return document{}, err
	}
	text := excerpt{text: file.Text}
	if isYAML(file) {
		var err error
		if text, err = yamlToJSON(file); err != nil {
			return document{}, err
		}
	}
	if found, ok := unwrap(text, maxWrappings); ok {
		return found, nil
	}
	return document{}, &source.Error{Path: file.Path, Cause: ErrNotPolicy.Error(), Err: ErrNotPolicy}
}

// isYAML keeps JSON that is merely broken from passing for YAML, which would forgive what IAM does not.
func isYAML(file *source.File) bool {
	text := excerpt{text: file.Text}
	switch {
	case text.startsWith("%7B", "%7b"):
		return false
	case text.startsWith(`{`, `[`, `"`):
		extension := strings.ToLower(filepath.Ext(file.Path))
		return (extension == ".yaml" || extension == ".yml") && !json.Valid(file.Text)
	}
	return true
}

// unwrap finds the policy inside strings, URL encoding and envelopes, up to a number of them.
func unwrap(e excerpt, wrappings int) (document, bool) {
	switch {
	case wrappings == 0:
		return document{}, false
	case e.startsWith(`"`):
		return unwrap(e.unquoted(), wrappings-1)
	case e.startsWith("%7B", "%7b"):
		return unwrap(e.unescaped(), wrappings-1)
	case !e.startsWith("{"):
		return document{}, false
	}
	for key, value := range e.members() {
		if showsPolicy(key, value) {
			return document{excerpt: e}, true
		}
		if slices.Contains(envelopes, strings.ToLower(key)) {
			if found, ok := unwrap(value, wrappings-1); ok {
				return found, true
			}
		}
	}
	// Broken JSON goes to the policy's parser, which says where the fault is.
	return document{excerpt: e, brokenAtTop: true}, !json.Valid(e.text)
}

// showsPolicy reports whether an object with such a member is a policy.
func showsPolicy(key string, value excerpt) bool {
	if key == "Version" {
		version := string(bytes.Trim(value.text, `"`))
		return version == iam.CurrentVersion || version == iam.OldVersion
	}
	return strings.EqualFold(key, "Statement")
}

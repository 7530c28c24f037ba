// Package plan reads what Terraform and OpenTofu plan to do: the JSON of `show -json`, and saved plans.
// No sensitive value leaves it.
package plan

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

// A Plan is what one apply will do.
type Plan struct {
	// File has the lines and columns of the plan's JSON but none of its text, which holds secrets in clear.
	File *source.File
	// Variables are the root module's. Those that are sensitive are left out.
	Variables map[string]cty.Value
	Instances []*Instance
	// StateOnly says that Instances are only those that exist, with no values, and any other may be created.
	StateOnly bool
	// Errored says that planning failed, so that the plan lacks some changes.
	Errored bool

	configuration configuration
}

// An Instance is one instance of a resource or data source.
type Instance struct {
	// Address and Module have their instance keys. Module is empty in the root.
	Address, Module string
	Type, Name      string
	IsData          bool
	// Deposed marks the old object of a replacement that was not finished.
	Deposed      bool
	Action       deploy.Action
	CreatesFirst bool
	// Before is nil for what does not exist yet, and After for what will be gone.
	Before, After *Values
	At            source.Range
}

// Values returns those that the instance will have, or had if it is deleted. They may be nil.
func (i *Instance) Values() *Values { return cmp.Or(i.After, i.Before) }

// located is a string that knows where it stands in the JSON.
type located struct {
	text       string
	start, end int
}

func (l *located) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	l.end = int(decoder.InputOffset())
	l.start = l.end - len(value)
	return json.Unmarshal(value, &l.text, lenient())
}

func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// A document is the JSON of a plan.
type document struct {
	FormatVersion located `json:"format_version"`
	Variables     map[string]struct {
		Value any `json:"value"`
	} `json:"variables"`
	Changes       []resourceChange `json:"resource_changes"`
	Configuration configuration    `json:"configuration"`
	Errored       bool             `json:"errored"`
	PriorState    struct {
		Values struct {
			Root stateModule `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
}

// An identity names a resource, or an instance of one.
type identity struct {
	Address located `json:"address"`
	Mode    string  `json:"mode"`
	Type    string  `json:"type"`
	Name    string  `json:"name"`
}

type resourceChange struct {
	identity
	Module  string `json:"module_address"`
	Deposed string `json:"deposed"`
	Change  struct {
		Actions         []string       `json:"actions"`
		Before          map[string]any `json:"before"`
		After           map[string]any `json:"after"`
		AfterUnknown    any            `json:"after_unknown"`
		BeforeSensitive any            `json:"before_sensitive"`
		AfterSensitive  any            `json:"after_sensitive"`
	} `json:"change"`
}

type stateModule struct {
	Address   string `json:"address"`
	Resources []struct {
		identity
		Values    map[string]any `json:"values"`
		Sensitive any            `json:"sensitive_values"`
	} `json:"resources"`
	Children []stateModule `json:"child_modules"`
}

// IsJSON reports whether a file is meant as the output of `show -json`, sound or not.
func IsJSON(file *source.File) bool {
	hasKey := func(name string) bool { return bytes.Contains(file.Text, []byte(`"`+name+`"`)) }
	if jsonStart(file.Text) < 0 || !hasKey("format_version") {
		return false
	}
	return hasKey("terraform_version") || hasKey("resource_changes")
}

// jsonStart skips the lines that wrappers print first, as that of the setup-terraform action does.
func jsonStart(text []byte) int {
	offset := 0
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
			return offset
		}
		offset += len(line)
	}
	return -1
}

// IsLog reports whether a file is what `plan -json` prints, which is often mistaken for the plan.
func IsLog(file *source.File) bool {
	first, _, _ := bytes.Cut(file.Text, []byte("\n"))
	return bytes.HasPrefix(first, []byte(`{"@level"`)) && bytes.Contains(first, []byte(`.ui"`))
}

// Parse reads the output of `show -json PLAN`.
func Parse(file *source.File) (*Plan, error) {
	if IsLog(file) {
		return nil, &source.Error{Path: file.Path, Cause: "this is the log of `plan -json`, not a plan: " +
			"use `terraform plan -out=tfplan`, then `terraform show -json tfplan`"}
	}
	if err := checkValues(file); err != nil {
		return nil, err
	}
	blank := blanked(file)
	start := max(jsonStart(file.Text), 0)
	text := file.Text
	if start > 0 {
		text = slices.Concat(blank.Text[:start], text[start:])
	}
	var d document
	err := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewBuffer(text), lenient()), &d)
	// 0.1 and 0.2 differ from 1.0 only in what they lack.
	major, _, _ := strings.Cut(d.FormatVersion.text, ".")
	isSupported := major == "0" || major == "1"
	brokeBeforeVersion := err != nil && major == ""
	if !isSupported && !brokeBeforeVersion {
		return nil, blank.Range(d.FormatVersion.start, 0).Errorf(
			"the plan has format_version %.16q, and this rolecall reads 1.x", d.FormatVersion.text)
	}
	if err != nil {
		return nil, decodingError(blank, err)
	}
	if d.Changes == nil && d.Configuration.Root == nil {
		return nil, &source.Error{
			Path: file.Path, Cause: "this is a state, not a plan: give `show -json` the file that `plan -out` saved",
		}
	}
	p := d.plan(blank)
	if len(p.Instances) > config.MaxBlocks {
		return nil, blank.Range(0, 0).OverLimitf("the plan has more than the limit of %d instances", config.MaxBlocks)
	}
	return p, nil
}

// maxValues is more than a real plan has at the limit of its size.
const maxValues = 5_000_000

// checkValues counts a value for each comma and each opening bracket.
func checkValues(file *source.File) error {
	values := 0
	for _, sign := range []string{",", "{", "["} {
		values += bytes.Count(file.Text, []byte(sign))
	}
	if values > maxValues {
		return file.Range(0, 0).OverLimitf("the plan has more than the limit of %d million values", maxValues/1_000_000)
	}
	return nil
}

// decodingError quotes nothing of the file.
func decodingError(file *source.File, err error) error {
	if fault, ok := errors.AsType[*json.SemanticError](err); ok {
		return file.Range(int(fault.ByteOffset), 0).Errorf("%s does not have the form that a plan gives it", fault.JSONPointer)
	}
	at := file.Range(len(file.Text), 0)
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at = file.Range(int(fault.ByteOffset), 0)
	}
	return at.Errorf("the plan is not valid JSON at column %d; was it cut short?", at.Column())
}

// blanked returns a file with the same lines and columns, and only spaces in them.
func blanked(file *source.File) *source.File {
	text := bytes.Repeat([]byte(" "), len(file.Text))
	for i, b := range file.Text {
		if b == '\n' {
			text[i] = b
		}
	}
	return &source.File{Path: file.Path, Text: text}
}

func (d *document) plan(file *source.File) *Plan {
	p := &Plan{File: file, Variables: map[string]cty.Value{}, Errored: d.Errored, configuration: d.Configuration}
	p.configuration.secrets = &secrets{}
	listed := map[string]bool{}
	for _, change := range d.Changes {
		instance := p.addChange(change)
		if !instance.Deposed {
			listed[instance.Address] = true
		}
	}
	p.addUnchanged(d.PriorState.Values.Root, listed)
	p.addVariables(d)
	return p
}

func (p *Plan) addInstance(id identity, module string) *Instance {
	instance := &Instance{
		Address: id.Address.text, Module: module, Type: id.Type, Name: id.Name, IsData: id.Mode == "data",
		At: p.File.Range(id.Address.start, id.Address.end),
	}
	p.Instances = append(p.Instances, instance)
	return instance
}

func (p *Plan) addChange(entry resourceChange) *Instance {
	change := entry.Change
	instance := p.addInstance(entry.identity, entry.Module)
	instance.Deposed = entry.Deposed != ""
	instance.Action = actionOf(change.Actions)
	instance.CreatesFirst = slices.Equal(change.Actions, []string{"create", "delete"})
	instance.Before = newValues(change.Before, nil, change.BeforeSensitive, p.configuration.secrets)
	instance.After = newValues(change.After, change.AfterUnknown, change.AfterSensitive, p.configuration.secrets)
	return instance
}

// addUnchanged adds what only the prior state lists: the data sources that were read while planning, and
// what -target left out.
func (p *Plan) addUnchanged(root stateModule, listed map[string]bool) {
	for pending := []stateModule{root}; len(pending) > 0; pending = pending[1:] {
		m := pending[0]
		for _, resource := range m.Resources {
			if listed[resource.Address.text] {
				continue
			}
			listed[resource.Address.text] = true
			instance := p.addInstance(resource.identity, m.Address)
			instance.Action = deploy.Keep
			instance.Before = newValues(resource.Values, nil, resource.Sensitive, p.configuration.secrets)
		}
		pending = append(pending, m.Children...)
	}
}

// addVariables comes last: a value is converted only once all the secrets that it might hold are known.
func (p *Plan) addVariables(d *document) {
	declared := cmp.Or(d.Configuration.Root, &module{}).Variables
	for name, variable := range d.Variables {
		if declared[name].Sensitive {
			p.configuration.secrets.add(variable.Value, true)
		}
	}
	for name, variable := range d.Variables {
		if !declared[name].Sensitive {
			p.Variables[name] = p.configuration.secrets.convert(variable.Value, nil, nil)
		}
	}
}

// actionOf takes an action that it does not know for none, since nothing can be said of it.
func actionOf(actions []string) deploy.Action {
	creates := slices.Contains(actions, "create")
	deletes := slices.Contains(actions, "delete")
	switch {
	case creates && deletes:
		return deploy.Replace
	case creates:
		return deploy.Create
	case deletes:
		return deploy.Delete
	case slices.Contains(actions, "update"):
		return deploy.Update
	case slices.Contains(actions, "read"):
		return deploy.Read
	}
	return deploy.Keep
}

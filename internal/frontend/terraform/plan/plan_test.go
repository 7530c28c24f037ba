package plan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/frontend/terraform/plan"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

const sample = `{"format_version": "1.2", "terraform_version": "1.15.5",
"variables": {"token": {"value": "Hunter22"}, "stage": {"value": "live"}},
"resource_changes": [
 {"address": "aws_iam_role.it", "mode": "managed", "type": "aws_iam_role", "name": "it", "change": {"actions": ["create", "delete"],
  "before": {"name": "old", "path": "/"}, "after": {"name": "new", "path": "/", "description": "by Hunter22", "tags": {"a": "x"}},
  "after_unknown": {"arn": true}, "after_sensitive": {"tags": {"a": true}}}},
 {"address": "module.m[\"k\"].aws_vpc.gone[0]", "module_address": "module.m[\"k\"]", "mode": "managed", "type": "aws_vpc", "name": "gone",
  "change": {"actions": ["delete"], "before": {"id": "vpc-1"}}}],
"configuration": {"provider_config": {"aws": {"name": "aws", "expressions": {"region": {"constant_value": "eu-west-1"}}}},
 "root_module": {"variables": {"token": {"sensitive": true}, "stage": {"default": "test"}},
  "resources": [{"address": "aws_iam_role.it", "mode": "managed", "type": "aws_iam_role", "name": "it", "provider_config_key": "aws",
   "expressions": {"name": {"references": ["var.stage"]}}, "depends_on": ["module.m"]}],
  "module_calls": {"m": {"source": "./m", "for_each_expression": {"constant_value": {"k": 1}}, "module": {}}}}}}`

func parse(text string) (*plan.Plan, error) { return plan.Parse(source.New("plan.json", []byte(text))) }

func TestParse(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), "[command]terraform show\n" + sample + "\n::debug::exitcode: 0\n"} {
		p, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		role, vpc := p.Instances[0], p.Instances[1]
		if role.Action != deploy.Replace || !role.CreatesFirst || role.After.Text("name") != "new" || vpc.Action != deploy.Delete || vpc.Values().Text("id") != "vpc-1" {
			t.Errorf("read %+v and %+v", role, vpc)
		}
	}
}

func TestNoSecretLeaves(t *testing.T) {
	p, err := parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"description", "tags"} {
		if value, _ := p.Instances[0].After.Get(name); value.IsWhollyKnown() {
			t.Errorf("%s is %#v", name, value)
		}
	}
	if _, ok := p.Variables["token"]; ok || strings.TrimSpace(string(p.File.Text)) != "" {
		t.Error("the plan keeps a secret")
	}
}

func TestWhatIsNoPlanIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		sample[:200]:                                                  "plan.json:4: the plan is not valid JSON",
		strings.Replace(sample, "1.2", "2.0", 1):                      `format_version "2.0"`,
		strings.Replace(sample, `["delete"]`, `"Hunter22"`, 1):        "plan.json:8: /resource_changes/1/change/actions does not have the form",
		`{"format_version": "1.0", "values": {}}`:                     "this is a state",
		`{"@level":"info","@module":"terraform.ui","type":"version"}`: "the log of `plan -json`",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Hunter22") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzLoad lays any plan over its own outline, and evaluates all of it.
func FuzzLoad(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(_ *testing.T, text string) {
		root, err := terraform.NewLoader(terraform.Options{}).LoadPlan(source.New("plan.json", []byte(text)))
		if err != nil {
			return
		}
		for _, block := range root.Blocks {
			block.Edges()
			for _, instance := range block.Instances() {
				instance.Body.Place()
				for _, name := range instance.Body.Names() {
					instance.Body.Field(name)
				}
			}
		}
	})
}

func TestLimits(t *testing.T) {
	const change = `{"address": "a.b%d", "mode": "managed", "change": {"actions": ["create"]}}`
	changes := make([]string, 100_001)
	for i := range changes {
		changes[i] = fmt.Sprintf(change, i)
	}
	for want, items := range map[string]string{
		"5 million values": strings.Repeat("{},", 2_500_000) + "{}",
		"100000 instances": strings.Join(changes, ","),
	} {
		_, err := parse(`{"format_version": "1.2", "resource_changes": [` + items + `]}`)
		if !errors.Is(err, source.ErrOverLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the limit of %s", err, want)
		}
	}
}

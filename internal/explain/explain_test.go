package explain_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rolecall/rolecall/internal/explain"
	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/explain/reader"
	"github.com/rolecall/rolecall/internal/facts/catalog/tfaws"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/policy/iam"
)

func diagnose(t testing.TB, text string) explain.Result {
	t.Helper()
	var log observed.Log
	if err := reader.Read(&log, "input", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	return explain.Diagnose(&log, explain.Options{})
}

const (
	deployer = "arn:aws:sts::111122223333:assumed-role/deploy/ci"
	newRole  = "aws_iam_role.app: Creating...\naws_iam_role.app: Creation complete after 1s [id=app]\n"
	plan     = "Plan: 3 to add, 0 to change, 0 to destroy.\n"
	starts   = "aws_pipes_pipe.p: Creating...\n"
)

func denial(action, resource string) string {
	return fmt.Sprintf("User: %s is not authorized to perform: %s on resource: %s because no identity-based policy allows the %[2]s action", deployer, action, resource)
}

func boxed(address, message string) string {
	return fmt.Sprintf("╷\n│ Error: %s\n│ \n│   with %s,\n│   on main.tf line 9, in resource \"%s\" \"x\":\n│    9: resource {\n│ \n╵\n", message, address, observed.TypeOf(address))
}

func call(at time.Duration, source, name, rest string) string {
	start := time.Date(2025, 3, 1, 10, 0, 0, 0, time.UTC)
	return fmt.Sprintf(`{"eventVersion":"1.09","userIdentity":{"arn":%q},"eventTime":%q,"eventSource":"%s.amazonaws.com","eventName":%q%s}`+"\n",
		deployer, start.Add(at).Format(time.RFC3339), source, name, rest)
}

func refusal(code, message string) string {
	return fmt.Sprintf(`,"errorCode":%q,"errorMessage":%q`, code, message)
}

func summarise(r explain.Result) (all []string) {
	for _, d := range r.Diagnoses {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(d.Cause, " ", d.Confidence, " ", d.Standing, " ", d.Address, " ", d.Action)), " "))
	}
	return all
}

func TestReasoningOverTime(t *testing.T) {
	untrusted := boxed("aws_pipes_pipe.p", "creating Pipe (p): ValidationException: Role arn:aws:iam::111122223333:role/app cannot be assumed")
	unread := boxed("aws_pipes_pipe.p", "creating Pipe (p): ValidationException: Role arn:aws:iam::111122223333:role/app lacks permission to read the source")
	forbidden := boxed("aws-images_image.main", "Image create failed. Error: 403 Forbidden")
	waited := func(elapsed string) string {
		return "aws-images_image.main: Still creating... [" + elapsed + " elapsed]\n"
	}
	made := call(0, "iam", "CreateRole", `,"requestParameters":{"roleName":"app"}`)
	used := func(at time.Duration) string {
		return call(at, "lambda", "CreateFunction20150331", `,"requestParameters":{"role":"arn:aws:iam::111122223333:role/app"}`+
			refusal("InvalidParameterValueException", "The role defined for the function cannot be assumed by Lambda."))
	}
	var polls string
	for i := range 360 {
		polls += call(time.Duration(i)*10*time.Second, "cloudformation", "DescribeStackResource", refusal("AccessDenied", denial("cloudformation:DescribeStackResource", "*")))
	}
	tests := []struct {
		name, input string
		want        []string
	}{
		{"the text alone", untrusted, []string{"role-not-ready medium fatal aws_pipes_pipe.p"}},
		{"a grant after its use", newRole + starts + "aws_iam_role_policy.p: Creation complete after 0s [id=app:p]\n" + untrusted, []string{"role-not-ready high fatal aws_pipes_pipe.p"}},
		{"a grant to another role", plan + starts + "aws_iam_role_policy.p: Creation complete after 0s [id=application:p]\n" + untrusted, []string{"trust medium fatal aws_pipes_pipe.p"}},
		{"retries that outlast propagation", newRole + starts + "aws_pipes_pipe.p: Still creating... [4m0s elapsed]\n" + untrusted, []string{"trust medium fatal aws_pipes_pipe.p"}},
		{"a role two seconds old", used(2*time.Second) + made, []string{"role-not-ready high fatal"}},
		{"a role an hour old", made + used(time.Hour), []string{"trust high fatal"}},
		{"the deployer's own new policy", call(0, "iam", "PutRolePolicy", `,"requestParameters":{"roleName":"deploy"}`) +
			call(3*time.Second, "s3", "CreateBucket", refusal("AccessDenied", denial("s3:CreateBucket", "*"))), []string{"role-not-ready high fatal s3:CreateBucket"}},
		{"a bare 403 at an hour", waited("59m51s") + forbidden, []string{"credentials-expired high fatal aws-images_image.main"}},
		{"a bare 403 after a long wait", waited("27m0s") + forbidden, []string{"credentials-expired medium fatal aws-images_image.main"}},
		{"a bare 403 at once", waited("10s") + forbidden, []string{"missing-permission low fatal aws-images_image.main"}},
		{"a denial that the work outlived", polls + waited("1h0m1s") + forbidden, []string{
			"credentials-expired high fatal aws-images_image.main", "missing-permission high unrelated cloudformation:DescribeStackResource"}},
		{"a trail with a steady denial and a new one", polls + call(time.Hour, "iam", "CreateRole", refusal("AccessDenied", denial("iam:CreateRole", "*"))), []string{
			"missing-permission high fatal iam:CreateRole", "missing-permission high unrelated cloudformation:DescribeStackResource"}},
		{"a rollback in a trail", call(time.Minute, "iam", "DetachRolePolicy", refusal("AccessDenied", denial("iam:DetachRolePolicy", "role a"))) +
			call(0, "iam", "AttachRolePolicy", refusal("AccessDenied", denial("iam:AttachRolePolicy", "role a"))), []string{
			"missing-permission high fatal iam:AttachRolePolicy", "missing-permission high consequence iam:DetachRolePolicy"}},
		{"a denial beside another kind of failure", call(0, "s3", "GetBucketAcl", refusal("AccessDenied", "Access Denied")) +
			boxed("aws_vpc.main", "creating VPC: VpcLimitExceeded: The maximum number of VPCs has been reached."), []string{
			"not-iam medium fatal aws_vpc.main", "missing-permission low unrelated s3:GetBucketAcl"}},
		{"a grant that was itself refused", unread + boxed("aws_iam_role_policy.p", "putting IAM Role Policy: AccessDenied: "+denial("iam:PutRolePolicy", "role app")), []string{
			"missing-permission high fatal aws_iam_role_policy.p iam:PutRolePolicy", "service-role-permission medium consequence aws_pipes_pipe.p"}},
		{"a refused grant to another role", unread + boxed("aws_iam_role_policy.p", "putting IAM Role Policy: AccessDenied: "+denial("iam:PutRolePolicy", "role web")), []string{
			"service-role-permission medium fatal aws_pipes_pipe.p", "missing-permission high fatal aws_iam_role_policy.p iam:PutRolePolicy"}},
		{"a task's own role", "CannotPullContainerError: AccessDeniedException: " + denial("ecr:BatchGetImage", "*"), []string{"service-role-permission medium fatal ecr:BatchGetImage"}},
		{"a run that succeeded", plan + newRole + "Apply complete! Resources: 1 added.\n" + call(0, "s3", "GetBucketPolicy", refusal("NoSuchBucketPolicy", "none")), nil},
	}
	for _, test := range tests {
		if got := summarise(diagnose(t, test.input)); !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}

// A headline is made of the names of AWS's services and resources, of which none may read like another system's.
func TestHeadlinesDecideNothing(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range tfaws.Types() {
		words := strings.Split(name, "_")[1:]
		if !slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool { return !seen[word] }) {
			continue
		}
		for _, word := range words {
			seen[word] = true
		}
		input := "Error: creating " + strings.Join(words, " ") + " (x): AccessDeniedException: \n\tstatus code: 403, request id: 1"
		if strings.Contains(name, "azure") {
			input += "\n\n  with " + name + ".x,"
		}
		if got := diagnose(t, input).Diagnoses[0].Cause; got != signature.MissingPermission {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestRepeatsAreGrouped(t *testing.T) {
	var input string
	for _, key := range []string{"a", "b", "c"} {
		input += boxed(`aws_iam_role.r["`+key+`"]`, "creating IAM Role ("+key+"): AccessDenied: "+denial("iam:CreateRole", "arn:aws:iam::111122223333:role/"+key))
	}
	found := diagnose(t, input).Diagnoses
	if len(found) != 1 || found[0].Count != 3 || found[0].Address != `aws_iam_role.r["a"]` || len(found[0].Others) != 2 {
		t.Errorf("got %+v", found)
	}
}

func TestRecovery(t *testing.T) {
	const lock = "0f1e2d3c-4b5a-4978-8695-a4b3c2d1e0f9"
	expired := "waiting for Cluster (c) create: ExpiredToken: The security token included in the request is expired"
	tests := map[string][]string{
		"OpenTofu will perform the following actions:\n" + boxed(`aws_eks_cluster.c["it's $(x)"]`, expired) +
			"Error: Error releasing the state lock\n\nLock Info:\n  ID:        " + lock + "\n\nwritten to the file \"errored.tfstate\"\n": {
			"tofu state push errored.tfstate", "tofu force-unlock " + lock,
			`tofu untaint 'aws_eks_cluster.c["it'\''s $(x)"]'`, `tofu import 'aws_eks_cluster.c["it'\''s $(x)"]' ID`},
		boxed("aws_eks_cluster.c", "creating Cluster (c): ExpiredToken: The security token included in the request is expired"): nil,
		boxed("aws_iam_role.r", "creating IAM Role (app): EntityAlreadyExists: Role with name app already exists."):             {"terraform import aws_iam_role.r app"},
		boxed("aws_pipes_pipe.p", "creating Pipe: ValidationException: cannot assume the role"):                                 {"TF_LOG=debug TF_LOG_PATH=debug.log terraform apply"},
		newRole + starts + boxed("aws_pipes_pipe.p", "waiting for Pipe create: unexpected state 'CREATE_FAILED'. last error: the role cannot be assumed"): {
			"TF_LOG=debug TF_LOG_PATH=debug.log terraform apply"},
		"web-app | 1/2 | 10:00:01 AM | DELETE_FAILED | AWS::IAM::Role | AppRole Cannot delete entity, must detach all policies first.": {
			"aws cloudformation delete-stack --stack-name web-app", "aws cloudformation delete-stack --stack-name web-app --retain-resources AppRole"},
		"web-app | 1/2 | 10:00:01 AM | DELETE_FAILED | AWS::IAM::Role | AppRole Cannot delete entity, must detach all policies first.\n" +
			"web-app | 2/2 | 10:00:05 AM | UPDATE_COMPLETE | AWS::CloudFormation::Stack | web-app": nil,
	}
	for input, want := range tests {
		var got []string
		for _, command := range diagnose(t, input).Recovery {
			got = append(got, command.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", input, got, want)
		}
	}
}

func TestNoSecretIsRepeated(t *testing.T) {
	const secret = "hunter2-Sup3rS3cret"
	const entry = "2025-03-01T10:00:00.000Z [DEBUG] provider.terraform-provider-aws_v5.58.0_x5: "
	denied := "AccessDenied: " + denial("rds:CreateDBInstance", "*")
	for name, input := range map[string]string{
		"bodies and headers": entry + `HTTP Request Sent: rpc.method=CreateSecret http.request.header.x_amz_security_token=` + secret + "\n" +
			"  http.request.body=\n  | {\"SecretString\":\"Error: AccessDenied: role " + secret + "\"}\n" +
			entry + "HTTP Response Received: rpc.method=GetSecretValue http.status_code=200\n  http.response.body=\n  | {\"Message\":\"Error: " + secret + "\"}\n" +
			entry + "HTTP Response Received: rpc.method=CreateSecret http.status_code=400 http.response.body=" + strconv.Quote(`{"__type":"AccessDeniedException","Message":"no","Echo":"`+secret+`"}`),
		"an old dump": entry + "---[ REQUEST POST-SIGN ]----\nPOST / HTTP/1.1\n\nError: role " + secret + "\n-----------------------------------\n" + boxed("aws_db_instance.d", denied),
		"a trail":     call(0, "rds", "CreateDBInstance", `,"requestParameters":{"masterUserPassword":"`+secret+`"}`+refusal("AccessDenied", "no")),
		"quoted source": "╷\n│ Error: " + denied + "\n│ \n│   on main.tf line 1, in resource \"aws_db_instance\" \"d\":\n│    1:   pw = \"" + secret + "\"\n" +
			"│     ├────────────────\n│     │ var.pw is \"" + secret + "\"\n│ \n╵\n",
		"a command":          boxed("null_resource.n", "Error running command 'mysql -p"+secret+"': exit status 1. Output: "+denied),
		"a validation error": boxed("aws_db_instance.d", "ValidationError: Value '"+secret+"' at 'masterUserPassword' failed to satisfy constraint"),
		"a signature":        "SignatureDoesNotMatch: The request signature we calculated does not match. The Canonical String for this request should have been 'x-amz-security-token:" + secret + "'",
		"a URL":              `Error: Get "https://sam:` + secret + `@example.com/?X-Amz-Security-Token=` + secret + `": 403 Forbidden`,
		"an assignment":      "Error: " + denied + " AWS_SECRET_ACCESS_KEY=" + secret + ` {"password": "` + secret + `"}`,
	} {
		result := diagnose(t, input)
		if said := fmt.Sprintf("%+v", result); len(result.Diagnoses) == 0 || strings.Contains(said, secret) {
			t.Errorf("%s: %s", name, said)
		}
	}
}

// Each shape stands in each place where an error can repeat it, and holds each kind of secret.
func TestNoShapeOfSecretIsRepeated(t *testing.T) {
	shapes, err := os.ReadFile("testdata/secrets.txt")
	if err != nil {
		t.Fatal(err)
	}
	denied := denial("rds:CreateDBInstance", "arn:aws:rds:eu-west-1:111122223333:db:main")
	places := map[string]func(shape string) string{
		"after a denial":  func(s string) string { return "Error: api error AccessDenied: " + denied + "; request was " + s },
		"before a denial": func(s string) string { return "Error: sending " + s + " failed: api error AccessDenied: " + denied },
		"inside a denial": func(s string) string { return "Error: " + strings.Replace(denied, " because", " "+s+" because", 1) },
		"in another error": func(s string) string {
			return boxed("aws_db_instance.d", "creating DB: InvalidParameterValue: cannot use "+strings.ReplaceAll(s, "\n", "\n│ "))
		},
		"in a trail": func(s string) string {
			return call(0, "rds", "CreateDBInstance", refusal("AccessDenied", denied+" "+s))
		},
		"in a stack's event": func(s string) string {
			return fmt.Sprintf(`{"LogicalResourceId":"Db","ResourceStatus":"CREATE_FAILED","ResourceStatusReason":%q}`, "Received "+s)
		},
		"in what was cancelled": func(s string) string {
			return "app | 1/2 | 10:00:01 AM | CREATE_FAILED | AWS::RDS::DBInstance | Db Resource creation cancelled " + s
		},
	}
	for line := range strings.Lines(string(shapes)) {
		shape := strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n")
		for _, secret := range []string{"swordfish", "x9/Swordfish+Q==", "Blue Swordfish"} {
			for place, inputWith := range places {
				result := diagnose(t, inputWith(strings.ReplaceAll(shape, "@@", secret)))
				said := fmt.Sprintf("%+v", result)
				if len(result.Diagnoses)+len(result.Cancelled) == 0 || strings.Contains(strings.ToLower(said), "swordfish") {
					t.Errorf("%s, %s: %s", shape, place, said)
				}
			}
		}
	}
}

func TestLongErrorKeepsItsCause(t *testing.T) {
	filler := strings.Repeat("The resource X was cancelled. ", 400)
	denied := "api error AccessDenied: " + denial("iam:CreateRole", "role app") + " "
	for name, input := range map[string]string{
		"at the end":    "Error: creating Stack (s): " + filler + denied,
		"in the middle": "Error: creating Stack (s): " + filler + denied + filler,
		"at the start":  "Error: creating Stack (s): " + denied + filler,
		"in a box":      boxed("aws_cloudformation_stack.s", strings.Repeat(filler[:900]+"\n│ ", 20)+denied),
		"in a trail":    call(0, "iam", "CreateRole", refusal("ValidationError", filler+denied)),
		"in an event":   fmt.Sprintf(`{"LogicalResourceId":"R","ResourceStatus":"CREATE_FAILED","ResourceStatusReason":%q}`, filler+denied),
	} {
		result := diagnose(t, input)
		d := result.Diagnoses[0]
		if d.Action != "iam:CreateRole" || !strings.Contains(d.Evidence[0].Text, "perform: iam:CreateRole") || len(result.Warnings) != 1 {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

// The reports are model-labelled, and the signatures have since been mended to fit them.
func TestPublicReports(t *testing.T) {
	paths, _ := filepath.Glob("testdata/reports-*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no reports")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			var report struct {
				ID, Input string
				Cause     signature.Cause
				AlsoOK    []signature.Cause `json:"also_ok"`
			}
			if err := json.Unmarshal([]byte(line), &report); err != nil {
				t.Fatal(err)
			}
			result := diagnose(t, report.Input)
			if len(result.Diagnoses) == 0 || !slices.Contains(append(report.AlsoOK, report.Cause), result.Diagnoses[0].Cause) {
				t.Errorf("%s: got %q, want %s", report.ID, summarise(result), report.Cause)
			}
		}
	}
}

func FuzzExplain(f *testing.F) {
	paths, _ := filepath.Glob("testdata/lab/[de]*")
	more, _ := filepath.Glob("reader/testdata/*")
	for _, path := range append(paths, more...) {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var log observed.Log
		if err := reader.Read(&log, "input", bytes.NewReader(input)); err != nil {
			return
		}
		for _, d := range explain.Diagnose(&log, explain.Options{Deployer: &iam.Policies{}}).Diagnoses {
			if !slices.Contains(signature.Causes(), d.Cause) || d.Summary == "" || d.Count < 1 || len(d.Evidence) == 0 {
				t.Errorf("an incomplete diagnosis: %+v", d)
			}
		}
	})
}

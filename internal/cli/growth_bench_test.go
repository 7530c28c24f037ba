package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const providerBlock = `provider "aws" { region = "eu-west-1" }` + "\n"

// unorderedProfile is three resources, of which the last does not wait for the second. NUMBER sets copies apart.
const unorderedProfile = `
resource "aws_iam_role" "rNUMBER" {
  name = "rNUMBER"
  assume_role_policy = jsonencode({
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "appconfig.amazonaws.com" } }]
  })
}
resource "aws_iam_role_policy" "rNUMBER" {
  role   = aws_iam_role.rNUMBER.name
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "s3:Get*", Resource = "arn:aws:s3:::bNUMBER*" }] })
}
resource "aws_appconfig_configuration_profile" "rNUMBER" {
  location_uri       = "s3://bNUMBER/settings.json"
  retrieval_role_arn = aws_iam_role.rNUMBER.arn
}
`

// numbered joins n copies of a text, each with its own number in place of NUMBER.
func numbered(text string, n int, separator string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "NUMBER", strconv.Itoa(i))
	}
	return strings.Join(copies, separator)
}

func rootsSharingAModule(n int) map[string]string {
	files := map[string]string{"module/main.tf": numbered(unorderedProfile, 10, "")}
	for i := range n {
		files[fmt.Sprintf("root%d/main.tf", i)] = providerBlock + `module "m" { source = "../module" }`
	}
	return files
}

func callsOfAModule(n int) map[string]string {
	return map[string]string{
		"module/main.tf": numbered(unorderedProfile, 1, ""),
		"main.tf":        providerBlock + numbered(`module "mNUMBER" { source = "./module" }`, n, "\n"),
	}
}

// planOnOneLine creates n roles and n secrets, none of which its deployer may.
func planOnOneLine(n int) map[string]string {
	const (
		role   = `{"address":"aws_iam_role.nNUMBER","mode":"managed","type":"aws_iam_role","name":"nNUMBER"`
		secret = `{"address":"aws_ssm_parameter.nNUMBER","mode":"managed","type":"aws_ssm_parameter","name":"nNUMBER"`

		roleChange   = `"after":{"name":"rNUMBER","path":"/"},"after_unknown":{"arn":true}`
		secretChange = `"after":{"name":"/sNUMBER","type":"SecureString","value":"secret-NUMBER-x"},"after_sensitive":{"value":true}`
		creates      = `,"change":{"actions":["create"],`
	)
	changes := numbered(role+creates+roleChange+"}},"+secret+creates+secretChange+"}}", n, ",")
	blocks := numbered(role+"},"+secret+"}", n, ",")
	return map[string]string{
		"plan.json": `{"format_version":"1.2","terraform_version":"1.15.5","resource_changes":[` + changes +
			`],"configuration":{"root_module":{"resources":[` + blocks + `]}}}`,
		"deployer.json": `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sqs:*","Resource":"*"}]}`,
	}
}

func deadStatements(n int) map[string]string {
	const statement = `{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::bNUMBER"}`
	return map[string]string{"policy.json": `{"Version": "2012-10-17", "Statement": [` + numbered(statement, n, ",\n") + "]}"}
}

// BenchmarkGrowth runs whole commands on inputs of two sizes. Beside the larger it prints how many times as long
// it took, which should be at most 15.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct {
		name, command string
		size, exit    int
		files         func(n int) map[string]string
	}{
		{"shared", "check -r", 50, 1, rootsSharingAModule},
		{"calls", "check", 200, 1, callsOfAModule},
		{"refused", "check plan.json --policy deployer.json", 250, 1, planOnOneLine},
		{"sensitive", "check plan.json", 500, 0, planOnOneLine},
		{"dead", "check policy.json --fail-on warning", 500, 1, deadStatements},
	} {
		var smaller float64
		for _, n := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprint(shape.name, "=", n), func(b *testing.B) {
				taken := timeCommand(b, shape.files(n), shape.command, shape.exit)
				if n == shape.size {
					smaller = taken
				} else if smaller > 0 {
					b.ReportMetric(taken/smaller, "times")
				}
			})
		}
	}
}

// timeCommand returns the seconds that a command takes in a folder of files.
func timeCommand(b *testing.B, files map[string]string, command string, wantedExit int) float64 {
	dir := b.TempDir()
	folder := fstest.MapFS{}
	for path, text := range files {
		folder[path] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, folder); err != nil {
		b.Fatal(err)
	}
	b.Chdir(dir)
	for b.Loop() {
		var stderr strings.Builder
		if exit := Main(strings.Fields(command), strings.NewReader(""), io.Discard, &stderr); exit != wantedExit {
			b.Fatalf("exit %d, want %d: %s", exit, wantedExit, &stderr)
		}
	}
	return b.Elapsed().Seconds() / float64(b.N)
}

package reader_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/rolecall/rolecall/internal/explain"
	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/explain/reader"
	"github.com/rolecall/rolecall/internal/facts/signature"
)

var splices = flag.Int("splices", 500, "how many spliced inputs to try")

func read(t *testing.T, input []byte) explain.Result {
	t.Helper()
	var log observed.Log
	if err := reader.Read(&log, "input", iotest.HalfReader(bytes.NewReader(input))); err != nil {
		t.Fatal(err)
	}
	return explain.Diagnose(&log, explain.Options{})
}

func sample(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func zipped(text []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(text) // A buffer takes anything.
	w.Close()
	return out.Bytes()
}

// Every sample tells of the same refusal, in another format.
func TestFormats(t *testing.T) {
	entries, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name, text := entry.Name(), sample(t, entry.Name())
		address := map[string]string{"terra": `module.app.aws_iam_role.this["a b"]`, "stack": "AppRole"}[name[:5]]
		principal := "arn:aws:sts::111122223333:assumed-role/deploy/ci"
		if name == "trail-console.csv" {
			principal = ""
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
		for form, input := range map[string][]byte{
			"plain": text, "gzipped": zipped(text), "UTF-16 with CRLF": wide, "in a discussion": []byte("It fails:\n\n```\n" + string(text) + "```\n\nThanks for any help.\n"),
		} {
			result := read(t, input)
			found := result.Diagnoses
			if len(found) != 1 || found[0].Cause != signature.MissingPermission || found[0].Action != "iam:CreateRole" ||
				found[0].Address != address || found[0].Principal != principal || found[0].Count != 1 || len(result.Warnings) > 0 {
				t.Errorf("%s, %s: %+v", name, form, result)
				break
			}
		}
	}
}

func TestABoxIsFoundInsideOtherOutput(t *testing.T) {
	box := strings.Replace(string(sample(t, "terraform-box.txt")), " {\n", " {\n│     ├────────────────\n│     │ var.pw is \"hunter2\"\n", 1)
	inputs := map[string]string{
		"a string of JSON":   "fatal: [localhost]: FAILED! => {\"msg\": " + strconv.QuoteToASCII(box) + "}",
		"a workflow command": "::debug::stderr: " + strings.ReplaceAll(box, "\n", "%0A"),
		"one line":           strings.ReplaceAll(box, "\n", " "),
	}
	for _, prefix := range []string{"tf-1  | ", "#12 3.456 ", `Step #2 - "apply": `, "May  1 10:00:01 host terraform[123]: ", "\x1b_bk;t=1714557600000\x07"} {
		inputs[prefix] = prefix + strings.ReplaceAll(box, "\n", "\n"+prefix)
	}
	for name, input := range inputs {
		result := read(t, []byte(input))
		found := result.Diagnoses
		if len(found) != 1 || found[0].Address != `module.app.aws_iam_role.this["a b"]` || found[0].Action != "iam:CreateRole" || strings.Contains(fmt.Sprint(result), "hunter2") {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestWrappedRowsSurviveColoursAndStamps(t *testing.T) {
	rows := string(sample(t, "stack-sam.txt"))
	for name, input := range map[string]string{
		"colours": strings.ReplaceAll(rows, "\n", "\x1b[0m\n\x1b[31m"),
		"stamps":  strings.ReplaceAll("\n"+rows, "\n", "\n2025-03-01T10:00:00.1234567Z "),
		"spaced":  strings.ReplaceAll(string(sample(t, "stack.yaml")), "\n  Res", "\n \n  Res"),
	} {
		found := read(t, []byte(input)).Diagnoses
		if len(found) != 1 || found[0].Address != "AppRole" || found[0].Principal != "arn:aws:sts::111122223333:assumed-role/deploy/ci" {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestEndlessInputIsBounded(t *testing.T) {
	var input bytes.Buffer
	for i := range 50_010 {
		fmt.Fprintf(&input, `{"@level":"info","type":"apply_start","hook":{"resource":{"addr":"aws_s3_object.o[%d]"},"action":"create"}}`+"\n", i)
	}
	input.WriteString(strings.Repeat("a", 9<<20) + "\n")
	input.Write(sample(t, "terraform-box.txt"))
	var log observed.Log
	if err := reader.Read(&log, "input", bytes.NewReader(zipped(input.Bytes()))); err != nil {
		t.Fatal(err)
	}
	if len(log.Steps) > 50_000 || len(log.Warnings) != 1 || len(log.Failures) != 1 {
		t.Errorf("%d steps, %d failures, warnings %q", len(log.Steps), len(log.Failures), log.Warnings)
	}
}

func TestLinesAreCounted(t *testing.T) {
	for name, want := range map[string]int{"terraform-box.txt": 2, "trail-lines.jsonl": 2, "trail-lookup.json": 3, "trail-console.csv": 2, "stack-cdk.txt": 2, "trail-fragment.txt": 5} {
		if got := read(t, sample(t, name)).Diagnoses[0].Evidence[0].Line; got != want {
			t.Errorf("%s: line %d, want %d", name, got, want)
		}
	}
}

func TestDamagedInputGivesWhatItHas(t *testing.T) {
	trail := sample(t, "trail.json")
	long := zipped(append(trail, bytes.Repeat(sample(t, "stack-sam.txt")[:80], 500)...))
	for name, input := range map[string][]byte{
		"cut in a record":     trail[:len(trail)-40],
		"cut between records": bytes.Split(trail, []byte("]}"))[0],
		"a damaged record":    bytes.Replace(trail, []byte(`"eventTime"`), []byte(`???`), 1),
		"a cut gzip":          long[:len(long)-10],
	} {
		if result := read(t, input); len(result.Diagnoses) != 1 || len(result.Warnings) != 1 {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestBinaryInputIsNamed(t *testing.T) {
	binary := bytes.Repeat([]byte("\x7fELF\x02\x01\x01\x00Error: denied\n"), 10)
	err := reader.Read(&observed.Log{}, "a.out", bytes.NewReader(binary))
	if err == nil || err.Error() != "a.out: not text, and so not read" {
		t.Errorf("got %v", err)
	}
}

func TestRecordsAcrossTheWindow(t *testing.T) {
	_, record, _ := strings.Cut(strings.TrimSpace(string(sample(t, "trail-lines.jsonl"))), "\n")
	big := `{"eventName":"PutObject","requestParameters":"` + strings.Repeat(`x\"`, 300_000) + `"}`
	input := `{"Records":[` + strings.Repeat(record+",", 3000) + big + "," + record + "]}"
	if result := read(t, []byte(input)); len(result.Diagnoses) != 1 || result.Diagnoses[0].Count != 3001 || len(result.Warnings) > 0 {
		t.Errorf("%+v", result)
	}
}

// Coverage-guided fuzzing is slow through so many patterns, so this adds plain cuts and splices of the samples.
func TestSplicedSamples(t *testing.T) {
	entries, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range *splices {
		var input []byte
		for range 1 + random.IntN(4) {
			text := sample(t, entries[random.IntN(len(entries))].Name())
			start := random.IntN(len(text)) * random.IntN(2)
			input = append(input, text[start:start+random.IntN(len(text)-start+1)]...)
		}
		for _, d := range read(t, input).Diagnoses {
			if d.Summary == "" || len(d.Evidence) == 0 || d.Evidence[0].Line > bytes.Count(input, []byte("\n"))+1 {
				t.Fatalf("%q: %+v", input, d)
			}
		}
	}
}

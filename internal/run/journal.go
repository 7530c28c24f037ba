package run

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/explain/quote"
	"github.com/rolecall/rolecall/internal/explain/reader"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/model/recording"
	"github.com/rolecall/rolecall/internal/run/awsapi"
	"github.com/rolecall/rolecall/internal/run/propagation"
)

// A journal keeps what a diagnosis needs of each call, and writes the recording. It is safe for concurrent use.
type journal struct {
	writer *recording.Writer // May be nil.
	// failed holds the names of the calls that have been refused, and paths the ARN of each IAM entity by the ARN without its path.
	failed, paths sync.Map

	mu       sync.Mutex
	log      observed.Log
	calls    reader.Recording
	finished bool
}

func (j *journal) add(req *awsapi.Request, caller string, outcome propagation.Outcome) {
	if !j.matters(req, outcome.Answer) {
		return
	}
	call := j.describe(req, caller, outcome)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.finished {
		return
	}
	j.calls.Add(&j.log, call, observed.Place{})
	if j.writer != nil {
		j.writer.Write(call)
	}
}

// matters spares most calls the cost of being described.
func (j *journal) matters(req *awsapi.Request, answer *awsapi.Answer) bool {
	if req.Host.IsSSOPortal() {
		return false // Signing in takes no permission, and is no part of the deployment.
	}
	if answer != nil && !answer.Succeeded() && !answer.NotFound() {
		j.failed.Store(req.Name(), true)
	}
	if j.writer != nil || req.Service == "iam" {
		return true
	}
	_, failed := j.failed.Load(req.Name())
	_, grants := observed.GrantOperation(req.Operation())
	return failed || grants
}

func (j *journal) describe(req *awsapi.Request, caller string, outcome propagation.Outcome) recording.Call {
	call := recording.Call{
		Time: time.Now().UTC(), Service: req.Service, Operation: req.Operation(), Region: req.Region, Principal: caller,
		Role: roleIn(req), Trusts: propagation.Trusted(req),
		Replays: outcome.Wait.Replays, FirstRefused: outcome.Wait.FirstRefused.UTC(), GaveUp: outcome.Wait.GaveUp,
	}
	if answer := outcome.Answer; answer != nil {
		call.Status = answer.HTTP.StatusCode
		call.RequestID = answer.RequestID()
		if answer.Succeeded() {
			j.learnPath(req, answer)
		} else {
			call.Code, call.Message = errorIn(answer)
		}
	}
	call.Needs = req.Needs(arn.Of(caller).Account)
	for i, need := range call.Needs {
		if whole, ok := j.paths.Load(need.Resource); ok {
			call.Needs[i].Resource = whole.(string)
		}
	}
	return call
}

// errorIn leaves out any message that is not about access, since it could repeat a value of the request.
func errorIn(answer *awsapi.Answer) (code, message string) {
	rejection := answer.Rejection()
	if answer.NotFound() {
		return rejection.Code, ""
	}
	if verdict, known := signature.Classify(rejection); !known || verdict.Cause == signature.NotIAM {
		return rejection.Code, ""
	}
	return rejection.Code, quote.Error(rejection.Message)
}

func roleIn(req *awsapi.Request) string {
	if passed := req.PassedRoles(); len(passed) > 0 {
		return observed.Name(passed[0])
	}
	if req.Service != "iam" && req.Service != "sts" {
		return ""
	}
	p := req.Params()
	return observed.Name(cmp.Or(p.Get("RoleName"), p.Get("UserName"), p.Get("RoleArn")))
}

// learnPath notes the ARN of an entity, because IAM's calls give only its name and policies match its path too.
func (j *journal) learnPath(req *awsapi.Request, answer *awsapi.Answer) {
	if req.Service != "iam" || !strings.HasPrefix(req.Operation(), "Get") && !strings.HasPrefix(req.Operation(), "Create") {
		return
	}
	for _, p := range answer.Params() {
		if start, _, ok := strings.Cut(p.Value, "/"); ok && strings.HasSuffix(p.Name, ".Arn") {
			j.paths.Store(start+"/"+observed.Name(p.Value), p.Value)
		}
	}
}

// finish returns the log, with what the command left behind. Calls that end later are not added.
func (j *journal) finish(options Options, began time.Time) *observed.Log {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.finished = true
	if tool := programName(options.Command[0]); tool == "tofu" || tool == "terragrunt" {
		j.log.Tool = tool
	}
	// Some file systems keep times only to two seconds.
	unsaved := filepath.Join(options.Dir, "errored.tfstate")
	if info, err := os.Stat(unsaved); err == nil && info.ModTime().After(began.Add(-2*time.Second)) {
		j.log.UnsavedState = &observed.Place{File: unsaved}
	}
	return &j.log
}

func programName(path string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe")
}

package engine

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/model/markup"
	"github.com/rolecall/rolecall/internal/policy/account"
	"github.com/rolecall/rolecall/internal/policy/iam"
	"github.com/rolecall/rolecall/internal/source"
)

// fullAWSAccess is the name of the SCP that every level of an organization starts with.
const fullAWSAccess = "FullAWSAccess"

func allowEverything() *iam.Policy {
	const text = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"*","Resource":"*"}]}`
	policy, _ := iam.Parse([]byte(text)) // It is a constant.
	return policy
}

// Policies reads policies by the names of their files, or of AWS's managed policies. Its error has the file
// and line of each that is faulty.
func (r *PolicyReader) Policies(names []string, layer iam.Layer) ([]*iam.Policy, error) {
	var policies []*iam.Policy
	var faults []error
	for _, name := range names {
		policy, err := r.Policy(name, layer)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		policies = append(policies, policy)
	}
	return policies, errors.Join(faults...)
}

// Levels reads the policies of each level of an organization.
func (r *PolicyReader) Levels(levels [][]string, layer iam.Layer) ([][]*iam.Policy, error) {
	var read [][]*iam.Policy
	var faults []error
	for _, names := range levels {
		policies, err := r.Policies(names, layer)
		read = append(read, policies)
		faults = append(faults, err)
	}
	return read, errors.Join(faults...)
}

// Policy reads one policy, and refuses it if it cannot serve in the layer.
func (r *PolicyReader) Policy(name string, layer iam.Layer) (*iam.Policy, error) {
	policy, err := r.lookUp(name, layer)
	if err != nil {
		return nil, err
	}
	if fault := policy.FaultIn(layer); fault != nil {
		return nil, &source.Error{Path: policy.Name, Line: policy.Range(fault.Span).Line(), Cause: fault.Message}
	}
	return policy, nil
}

func (r *PolicyReader) lookUp(name string, layer iam.Layer) (*iam.Policy, error) {
	switch {
	case name == "":
		return nil, errors.New("the name of a policy file is empty")
	case layer == iam.SCPLayer && name == fullAWSAccess:
		policy := allowEverything()
		policy.Name = fullAWSAccess
		policy.ReadOnly = true
		return policy, nil
	case arn.HasPrefix(name):
		return account.ManagedPolicy(name)
	}
	file, err := r.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		if policy, err := account.ManagedPolicy(name); err == nil {
			return policy, nil
		}
	}
	if err != nil {
		return nil, err
	}
	for _, later := range markup.LaterDocuments(file) {
		r.warn(later.At.String() + ": " + later.Reason)
	}
	return account.ParsePolicyFile(file)
}

// account returns the snapshot in a file, or without one the live account, which may be nil.
func (r *PolicyReader) account(name string) (*account.Snapshot, error) {
	snapshot := r.Live
	if name != "" {
		file, err := r.open(name)
		if err != nil {
			return nil, err
		}
		if snapshot, err = account.ParseSnapshot(file); err != nil {
			return nil, err
		}
	}
	if snapshot != nil {
		for _, gap := range snapshot.Gaps {
			r.warn(gap.String())
		}
	}
	return snapshot, nil
}

// open takes the AWS CLI's spelling of a file, and a pipe, which is what a shell's <(aws iam …) is.
func (r *PolicyReader) open(name string) (*source.File, error) {
	path := strings.TrimPrefix(name, "file://")
	if path == StdinPath {
		return source.ReadFrom(stdinName, r.Stdin)
	}
	files := source.OrDisk(r.FS)
	if info, err := files.Stat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return files.Read(path)
	}
	pipe, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	return source.ReadFrom(path, pipe)
}

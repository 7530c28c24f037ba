package environment

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/source"
)

var (
	backendExtensions = strings.Fields(".tfbackend .hcl .conf .config")
	// stateArguments say where an S3 backend keeps the state, and otherBackendArguments are often found beside them.
	stateArguments        = strings.Fields("bucket key dynamodb_table workspace_key_prefix")
	otherBackendArguments = strings.Fields("region encrypt profile role_arn assume_role kms_key_id acl use_lockfile")
)

// noteBackendFolder takes in the files of a folder such as backend or config.
func (l *layout) noteBackendFolder(dir string) {
	names, _ := source.FileNames(l.files, dir) // What cannot be listed holds nothing.
	for _, name := range names {
		l.noteBackendFile(filepath.Join(dir, name))
	}
}

func (l *layout) noteBackendFile(path string) {
	if !config.IsVarFile(path) && !slices.Contains(backendExtensions, filepath.Ext(path)) {
		return
	}
	key := nameOf(l.relative(path)).key()
	l.backendPaths[key] = append(l.backendPaths[key], path)
}

// isBackendConfig tells a file for -backend-config from a variable file. Both may end in .tfvars, and a root
// may well have variables called bucket and region.
func (l *layout) isBackendConfig(file *File) bool {
	placesState := false
	hasOnlyBackendArguments := true
	for key := range file.Values {
		if slices.Contains(stateArguments, key) {
			placesState = true
		} else if !slices.Contains(otherBackendArguments, key) {
			hasOnlyBackendArguments = false
		}
	}
	path := file.Source.Path
	if name(wordsOf(l.relative(path))).hasAny(backendWords) {
		return placesState || hasOnlyBackendArguments
	}
	setsOnlyVariables := config.IsVarFile(path) && len(l.variablesOf([]*File{file})) == len(file.Values)
	return placesState && hasOnlyBackendArguments && !setsOnlyVariables
}

// backendOf returns the one backend file that is named after an environment, or nil. That of "" is named after none.
func (l *layout) backendOf(environment string) *File {
	var found []*File
	for _, path := range l.backendPaths[nameOf(environment).key()] {
		if file := l.read(path); len(file.Values) > 0 && l.isBackendConfig(file) {
			found = append(found, file)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

package terragrunt

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

var errUnknownSource = errors.New("its source cannot be worked out")

func missingSource(dir string) error {
	cause := "its source, " + repository.Relative(dir) + ", is absent or outside the repository"
	return &source.Error{Cause: cause, Err: fs.ErrNotExist}
}

// maxSources bounds the sources that are tried for one unit.
const maxSources = 16

// findModule reads one of the sources that the unit may have, if a condition that is unknown chooses among several.
func (u *Unit) findModule(address setting) {
	u.At = address.at.Or(u.own.text.Range(0, 0))
	if u.InStack && u.At.File.Remote != "" {
		u.At = u.component.ownPlace()
	}
	if !address.isGiven() && u.own.incomplete {
		u.giveUp(u.At, errUnknownSource)
		return
	}
	candidates := u.possibleSources(address.value)
	var first error
	for _, candidate := range candidates {
		dir, err := u.moduleAt(candidate)
		if err == nil && len(candidates) > 1 && !u.host.Exists(dir) {
			err = missingSource(dir)
		}
		if err != nil {
			first = cmp.Or(first, err)
			continue
		}
		u.Module = dir
		u.Initialised = u.initialisedCopy(candidate)
		if len(candidates) > 1 {
			u.skip(model.UnknownValue, u.At, "an unknown condition chooses the source, and only one choice was read")
		}
		return
	}
	u.giveUp(u.At, first)
}

// possibleSources returns the addresses that a value may be, the local ones first. No source is "".
func (e *Estate) possibleSources(value cty.Value) []string {
	var pending, local, others []string
	for _, option := range e.evaluator.Options(value) {
		text, _ := expr.Text(option)
		pending = append(pending, text)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		address := pending[0]
		options := e.holes.Options(address)
		switch {
		case options != nil && len(pending)+len(local)+len(others) < maxSources:
			pending = append(pending, options...)
		case isRemote(address):
			others = append(others, address)
		default:
			local = append(local, address)
		}
	}
	return append(local, others...)
}

func (u *Unit) moduleAt(address string) (string, error) {
	if address == "" {
		return u.Files, nil
	}
	isFromOriginal := flag(u.own.blockStack("terraform", "").setting("update_source_with_cas").value, false) == partial.Yes
	dir, err := u.own.folderOf(address, isFromOriginal)
	if err != nil && isRemote(address) {
		if cached, ok := u.cachedModule(address); ok {
			u.IsFromCache = true
			return cached, nil
		}
	}
	return dir, err
}

// unknownCredentials matches the user and password of a URL, which are often read from the environment.
var unknownCredentials = lazy.Regexp(`://[^/@]*[^[:ascii:]][^/@]*@`)

// folderOf returns the folder that a source names. A relative one is taken from the file's folder, or with
// isFromOriginal, from the folder that a stack copies there. No error repeats a remote address, which can hold a token.
func (f *file) folderOf(address string, isFromOriginal bool) (string, error) {
	address = unknownCredentials().ReplaceAllString(address, "://")
	path, _, _ := strings.Cut(address, "?")
	if !partial.Known(path) {
		return "", errUnknownSource
	}
	if isRemote(address) {
		return f.host.Remote(address)
	}
	path = strings.TrimPrefix(path, "file://")
	if isFromOriginal && !filepath.IsAbs(path) {
		return filepath.Join(f.locate(f.folder), path), nil
	}
	return f.locate(f.resolve(path)), nil
}

// isRemote reports whether a source starts with a scheme or a host. Unlike Terraform, Terragrunt takes
// a path with no "./" for a local one.
func isRemote(address string) bool {
	host, _, _ := strings.Cut(address, "/")
	return !filepath.IsAbs(address) && host != "file:" && strings.ContainsAny(strings.Trim(host, "."), ".:@")
}

package terraform

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A unitHost is a root as package terragrunt sees it.
type unitHost struct{ *Root }

// ReadUnitFile implements terragrunt.Host.
func (h unitHost) ReadUnitFile(path string) (*source.File, error) {
	h.admitEstate(path)
	file, err := h.files.read(path)
	h.listRefusal(path, err)
	return file, err
}

// Exists implements terragrunt.Host.
func (h unitHost) Exists(path string) bool {
	h.admitEstate(path)
	_, err := h.loader.options.FS.Stat(path)
	// A search of the folders above a unit passes the top of the repository.
	if !errors.Is(err, source.ErrPlainlyOutside) {
		h.listRefusal(path, err)
	}
	return err == nil
}

// ReadDir implements terragrunt.Host.
func (h unitHost) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := h.loader.options.FS.ReadDir(dir)
	h.listRefusal(dir, err)
	return entries, err
}

var (
	errUnknownVersion = errors.New("the version in its source is unknown: pass --env or --module")
	errUnitNotFetched = errors.New("its source is remote: add --fetch-modules, or pass --module")
)

// Remote implements terragrunt.Host.
func (h unitHost) Remote(address string) (string, error) {
	dir, err := h.findRemote(address)
	if errors.Is(err, remote.ErrNotFetched) {
		return "", errUnitNotFetched
	}
	return repository.Abs(dir), err
}

func (h unitHost) findRemote(address string) (string, error) {
	if partial.Known(address) {
		return h.remoteModule(address, "")
	}
	// A folder that the user gave stands for every version.
	withoutVersion, _, _ := strings.Cut(address, "?")
	wanted, err := remote.Parse(withoutVersion, "")
	if err != nil {
		return "", err
	}
	if dir, ok := h.mappedModule(wanted); ok {
		return dir, nil
	}
	return "", errUnknownVersion
}

// UseCopy implements terragrunt.Host.
func (h unitHost) UseCopy(pkg remote.Package) { h.packages.add(pkg) }

// Account implements terragrunt.Host.
func (h unitHost) Account() string { return h.places.callersAccount() }

// Outputs implements terragrunt.Host.
func (h unitHost) Outputs(dir, label string, at source.Range) (cty.Value, bool) {
	_, err := h.loader.options.FS.Stat(dir)
	h.listRefusal(dir, err)
	return h.dependencyOutputs(dir, label, at)
}

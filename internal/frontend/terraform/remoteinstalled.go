package terraform

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// An installation is an entry in the list of modules that `terraform init` keeps.
type installation struct{ Key, Source, Version, Dir string }

var (
	errOtherSource  = errors.New("the installed module is not the one that is called: add --fetch-modules, or run terraform init")
	errOtherVersion = errors.New("another version of the module is installed: add --fetch-modules, or run terraform init")
)

// whyNotInstalled tells a call for which the wrong module is installed from one for which none is.
func (r *Root) whyNotInstalled(key, address, constraint string) error {
	wanted, err := remote.Parse(address, constraint)
	if err != nil {
		return err
	}
	_, hasEntry := r.installedModule(key)
	for _, installed := range r.installed {
		from, err := remote.Parse(installed.Source, "")
		isSameModule := err == nil && from.SamePackage(wanted) && from.Subdir == wanted.Subdir
		if isSameModule && !installed.fits(wanted) {
			return errOtherVersion
		}
	}
	if hasEntry {
		return errOtherSource
	}
	return remote.ErrNotFetched
}

// prefers reports whether an installed module is the one to read for a call.
func (r *Root) prefers(installed installation, address, constraint string) bool {
	wanted, err := remote.Parse(address, constraint)
	if err != nil || r.loader.plan != nil {
		return true
	}
	_, _, isMapped := remote.Mapped(r.loader.options.Modules, wanted)
	return !isMapped && installed.fits(wanted)
}

// fits reports whether the call still asks for what was installed. What cannot be compared is taken to fit.
func (i installation) fits(wanted remote.Source) bool {
	installed, err := remote.Parse(i.Source, "")
	if err != nil {
		return !isLocalSource(i.Source)
	}
	if !installed.SamePackage(wanted) || installed.Subdir != wanted.Subdir {
		return false
	}
	if wanted.Kind != remote.Registry {
		return installed.Version == wanted.Version
	}
	if i.Version == "" || wanted.Version == "" {
		return true
	}
	_, err = remote.Newest([]string{i.Version}, wanted.Version)
	return err == nil
}

// useInstalled marks an installed module's files as remote. They keep their paths, which are the same on every machine.
func (r *Root) useInstalled(installed installation) {
	pkg := remote.Package{Dir: filepath.Join(r.dataDir(), "modules", installed.Key), Name: "module." + installed.Key}
	if !repository.Inside(installed.Dir, pkg.Dir) {
		pkg.Dir = installed.Dir
	}
	if from, err := remote.Parse(installed.Source, installed.Version); err == nil {
		pkg.Name = from.NameAt(from.Version)
	}
	r.packages.addShownAs(pkg, pkg.Dir)
}

func (r *Root) dataDir() string {
	dir, ok := r.loader.getenv("TF_DATA_DIR")
	if !ok {
		dir = ".terraform"
	}
	return r.inWorkingDir(dir)
}

// inWorkingDir takes a path from the folder in which `terraform init` ran. Terragrunt runs it in a copy of the module.
func (r *Root) inWorkingDir(path string) string {
	if r.unit == nil || r.unit.Initialised == "" || filepath.IsAbs(path) {
		return r.files.resolve(path)
	}
	return filepath.Join(repository.Relative(r.unit.Initialised), path)
}

// installedModule looks a call up by its key.
func (r *Root) installedModule(key string) (installed installation, ok bool) {
	if r.installed == nil {
		r.installed = r.readInstalledModules()
	}
	installed, ok = r.installed[key]
	return installed, ok
}

func (r *Root) readInstalledModules() map[string]installation {
	byKey := map[string]installation{}
	file := r.readOptional(filepath.Join(r.dataDir(), "modules", "modules.json"))
	if file == nil {
		return byKey
	}
	var manifest struct{ Modules []installation }
	if err := json.Unmarshal(file.Text, &manifest); err != nil {
		r.Skip(model.Unchecked{
			Kind: model.MissingFile, At: file.Range(0, 0),
			Reason: fmt.Sprintf("the list of installed modules is damaged (%v): run terraform init", err),
		})
	}
	for _, entry := range manifest.Modules {
		entry.Dir = r.inWorkingDir(strings.ReplaceAll(entry.Dir, `\`, "/"))
		byKey[entry.Key] = entry
	}
	return byKey
}

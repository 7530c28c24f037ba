package terraform

import (
	"errors"
	"path/filepath"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A root reads through an FS that is confined to its repository. This file has the exceptions.

// admit lets this root read a folder or file outside its repository, such as the package of a fetched module.
func (r *Root) admit(path string) {
	r.packages.FS = source.Admit(r.packages.FS, path)
}

// admitDataDir admits what is read from a TF_DATA_DIR that the user has put outside the repository. The rest of it
// can hold the backend's credentials.
func (r *Root) admitDataDir() {
	if _, isSet := r.loader.getenv("TF_DATA_DIR"); !isSet {
		return
	}
	if _, err := r.loader.options.FS.Stat(r.dataDir()); errors.Is(err, source.ErrPlainlyOutside) {
		r.admit(filepath.Join(r.dataDir(), "modules"))
		r.admit(filepath.Join(r.dataDir(), "environment"))
	}
}

// filesOfSource returns what the configuration files of a local source are read from. One that leaves the
// repository by a plain path is followed, but the root's own FS stays as it is, so that nothing else is read there.
// With no repository to leave, a module's folder is the root's own.
func (r *Root) filesOfSource(dir string) source.FS {
	own := r.loader.options.FS
	if _, err := own.Stat(dir); !errors.Is(err, source.ErrPlainlyOutside) {
		return own
	}
	outside := outsideSource{FS: source.AdmitRepository(own, dir), own: own, dir: dir}
	if r.mayAdopt(dir) && holdsModule(outside, dir) {
		r.admit(dir)
		return own
	}
	return outside
}

// An outsideSource is a root's FS with the configuration files of one folder outside the repository.
type outsideSource struct {
	source.FS
	own source.FS
	dir string
}

// Read implements source.FS.
func (o outsideSource) Read(path string) (*source.File, error) {
	if filepath.Dir(path) != o.dir || !config.IsFile(filepath.Base(path)) {
		return o.own.Read(path)
	}
	file, err := o.FS.Read(path)
	if err == nil {
		file.IsOutside = true
	}
	return file, err
}

// admitEstate takes a Terragrunt file above a unit that is in no repository for the top of its estate.
func (r *Root) admitEstate(file string) {
	dir := filepath.Dir(file)
	if filepath.Ext(file) != ".hcl" || !repository.Inside(r.Path, dir) {
		return
	}
	if r.mayAdopt(dir) && source.Exists(source.Admit(r.loader.options.FS, dir), file) {
		r.admit(dir)
	}
}

// mayAdopt reports whether a folder that the configuration names may count as the root's own. That is so only for a
// root that is in no repository, and is not itself outside what may be read, as a unit's dependency can be.
func (r *Root) mayAdopt(dir string) bool {
	if _, inRepository := repository.Top(source.RealPath(r.Path)); inRepository {
		return false
	}
	_, err := r.loader.options.FS.Stat(r.Path)
	return !errors.Is(err, source.ErrOutside) && !repository.IsTooWide(source.RealPath(dir))
}

// listRefusal lists a path as unchecked if err says that it was refused.
func (r *Root) listRefusal(path string, err error) {
	if errors.Is(err, source.ErrOutside) {
		r.Skip(model.Refused(repository.Relative(path), err))
	}
}

// readOptional returns nil for a file that Terraform does without. One that is refused is listed as unchecked.
func (r *Root) readOptional(path string) *source.File {
	file, err := r.loader.options.FS.Read(path)
	r.listRefusal(path, err)
	return file
}

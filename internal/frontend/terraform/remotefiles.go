package terraform

import (
	"path/filepath"
	"slices"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A packageFS is a root's file system. It marks each file of a remote package as such, and names it after
// the package, so that no report depends on where this machine keeps the copy.
type packageFS struct {
	source.FS
	copies []packageCopy
}

type packageCopy struct {
	// dir is absolute.
	dir, name string
	// shownAs stands for dir in paths.
	shownAs string
}

func (p *packageFS) add(pkg remote.Package) { p.addShownAs(pkg, filepath.FromSlash(pkg.Name)) }

func (p *packageFS) addShownAs(pkg remote.Package, shownAs string) {
	added := packageCopy{dir: repository.Abs(pkg.Dir), name: pkg.Name, shownAs: shownAs}
	if !slices.Contains(p.copies, added) {
		p.copies = append(p.copies, added)
	}
}

// describe returns the name of the package that holds a path, or "", and the path as reports show it.
func (p *packageFS) describe(path string) (pkg, shown string) {
	if len(p.copies) == 0 {
		return "", path
	}
	absolute := repository.Abs(path)
	for _, held := range p.copies {
		if below, err := filepath.Rel(held.dir, absolute); err == nil && filepath.IsLocal(below) {
			return held.name, filepath.Join(held.shownAs, below)
		}
	}
	return "", path
}

// Read implements source.FS.
func (p *packageFS) Read(path string) (*source.File, error) {
	file, err := p.FS.Read(path)
	pkg, shown := p.describe(path)
	if err != nil || pkg == "" {
		return file, err
	}
	file = file.WithPath(shown)
	file.Remote = pkg
	return file, nil
}

package cloudformation

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/cloudformation/template"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// maxSniffed is far beyond the 1 MB that CloudFormation takes. Larger files are data.
const maxSniffed = 4 << 20

// A Candidate is a file that looks like a template, or the folder of a cloud assembly.
type Candidate struct {
	Path       string
	IsAssembly bool
}

// Discover lists the templates and cloud assemblies in a folder, and if recursive, below it. It parses
// nothing. It passes over hidden folders, and follows no symbolic link to a folder below top.
func Discover(files source.FS, top string, recursive bool) []Candidate {
	var found []Candidate
	top = filepath.Clean(top)
	_ = source.Walk(files, top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case !entry.IsDir():
			if isCandidate(files, path, entry) {
				found = append(found, Candidate{Path: path})
			}
		case path != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case path != top && !recursive && entry.Name() != "cdk.out":
			return fs.SkipDir
		case IsAssembly(files, path):
			found = append(found, Candidate{Path: path, IsAssembly: true})
			return fs.SkipDir
		}
		return nil //nolint:nilerr // What cannot be read holds no candidate.
	})
	return found
}

func isCandidate(files source.FS, path string, entry fs.DirEntry) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml", ".json", ".template", ".cfn":
	default:
		return false
	}
	if info, err := entry.Info(); err != nil || info.Size() > maxSniffed {
		return false
	}
	file, err := files.Read(path)
	return errors.Is(err, source.ErrOutside) || err == nil && template.Sniff(file.Text)
}

// LoadCandidate returns nil, and no error, for a file that turns out to be something else.
func (l *Loader) LoadCandidate(candidate Candidate) (*Root, error) {
	if candidate.IsAssembly {
		return l.LoadAssembly(candidate.Path)
	}
	file, err := l.options.FS.Narrow(filepath.Dir(candidate.Path)).Read(candidate.Path)
	if errors.Is(err, source.ErrOutside) {
		root := l.newRoot(&deploy.Deployment{Path: candidate.Path, Holes: &partial.Holes{}}, filepath.Dir(candidate.Path))
		root.Skip(model.Refused(candidate.Path, err))
		return root, nil
	}
	if err != nil {
		return nil, err
	}
	root, err := l.Load(file)
	if failure, ok := errors.AsType[*source.Error](err); ok && failure.Path == file.Path && isNotTemplate(err) {
		return nil, nil
	}
	if err == nil {
		return root, nil
	}
	if tag := jinjaTag.FindIndex(file.Text); tag != nil && !parses(file) {
		root = l.newRoot(&deploy.Deployment{Path: file.Path, Holes: &partial.Holes{}}, filepath.Dir(file.Path))
		root.Skip(model.Unchecked{
			Kind: model.MissingFile, Address: "Resources", At: file.Range(tag[0], tag[1]),
			Reason: "it is no template until Jinja has rendered it: check the result",
		})
		return root, nil
	}
	return nil, err
}

func parses(file *source.File) bool {
	_, err := template.ParseFragment(file)
	return err == nil
}

// jinjaTag leaves out {{resolve:…}}, which is CloudFormation's own.
var jinjaTag = regexp.MustCompile(`\{%|\{\{-? `)

func isNotTemplate(err error) bool { return errors.Is(err, template.ErrNotTemplate) }

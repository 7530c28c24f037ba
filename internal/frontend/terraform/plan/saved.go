package plan

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

const (
	// maxUnpacked bounds all that is taken from one saved plan.
	maxUnpacked = 4 * source.MaxFileSize
	// showTimeout is for a tool that hangs. Starting the AWS provider takes seconds.
	showTimeout = 5 * time.Minute
	lockFile    = ".terraform.lock.hcl"
	// moduleList is the entry of a saved plan that says where each module was.
	moduleList = "tfconfig/modules.json"
)

// Magic is how a saved plan begins: it is a zip.
const Magic = "PK\x03\x04"

// A Saved is a file that `plan -out` wrote. It is a source.FS of the source that the plan was made
// from, laid over the folder, which still has what file() and templatefile() read.
type Saved struct {
	source.FS
	Path string
	// Dir is where the plan is taken to have been made.
	Dir string

	// files has the plan's files by the paths that they had, and names their names by folder.
	files map[string][]byte
	names map[string][]string
	state []byte
}

// OpenSaved unpacks the source and the state in a saved plan, in memory. The plan itself is read
// from the disk, where the tool that shows it will look.
func OpenSaved(base source.FS, file string) (*Saved, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, &source.Error{Path: file, Cause: "not a sound saved plan: " + err.Error(), Err: err}
	}
	defer archive.Close()
	entries, err := unpack(archive.File)
	var modules []savedModule
	if err == nil && json.Unmarshal(entries[moduleList], &modules) != nil {
		err = errors.New("a zip, but not a saved plan: it has no list of modules")
	}
	if err != nil {
		return nil, &source.Error{Path: file, Cause: err.Error(), Err: err}
	}
	home := HomeOf(base, file)
	s := &Saved{
		FS: base.Narrow(home), Path: file, Dir: home,
		files: map[string][]byte{}, names: map[string][]string{}, state: entries["tfstate"],
	}
	s.addSource(modules, entries)
	s.files[filepath.Join(s.Dir, lockFile)] = entries[lockFile]
	// The list of modules, in the place and form in which `terraform init` keeps it.
	installed := filepath.Join(s.Dir, ".terraform", "modules", "modules.json")
	s.files[installed] = slices.Concat([]byte(`{"Modules":`), entries[moduleList], []byte("}"))
	return s, nil
}

type savedModule struct{ Key, Dir string }

// addSource gives the files of each module the paths that they had when the plan was made.
func (s *Saved) addSource(modules []savedModule, entries map[string][]byte) {
	dirs := map[string]string{}
	for _, m := range modules {
		dir := filepath.FromSlash(strings.ReplaceAll(m.Dir, `\`, "/"))
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(s.Dir, dir)
		}
		dirs["tfconfig/m-"+m.Key] = dir
	}
	for _, entry := range slices.Sorted(maps.Keys(entries)) {
		dir, ok := dirs[path.Dir(entry)]
		name := path.Base(entry)
		// A module that is called twice is saved twice.
		if file := filepath.Join(dir, name); ok && s.files[file] == nil {
			s.files[file] = entries[entry]
			s.names[dir] = append(s.names[dir], name)
		}
	}
}

// HomeOf returns the folder that a plan is in if that holds a configuration, or else the working directory.
func HomeOf(files source.FS, file string) string {
	names, _ := source.FileNames(files, filepath.Dir(file)) // What cannot be listed is not it.
	if slices.ContainsFunc(names, config.IsFile) {
		return filepath.Dir(file)
	}
	return "."
}

// unpack goes by the sizes that the zip declares: archive/zip fails on an entry that is longer. They bound
// the entries that only the tool will read, too.
func unpack(files []*zip.File) (map[string][]byte, error) {
	room := uint64(maxUnpacked)
	for _, file := range files {
		if file.UncompressedSize64 > min(room, source.MaxFileSize) {
			return nil, fmt.Errorf("%s unpacks to more than the limit of %d MB a file and %d MB in all",
				file.Name, source.MaxFileSize>>20, maxUnpacked>>20)
		}
		room -= file.UncompressedSize64
	}
	entries := map[string][]byte{}
	for _, file := range files {
		if !strings.HasPrefix(file.Name, "tfconfig/") && file.Name != "tfstate" && file.Name != lockFile {
			continue
		}
		reader, err := file.Open()
		if err == nil {
			entries[file.Name], err = io.ReadAll(reader)
			err = errors.Join(err, reader.Close())
		}
		if err != nil {
			return nil, fmt.Errorf("unpacking %s: %w", file.Name, err)
		}
	}
	return entries, nil
}

// ReadDir implements source.FS. The plan's configuration files take the place of the folder's own.
func (s *Saved) ReadDir(dir string) ([]fs.DirEntry, error) {
	planned := s.names[filepath.Clean(dir)]
	entries, err := s.FS.ReadDir(dir)
	if err != nil && len(planned) == 0 {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return config.IsFile(entry.Name()) })
	return source.WithFiles(entries, planned...), nil
}

// Read implements source.FS.
func (s *Saved) Read(file string) (*source.File, error) {
	if content, ok := s.files[filepath.Clean(file)]; ok {
		return source.New(file, content), nil
	}
	return s.FS.Read(file)
}

// Show has the tool that made the plan print it, which starts the providers installed in Dir.
func (s *Saved) Show(ctx context.Context) (*Plan, error) {
	tool := "terraform"
	if bytes.Contains(s.files[filepath.Join(s.Dir, lockFile)], []byte("registry.opentofu.org/")) {
		tool = "tofu"
	}
	file, err := filepath.Abs(s.Path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, showTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool, "show", "-json", "-no-color", file)
	cmd.Dir = s.Dir
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New(tool + " is not on the PATH")
	}
	if err != nil {
		return nil, fmt.Errorf("`%s show` failed in %s (%s)", tool, s.Dir, headline(err))
	}
	return Parse(source.New(s.Path, output))
}

// headline keeps only the summary of the tool's error, since the detail can quote values.
func headline(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if _, rest, found := strings.Cut(string(exit.Stderr), "Error: "); found {
			line, _, _ := strings.Cut(rest, "\n")
			return strings.TrimSpace(line)
		}
	}
	return err.Error()
}

// State returns what can be told without the tool: which resources exist.
func (s *Saved) State() *Plan {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key any `json:"index_key"`
			}
		}
	}
	_ = json.Unmarshal(s.state, &state) // Without a state, nothing is known to exist.
	p := &Plan{File: &source.File{Path: s.Path}, StateOnly: true}
	for _, r := range state.Resources {
		if r.Mode != "managed" {
			continue
		}
		for _, instance := range r.Instances {
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			switch key := instance.Key.(type) {
			case string:
				address += "[" + strconv.Quote(key) + "]"
			case float64:
				address += "[" + strconv.Itoa(int(key)) + "]"
			}
			p.Instances = append(p.Instances, &Instance{
				Address: address, Module: r.Module, Type: r.Type, Name: r.Name, Action: deploy.Keep,
			})
		}
	}
	return p
}

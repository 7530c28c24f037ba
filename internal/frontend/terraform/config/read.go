package config

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
)

// ErrNoConfiguration is the cause when a folder holds no configuration file.
var ErrNoConfiguration = errors.New("no Terraform or OpenTofu files in this folder")

// IsFile reports whether a file's name makes it part of a module.
func IsFile(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return (extension == ".tf" || extension == ".tofu") && !strings.HasPrefix(name, ".")
}

// IsVarFile reports whether a name or a path is that of a variable file.
func IsVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// Read parses the module in dir. Its error joins the first syntax error of each file.
func Read(files source.FS, dir string) (*Module, error) {
	names, err := source.FileNames(files, dir)
	if err != nil {
		return nil, err
	}
	primaries, overrides := classify(names)
	if len(primaries)+len(overrides) == 0 {
		return nil, &source.Error{Path: dir, Cause: ErrNoConfiguration.Error(), Err: ErrNoConfiguration}
	}
	module := &Module{Dir: dir, Files: map[string]*source.File{}, byKey: map[string]*Declaration{}}
	module.findVarFiles(names)
	var faults []error
	for i, name := range slices.Concat(primaries, overrides) {
		isOverride := i >= len(primaries)
		err := module.addFile(files, filepath.Join(dir, name), isOverride)
		faults = append(faults, err)
		if errors.Is(err, source.ErrOverLimit) {
			break
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return module, nil
}

func (m *Module) addFile(files source.FS, path string, isOverride bool) error {
	file, err := files.Read(path)
	if errors.Is(err, source.ErrOutside) {
		m.skip(model.Refused(path, err))
		return nil
	}
	if err != nil {
		return err
	}
	body, err := m.parseConfiguration(file)
	if errors.Is(err, source.ErrOverLimit) {
		return err // It quotes nothing.
	}
	if fault, ok := errors.AsType[*source.Error](err); ok && file.IsOutside {
		return &source.Error{Path: fault.Path, Line: fault.Line, Cause: "it does not parse, and is not quoted as it is outside the repository"}
	}
	if err != nil {
		return err
	}
	m.Files[file.Path] = file
	if err := m.declareAll(body, isOverride); err != nil {
		return err
	}
	if len(m.Declarations) > MaxBlocks {
		return file.Range(0, 0).OverLimitf("it passes the limit of %d blocks for one deployment", MaxBlocks)
	}
	return nil
}

// classify picks the configuration files among sorted names.
func classify(names []string) (primaries, overrides []string) {
	for _, name := range names {
		if !IsFile(name) {
			continue
		}
		native := strings.TrimSuffix(name, ".json")
		stem := strings.TrimSuffix(native, filepath.Ext(native))
		// OpenTofu reads a.tofu in place of a.tf.
		twin := stem + ".tofu" + name[len(native):]
		if _, hidden := slices.BinarySearch(names, twin); hidden && twin != name {
			continue
		}
		if stem == "override" || strings.HasSuffix(stem, "_override") {
			overrides = append(overrides, name)
		} else {
			primaries = append(primaries, name)
		}
	}
	return primaries, overrides
}

func (m *Module) findVarFiles(names []string) {
	var first, automatic []string
	for _, name := range names {
		native := strings.TrimSuffix(name, ".json")
		switch path := filepath.Join(m.Dir, name); {
		case native == "terraform.tfvars":
			first = append(first, path)
		case strings.HasSuffix(native, ".auto.tfvars"):
			automatic = append(automatic, path)
		case IsVarFile(name):
			m.OtherVarFiles = append(m.OtherVarFiles, path)
		}
	}
	m.VarFiles = slices.Concat(first, automatic)
}

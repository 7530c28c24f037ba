package engine

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// confinedDisk returns the repositories of the paths, and the files that the user named. A front end narrows
// that to the repository of each deployment.
func confinedDisk(options Options) source.FS {
	var folders []string
	files := slices.Collect(maps.Values(options.Templates))
	for _, assignment := range options.Variables.Assignments {
		if assignment.File != "" {
			files = append(files, assignment.File)
		}
	}
	for _, named := range options.Paths {
		path := repository.Relative(named)
		if source.IsDir(source.Disk{}, path) {
			folders = append(folders, path)
			continue
		}
		files = append(files, path)
		// The source of a plan may be in the working directory.
		folders = append(folders, filepath.Dir(path), ".")
	}
	return source.Confine(folders, files)
}

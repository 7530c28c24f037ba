package source_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/rolecall/rolecall/internal/source"
)

// enterNeighbourhood makes some checkouts, and some folders that are in none.
func enterNeighbourhood(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(filepath.FromSlash(target)), Mode: fs.ModeSymlink}
	}
	err := os.CopyFS(".", fstest.MapFS{
		"secret":                 {},
		"alias":                  link("repo"),
		"repo/.git/config":       {},
		"repo/.gitmodules":       {},
		"repo/.github/ci.yaml":   {},
		"repo/app/main.tf":       {},
		"repo/sub/.git":          {},
		"repo/sub/main.tf":       {},
		"repo/clone/.git/config": {},
		"repo/clone/main.tf":     {},
		"repo/inward":            link("app/main.tf"),
		"repo/absolute":          link(filepath.Join(home, "alias", "app", "main.tf")),
		"repo/outward":           link("../secret"),
		"repo/twice":             link("outward"),
		"repo/dangling":          link("../absent/deeper"),
		"repo/unbuilt":           link("app/built.tf"),
		"repo/roundabout":        link("absent/../token"),
		"repo/token":             link(".git/config"),
		"repo/up":                link(".."),
		"repo/across":            link("../repo2/main.tf"),
		"repo2/.git":             {}, // A worktree has a file.
		"repo2/main.tf":          {},
		"loose/common.tf":        {},
		"loose/app/main.tf":      {},
		"package/main.tf":        {},
		"package/outward":        link("../secret"),
	})
	if err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

// expectReads takes for each path the error that reading and describing it must give, or nil.
func expectReads(t *testing.T, files source.FS, wants map[string]error) {
	t.Helper()
	for path, want := range wants {
		_, readErr := files.Read(filepath.FromSlash(path))
		_, statErr := files.Stat(filepath.FromSlash(path))
		if !errors.Is(readErr, want) || !errors.Is(statErr, want) {
			t.Errorf("%s: got %v and %v, want %v", path, readErr, statErr, want)
		}
	}
}

func TestConfineFollowsOnlyLinksThatStayInside(t *testing.T) {
	enterNeighbourhood(t)
	for _, named := range []string{"repo", "repo/app", "alias/app", "repo/sub"} {
		expectReads(t, source.Confine([]string{named}, nil), map[string]error{
			"repo/app/main.tf":         nil,
			"repo/.github/ci.yaml":     nil,
			"repo/inward":              nil,
			"repo/absolute":            nil,
			"alias/app/main.tf":        nil,
			"repo/up/repo/app/main.tf": nil,
			"repo/absent/deeper":       fs.ErrNotExist,
			"repo/unbuilt":             fs.ErrNotExist,

			"secret":                 source.ErrPlainlyOutside,
			"absent":                 source.ErrPlainlyOutside,
			"repo2/main.tf":          source.ErrPlainlyOutside,
			"repo/outward":           source.ErrOutside,
			"repo/twice":             source.ErrOutside,
			"repo/dangling":          source.ErrOutside,
			"repo/up/absent":         source.ErrOutside,
			"repo/.git/config":       source.ErrOutside,
			"repo/.GIT/config":       source.ErrOutside,
			"repo/clone/.git/config": source.ErrOutside,
			"repo/roundabout":        source.ErrOutside,
			"repo/token":             source.ErrOutside,
		})
	}
}

func TestNarrowKeepsOneRepositoryAndTheNamedFiles(t *testing.T) {
	enterNeighbourhood(t)
	both := source.Confine([]string{"repo", "repo2"}, []string{"secret"})
	expectReads(t, both.Narrow("repo/app"), map[string]error{
		"repo/inward": nil, "secret": nil, "repo/across": source.ErrOutside, "repo2/main.tf": source.ErrOutside,
	})
	expectReads(t, both.Narrow("repo2"), map[string]error{"repo2/main.tf": nil, "repo/inward": source.ErrOutside})
	expectReads(t, both.Narrow("repo/clone"), map[string]error{"repo/clone/main.tf": nil, "repo/inward": source.ErrOutside})
	expectReads(t, both.Narrow("loose"), map[string]error{"loose/common.tf": source.ErrOutside})
}

func TestWithNoRepositoryTheWorkingDirectoryStandsInUnlessItIsHome(t *testing.T) {
	enterNeighbourhood(t)
	expectReads(t, source.Disk{}.Narrow("loose/app"), map[string]error{"loose/app/main.tf": nil, "loose/common.tf": source.ErrOutside})
	t.Chdir("loose")
	expectReads(t, source.Disk{}.Narrow("app"), map[string]error{"common.tf": nil, "../secret": source.ErrOutside})
}

func TestAdmitOpensOneFolderToOneReader(t *testing.T) {
	enterNeighbourhood(t)
	files := source.Disk{}.Narrow("repo")
	expectReads(t, source.Admit(files, "package"), map[string]error{
		"package/main.tf": nil, "repo/inward": nil, "package/outward": source.ErrOutside, "secret": source.ErrOutside,
	})
	expectReads(t, files, map[string]error{"package/main.tf": source.ErrOutside})
}

package repository_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/rolecall/rolecall/internal/source/repository"
)

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

// enterTree makes a checkout with a submodule, beside a file that is none of its business.
func enterTree(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"secret":               {},
		"repo2/main.tf":        {},
		"alias":                link("repo"),
		"repo/.git/config":     {},
		"repo/.github/ci.yaml": {},
		"repo/app/main.tf":     {},
		"repo/sub/.git":        {},
		"repo/sub/main.tf":     {},
		"repo/inward":          link("app/main.tf"),
		"repo/outward":         link("../secret"),
		"repo/twice":           link("outward"),
		"repo/dangling":        link("../absent"),
		"repo/token":           link(".git/config"),
		"repo/up":              link(".."),
	})
	if err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

func TestTopIsTheNearestCheckout(t *testing.T) {
	enterTree(t)
	for path, want := range map[string]string{"repo": "repo", "repo/app/main.tf": "repo", "repo/absent": "repo", "repo/sub/main.tf": "repo/sub"} {
		if top, ok := repository.Top(path); !ok || top != repository.Abs(want) {
			t.Errorf("%s: got %q, want %s", path, top, want)
		}
	}
}

func TestNamesDoNotDependOnTheWorkingDirectory(t *testing.T) {
	enterTree(t)
	main := repository.Abs("repo/app/main.tf")
	inSubmodule := repository.Abs("repo/sub/main.tf")
	for _, dir := range []string{repository.Abs("repo"), repository.Abs("repo/app")} {
		t.Chdir(dir)
		namer := repository.NewNamer(".")
		for path, want := range map[string]string{main: "app/main.tf", inSubmodule: "sub/main.tf"} {
			if got := namer.Name(repository.Relative(path)); got != want {
				t.Errorf("from %s: got %s, want %s", dir, got, want)
			}
		}
	}
}

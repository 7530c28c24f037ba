package modules

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@b"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// newRepository has a tag v1, a branch next and a default branch trunk, in each of which app/main.tf differs.
func newRepository(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "modules")
	write(t, filepath.Join(dir, ".gitattributes"), "* filter=trap export-ignore")
	git(t, dir, "init", "--initial-branch=trunk")
	commit := func(text string) {
		write(t, filepath.Join(dir, "app/main.tf"), text)
		git(t, dir, "add", ".")
		git(t, dir, "commit", "-m", text)
	}
	commit("at the tag")
	git(t, dir, "tag", "-am", "v1", "v1")
	commit("on the branch")
	git(t, dir, "branch", "next")
	commit("on the default branch")
	return dir
}

// setTraps has a git configuration run a script wherever it can, and fails the test if that ran.
func setTraps(t *testing.T, configFile string) {
	dir := t.TempDir()
	sprung := filepath.Join(dir, "sprung")
	trap := filepath.Join(dir, "reference-transaction")
	write(t, trap, "#!/bin/sh\ntouch "+sprung)
	git(t, dir, "config", "--file", configFile, "core.hooksPath", dir)
	for _, key := range []string{"filter.trap.smudge", "core.fsmonitor", "core.askPass", "core.pager", "core.sshCommand"} {
		git(t, dir, "config", "--file", configFile, key, trap)
	}
	t.Cleanup(func() {
		if _, err := os.Stat(sprung); err == nil {
			t.Error("git ran a command of its configuration")
		}
	})
}

func TestGit(t *testing.T) {
	home := isolate(t)
	dir := newRepository(t)
	tagged := git(t, dir, "rev-parse", "v1^{commit}")
	backend := &cgi.Handler{
		Path: filepath.Join(git(t, dir, "--exec-path"), "git-http-backend"), InheritEnv: []string{"PATH"},
		Env: []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + filepath.Dir(dir)},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != secret {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	base := fmt.Sprintf("http://ci:%s@%s/", secret, host)
	write(t, os.Getenv("GIT_CONFIG_GLOBAL"), fmt.Sprintf("[url %q]\ninsteadOf = git@git.example:\n", base))
	setTraps(t, os.Getenv("GIT_CONFIG_GLOBAL"))

	cache := t.TempDir()
	store := NewStore(Options{CacheDir: cache, Download: true})
	app := "git::" + base + "modules//app"
	for address, want := range map[string]string{
		app:                                     "on the default branch",
		app + "?ref=v1&depth=1":                 "at the tag",
		app + "?ref=" + tagged:                  "at the tag",
		app + "?ref=" + tagged[:7]:              "at the tag",
		"git@git.example:modules//app?ref=next": "on the branch",

		app + "?ref=v9":          "couldn't find remote ref v9",
		app + "?ref=abcdef0":     "it has no commit abcdef0",
		"git::" + base + "other": "not found",
		"git::http://" + secret + "@" + host + "/modules?ref=next": "terminal prompts disabled",

		app + "?ref=--upload-pack=true":    "ref is not the name of a branch",
		app + "?ref=next:refs/heads/x":     "ref is not the name of a branch",
		"git::ssh://-oProxyCommand=true/x": "does not name a git server",
		"git::file://" + dir:               "fetched only over",
		"hg::" + base + "modules":          "hg sources are not fetched",
	} {
		expect(t, want, mainOf(t, store, home, address, ""), want)
	}
	expectNoSecretIn(t, cache)
}

func TestOwnRepository(t *testing.T) {
	isolate(t)
	dir := newRepository(t)
	git(t, dir, "remote", "add", "origin", "https://ci:"+secret+"@github.com/Acme/modules")
	git(t, dir, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
	write(t, filepath.Join(dir, "app/main.tf"), "in the working tree")
	setTraps(t, filepath.Join(dir, ".git/config"))

	store := NewStore(Options{CacheDir: t.TempDir()})
	for address, want := range map[string]string{
		"github.com/acme/modules//app":                           "in the working tree",
		"git@github.com:acme/modules.git//app?ref=trunk":         "in the working tree",
		"git::ssh://git@github.com/acme/modules//app?ref=v1":     "at the tag",
		"git::https://github.com/acme/modules.git//app?ref=next": "on the branch",
		"github.com/acme/modules//app?ref=v2":                    "local history lacks v2",
		"github.com/acme/others//app":                            "remote and not installed",
	} {
		expect(t, address, mainOf(t, store, filepath.Join(dir, "live"), address, ""), want)
	}
}

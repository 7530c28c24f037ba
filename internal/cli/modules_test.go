package cli_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rolecall/rolecall/internal/cli"
)

// servePackages returns the URL of a server with a zip of each package's files. $URL in them stands for that URL.
func servePackages(t *testing.T, onRequest func(), packages map[string]map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		onRequest()
		archive := zip.NewWriter(w)
		for name, text := range packages[r.URL.Path] {
			file, _ := archive.Create(name)
			fmt.Fprint(file, strings.ReplaceAll(text, "$URL", "http://"+r.Host))
		}
		_ = archive.Close()
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestFetchModules(t *testing.T) {
	var requests atomic.Int32
	// The two modules that the first one calls are answered only once both are asked for.
	var bothAsked sync.WaitGroup
	bothAsked.Add(2)
	onRequest := func() {
		if requests.Add(1) > 1 {
			bothAsked.Done()
			bothAsked.Wait()
		}
	}
	url := servePackages(t, onRequest, map[string]map[string]string{
		"/outer.zip": {
			"outer-1.0/main.tf": "module \"inner\" { source = \"$URL/inner.zip\" }\nmodule \"broken\" { source = \"$URL/broken.zip\" }",
		},
		"/broken.zip": {"main.tf": "resource {"},
		"/inner.zip": {
			"main.tf":     `resource "aws_iam_policy" "a" { policy = templatefile("${path.module}/policy.json", {}) }`,
			"policy.json": "{\"Version\": \"2012-10-17\", \"Statement\": [\n{\"Effect\": \"Permit\", \"Action\": \"*\", \"Resource\": \"*\"}]}",
		},
	})
	cache := t.TempDir()
	t.Setenv("ROLECALL_CACHE", cache)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("main.tf", fmt.Appendf(nil, `module "outer" { source = "%s/outer.zip//*" }`, url), 0o600); err != nil {
		t.Fatal(err)
	}
	check := func(wantRequests int32, flags ...string) string {
		var stdout, stderr bytes.Buffer
		cli.Main(append([]string{"check", "--unchecked"}, flags...), nil, &stdout, &stderr)
		if got := requests.Swap(0); got != wantRequests || strings.Count(stderr.String(), "fetching") != int(wantRequests) {
			t.Errorf("%v made %d requests, want %d, and said %q", flags, got, wantRequests, &stderr)
		}
		return filepath.ToSlash(stdout.String())
	}

	check(0)
	fetched := check(3, "--fetch-modules")
	for _, want := range []string{
		"main.tf:1: error[invalid-policy] module.outer.module.inner.aws_iam_policy.a",
		"  127.0.0.1/inner.zip/policy.json:2: ",
		"main.tf:1: unchecked module.outer.module.broken: the module cannot be read: 127.0.0.1/broken.zip/main.tf:1",
	} {
		if !strings.Contains(fetched, want) || strings.Contains(fetched, cache) {
			t.Errorf("want %q and no path of the cache in:\n%s", want, fetched)
		}
	}
	if check(0, "--fetch-modules") != fetched || check(0) != fetched {
		t.Error("the cache gives another report")
	}
}

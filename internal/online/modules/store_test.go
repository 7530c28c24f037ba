package modules

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
)

const secret = "hunter2"

// isolate hides the user's own settings from a test, and returns its home.
func isolate(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("TF_CLI_CONFIG_FILE", "")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// serveTLS returns the host of a server that the default client trusts.
func serveTLS(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewTLSServer(handler)
	usual := http.DefaultTransport
	http.DefaultTransport = server.Client().Transport
	t.Cleanup(func() {
		http.DefaultTransport = usual
		server.Close()
	})
	return server.Listener.Addr().String()
}

// mainOf returns the text of a source's main.tf, or else why it is not to be had.
func mainOf(t *testing.T, store *Store, root, address, constraint string) string {
	wanted, err := remote.Parse(address, constraint)
	if err != nil {
		return err.Error()
	}
	pkg, err := store.Find(t.Context(), wanted, root)
	if err != nil {
		return err.Error()
	}
	text, err := os.ReadFile(filepath.Join(pkg.Dir, pkg.Subdir, wanted.Subdir, "main.tf"))
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || strings.Contains(got, secret) {
		t.Errorf("%s: got %q, want %q and no secret", what, got, want)
	}
}

func expectNoSecretIn(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); strings.Contains(path+string(text), secret) {
			t.Errorf("%s has the secret", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// An entry is a file of an archive, or a link if it has a kind.
type entry struct {
	name, text string
	kind       byte
}

func tarball(entries ...entry) []byte {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, e := range entries {
		if e.kind != 0 {
			_ = archive.WriteHeader(&tar.Header{Name: e.name, Typeflag: e.kind, Linkname: e.text})
			continue
		}
		_ = archive.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.text))})
		_, _ = archive.Write([]byte(e.text))
	}
	_ = errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes()
}

func zipped(name, text string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, _ := archive.Create(name)
	_, _ = file.Write([]byte(text))
	_ = archive.Close()
	return packed.Bytes()
}

// serveRegistry has acme/app/aws, whose versions each give their location in another way.
func serveRegistry(t *testing.T, requests *atomic.Int32) (host string) {
	storage := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		if r.URL.Path == "/two.zip" {
			_, _ = w.Write(zipped("main.tf", "version two"))
		} else {
			fmt.Fprintf(w, `{"location": "/two.zip?signature=%s"}`, secret)
		}
	})
	return serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		path, isModule := strings.CutPrefix(r.URL.Path, "/api/acme/app/aws/")
		switch {
		case r.URL.Path == "/.well-known/terraform.json":
			fmt.Fprint(w, `{"modules.v1": "/api/", "login.v1": {}}`)
		case path == "1.1.0/files":
			_, _ = w.Write(tarball(entry{name: "top/main.tf", text: "version one"}))
		case r.Header.Get("Authorization") != "Bearer "+secret:
			w.WriteHeader(http.StatusUnauthorized)
		case !isModule:
			w.WriteHeader(http.StatusNotFound)
		case path == "versions":
			fmt.Fprint(w, `{"modules": [{"versions": [{"version": "1.1.0"}, {"version": "2.0.0"}, {"version": "0.1.0"}]}]}`)
		case path == "0.1.0/download":
			w.Header().Set("X-Terraform-Get", "file://"+t.TempDir())
		case path == "1.1.0/download":
			w.Header().Set("X-Terraform-Get", "./files//top?archive=tar.gz")
		default:
			http.Redirect(w, r, "https://"+storage+"/where", http.StatusFound)
		}
	})
}

func TestRegistry(t *testing.T) {
	home := isolate(t)
	var requests atomic.Int32
	host := serveRegistry(t, &requests)
	app := host + "/acme/app/aws"
	cache := t.TempDir()
	newStore := func(download bool) *Store { return NewStore(Options{CacheDir: cache, Download: download}) }

	expect(t, "unasked", mainOf(t, newStore(false), home, app, ""), "add --fetch-modules")
	if requests.Load() != 0 {
		t.Error("a request was made unasked")
	}
	expect(t, "without a token", mainOf(t, newStore(true), home, app, ""), "401 Unauthorized: set TF_TOKEN_127_0_0_1")

	write(t, filepath.Join(home, ".terraform.d/credentials.tfrc.json"), fmt.Sprintf(`{"credentials": {%q: {"token": %q}}}`, host, secret))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { expect(t, "beside other runs", mainOf(t, newStore(true), home, app, "~> 1.0"), "version one") })
	}
	runs.Wait()
	store := newStore(true)
	expect(t, "the newest", mainOf(t, store, home, app, ""), "version two")
	expect(t, "no such version", mainOf(t, store, home, app, "> 2"), `none of its 3 versions matches "> 2"`)
	expect(t, "no such module", mainOf(t, store, home, host+"/acme/other/aws", ""), "404 Not Found")
	expect(t, "a local location", mainOf(t, store, home, app, "0.1.0"), "file sources are not fetched")
	expectNoSecretIn(t, cache)

	requests.Store(0)
	for _, download := range []bool{false, true} {
		expect(t, "from the cache", mainOf(t, newStore(download), home, app, "~> 1.0"), "version one")
	}
	if requests.Load() != 0 {
		t.Error("a second run made a request")
	}
}

func TestCLIConfig(t *testing.T) {
	home := isolate(t)
	host := serveRegistry(t, new(atomic.Int32))
	fetch := func() string {
		return mainOf(t, NewStore(Options{CacheDir: t.TempDir(), Download: true}), home, "my-modules.example/acme/app/aws", "")
	}
	settings := func(token string) string {
		return fmt.Sprintf(`plugin_cache_dir = "$HOME/plugins"
			host "my-modules.example" { services = { "modules.v1" = "https://%s/api/" } }
			credentials "my-modules.example" { token = %q }`, host, token)
	}
	write(t, filepath.Join(home, ".terraformrc"), settings(secret))
	expect(t, ".terraformrc", fetch(), "version two")
	write(t, filepath.Join(home, ".tofurc"), settings("wrong"))
	expect(t, ".tofurc wins", fetch(), "401")
	t.Setenv("TF_TOKEN_my__modules_example", secret)
	expect(t, "the variable wins", fetch(), "version two")

	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(home, "named"))
	write(t, filepath.Join(home, "named"), `credentials "a.example" { token = `+secret+` }`)
	expect(t, "a damaged file", fetch(), "named:1: this CLI configuration cannot be read")
}

func TestArchives(t *testing.T) {
	home := isolate(t)
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "main.tf", UncompressedSize64: maxBytes + 1})
	_ = archive.Close()
	shared := entry{name: "shared.txt", text: "shared"}
	cases := map[string]struct {
		content []byte
		want    string
	}{
		"/link.tgz":     {tarball(entry{"main.tf", "shared.txt", tar.TypeSymlink}, shared), "shared"},
		"/hard.tar.gz":  {tarball(shared, entry{"main.tf", "shared.txt", tar.TypeLink}), "shared"},
		"/page":         {[]byte(`<meta name="terraform-get" content="/link.tgz">`), "shared"},
		"/loop":         {[]byte(`<meta name="terraform-get" content="/loop">`), "does not name a repository or an archive"},
		"/up.zip":       {zipped("../main.tf", ""), "would lie outside its folder"},
		"/absolute.tgz": {tarball(entry{name: filepath.Join(home, "main.tf")}), "would lie outside its folder"},
		"/out.tgz":      {tarball(entry{"main.tf", home, tar.TypeSymlink}), "leads outside its folder"},
		"/hardout.tgz":  {tarball(entry{"main.tf", "../subdir", tar.TypeLink}), "leads outside its folder"},
		"/chain.tgz":    {tarball(entry{"b", "a/..", tar.TypeSymlink}, entry{"a", ".", tar.TypeSymlink}), "leads outside its folder"},
		"/large.zip":    {bomb.Bytes(), "larger than the limit of 512 MB"},
		"/damaged.zip":  {[]byte("<html>"), "not a valid zip file"},
	}
	host := serveTLS(t, func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write(cases[r.URL.Path].content) })
	cache := t.TempDir()
	store := NewStore(Options{CacheDir: cache, Download: true})
	for path, c := range cases {
		expect(t, path, mainOf(t, store, home, "https://ci:"+secret+"@"+host+path+"?token="+secret, ""), c.want)
	}
	expectNoSecretIn(t, cache)
}

func TestChecksums(t *testing.T) {
	home := isolate(t)
	archives := map[string][]byte{"/a.zip": zipped("main.tf", "genuine"), "/a.tgz": tarball(entry{name: "main.tf", text: "genuine"})}
	host := serveTLS(t, func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write(archives[r.URL.RequestURI()]) })
	store := NewStore(Options{CacheDir: t.TempDir(), Download: true})
	for path, content := range archives {
		for sum, want := range map[string]string{
			fmt.Sprintf("md5:%x", md5.Sum(content)):          "genuine",
			fmt.Sprintf("sha1:%X", sha1.Sum(content)):        "genuine",
			fmt.Sprintf("%x", sha256.Sum256(content)):        "genuine",
			fmt.Sprintf("sha512:%x", sha512.Sum512(content)): "genuine",
			fmt.Sprintf("sha256:%x", sha256.Sum256(nil)):     "does not match the checksum",
			fmt.Sprintf("sha256:%x", md5.Sum(content)):       "is not an md5",
			"file:SHA256SUMS":                                "is not an md5",
		} {
			expect(t, path+" "+sum, mainOf(t, store, home, "https://"+host+path+"?checksum="+sum, ""), want)
		}
	}
}

func TestFolderCountsWhatIsWritten(t *testing.T) {
	_, err := fillFolder(filepath.Join(t.TempDir(), "files"), func(to *folder) error {
		to.bytesLeft = 5
		return unpackZip(bytes.NewReader(zipped("main.tf", "longer than that")), to)
	})
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

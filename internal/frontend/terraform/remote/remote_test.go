package remote

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	// Each want is the kind, name, version, subfolder and URL.
	for address, want := range map[string]string{
		"acme/vpc/aws": "registry|acme/vpc/aws|~> 1.0||",
		"registry.opentofu.org/acme/vpc/aws//a/b/":    "registry|acme/vpc/aws|~> 1.0|a/b|",
		"example.com:8443/acme/vpc/aws":               "registry|example.com:8443/acme/vpc/aws|~> 1.0||",
		"tfr:///acme/vpc/aws//a?version=2.0.0":        "registry|acme/vpc/aws|2.0.0|a|",
		"tfr://example.com/acme/vpc/aws//.?version=2": "registry|example.com/acme/vpc/aws|2||",

		"github.com/acme/vpc/a?ref=v1":                   "git|github.com/acme/vpc|v1|a|https://github.com/acme/vpc.git",
		"bitbucket.org/acme/vpc.git//a":                  "git|bitbucket.org/acme/vpc||a|https://bitbucket.org/acme/vpc.git",
		"git@github.com:acme/vpc.git//a?ref=x/y":         "git|github.com/acme/vpc|x/y|a|git@github.com:acme/vpc.git",
		"git::ssh://git@example.com:22/vpc?depth=1":      "git|example.com/vpc|||ssh://git@example.com:22/vpc",
		"git::ssh://git@example.com:acme/vpc.git":        "git|example.com/acme/vpc|||ssh://git@example.com/acme/vpc.git",
		"git::https://u:p@Example.com/vpc.git?ref=v1//a": "git|example.com/vpc|v1|a|https://u:p@Example.com/vpc.git",
		"git::https://dev.azure.com/o/p/_git/r":          "git|dev.azure.com/o/p/r|||https://dev.azure.com/o/p/_git/r",
		"git@ssh.dev.azure.com:v3/o/p/r":                 "git|dev.azure.com/o/p/r|||git@ssh.dev.azure.com:v3/o/p/r",

		"https://example.com/v1//*?archive=tgz": "http|example.com/v1||*|https://example.com/v1?archive=tgz",
		"s3::https://example.com/vpc.zip":       "s3|example.com/vpc.zip|||https://example.com/vpc.zip",
	} {
		s, err := Parse(address, "~> 1.0")
		if got := strings.Join([]string{string(s.Kind), s.Name, s.Version, s.Subdir, s.URL}, "|"); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", address, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, address := range []string{
		"", "vpc", "/srv/modules/vpc/aws", "acme/vpc/aws//../other", "github.com/acme", "git::/srv/vpc", "git::ext::sh -c id",
		"git::--upload-pack=id:x", "git::user:password@example.com/vpc", "git::-oProxyCommand=id@host:x",
	} {
		if source, err := Parse(address, ""); err == nil {
			t.Errorf("%q was read as %+v", address, source)
		}
	}
}

// The wanted versions are those that Terraform chooses.
func TestNewest(t *testing.T) {
	offered := []string{"0.9.0", "1.0.0", "1.10.0", "1.2.0", "1.2.5", "2.0.0-rc.1", "2.0.0", "2.1.0", "3.0.0-beta", "3.0.0-rc.1"}
	for constraint, want := range map[string]string{
		"": "2.1.0", "1.2": "1.2.0", "v1.2.5": "1.2.5", "~> 1": "2.1.0", "~> 1.2": "1.10.0", "~> 1.2.0": "1.2.5",
		">= 1, < 2, != 1.10.0": "1.2.5", "< 2.0.0": "1.10.0", "3.0.0-beta": "3.0.0-beta", "<= 2.0.0-rc.1": "1.10.0",
		">= 2.0.0-rc.1": "2.1.0", ">= 3.0.0-beta": "", "~> 2.0.0-rc.1": "", "3.0.0-beta, >= 1": "", "> 3": "",
	} {
		if got, err := Newest(offered, constraint); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", constraint, got, err, want)
		}
	}
}

func TestMapped(t *testing.T) {
	for _, c := range []struct{ mapped, called, want string }{
		{"acme/vpc/aws", "tfr://registry.terraform.io/Acme/vpc/aws//a?version=1", "dir/a"},
		{"/acme/vpc/aws", "acme/vpc/aws", "dir"},
		{"https://example.com/vpc.git", "git::ssh://git@example.com/vpc//a?ref=v1", "dir/a"},
		{"example.com/acme/vpc", "git@example.com:acme/vpc.git", "dir"},
		{"acme/vpc/aws//a", "acme/vpc/aws//a/b", "dir/b"},
		{"acme/vpc/aws//a", "acme/vpc/aws//ab", ""},
		{"github.com/acme/vpc?ref=v1", "github.com/acme/vpc?ref=v2", ""},
		{"acme/vpc/aws", "example.com/acme/vpc/aws", ""},
	} {
		mapping, err := NewMapping(c.mapped, "dir")
		if err != nil {
			t.Fatal(err)
		}
		called, err := Parse(c.called, "")
		if _, dir, _ := Mapped([]Mapping{mapping}, called); err != nil || filepath.ToSlash(dir) != c.want {
			t.Errorf("%+v: got %q, %v", c, dir, err)
		}
	}
}

// Package remote reads the source addresses of modules that lie outside the caller's own folders. It fetches nothing.
package remote

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/rolecall/rolecall/internal/text/lazy"
)

// A Kind is a way to get a module.
type Kind string

// The kinds that can be fetched. Any other is named by its address's prefix or scheme, as "s3" and "hg" are.
const (
	Registry Kind = "registry"
	Git      Kind = "git"
	HTTP     Kind = "http"
)

// A Source says which package a module is in, and where in it. A package is a whole repository or archive.
type Source struct {
	Kind Kind
	// Name is the same for every spelling of the package's address, and holds no credentials:
	// "terraform-aws-modules/vpc/aws", "github.com/acme/modules".
	Name string
	// Version is a registry module's constraint, or a repository's ref. Without one it is "".
	Version string
	// Subdir is the module's folder in the package, with forward slashes. At the top it is "".
	Subdir string
	// Module is set for a registry source.
	Module tfaddr.ModulePackage
	// URL is set for any other. It can hold credentials, so it is never shown or stored.
	URL string
}

// A Package is a copy of a source's files.
type Package struct {
	Dir string
	// Subdir is where a registry says that the module is among the files. A source's own Subdir is below it.
	Subdir string
	// Name has the version too: "terraform-aws-modules/vpc/aws@6.0.1".
	Name string
	// IsWorkingTree says that the source names the repository that is being read, whose top is Dir.
	IsWorkingTree bool
}

// ErrNotFetched is the cause when a package could be downloaded, but that was not asked for.
var ErrNotFetched = errors.New("the module is remote and not installed: add --fetch-modules, or run terraform init")

// An error does not repeat the address, which can hold a token.
var (
	errNotLiteral   = errors.New("the source is not plain text: run terraform init")
	errNoAddress    = errors.New("the source is not the address of a registry module, a repository or an archive")
	errLeavesSource = errors.New("the subfolder in the source leads out of the package")
)

var (
	// forcedKind matches the start of git::https://example.com/modules.git.
	forcedKind = lazy.Regexp(`^([a-z0-9]+)::(.+)$`)
	// colonBeforePath matches the start of ssh://git@example.com:acme/modules.git, where what follows the colon is no port.
	colonBeforePath = lazy.Regexp(`^(ssh://[^/:]+):(\d*[^\d/])`)
	// scpStyle matches git@example.com:acme/modules.git.
	scpStyle = lazy.Regexp(`^(\w[\w.-]*@)?(\w[\w.-]*):[^:@]+$`)
)

// Parse reads a source address as Terraform or Terragrunt takes it. The constraint is a module block's version, or "".
func Parse(address, constraint string) (Source, error) {
	if address == "" {
		return Source{}, errNotLiteral
	}
	address, query, _ := strings.Cut(strings.TrimSpace(address), "?")
	address, subdir := cutSubdir(address)
	// Terraform also takes the subfolder after the query.
	if subdir == "" {
		query, subdir = cutSubdir(query)
	}
	source, err := parsePackage(address, query)
	if err != nil {
		return Source{}, err
	}
	if source.Kind == Registry {
		source.Version = cmp.Or(source.Version, constraint)
	}
	source.Subdir = path.Join(source.Subdir, strings.Trim(subdir, "/"))
	if source.Subdir == "." {
		source.Subdir = ""
	}
	if first, _, _ := strings.Cut(source.Subdir, "/"); first == ".." || strings.Contains(source.Subdir, `\`) {
		return Source{}, errLeavesSource
	}
	return source, nil
}

// cutSubdir splits an address at the double slash that does not follow its scheme.
func cutSubdir(address string) (pkg, subdir string) {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		pkg, subdir, _ = strings.Cut(address, "//")
		return pkg, subdir
	}
	pkg, subdir, _ = strings.Cut(rest, "//")
	return scheme + "://" + pkg, subdir
}

func parsePackage(address, query string) (Source, error) {
	parameters, _ := url.ParseQuery(query) // One that cannot be read is left out.
	if module, isTerragrunt := strings.CutPrefix(address, "tfr://"); isTerragrunt {
		// In tfr:///acme/vpc/aws, the default host is left out.
		return parseRegistry(strings.Trim(module, "/"), parameters.Get("version"))
	}
	var kind Kind
	if match := forcedKind().FindStringSubmatch(address); match != nil {
		kind = Kind(match[1])
		address = match[2]
	}
	host, _, _ := strings.Cut(address, "/")
	switch {
	case strings.Contains(address, "://"):
		return parseURL(kind, address, query)
	case host == "github.com" || host == "bitbucket.org":
		return parseShorthand(address, parameters.Get("ref"))
	case strings.HasSuffix(host, ".amazonaws.com"):
		return parseURL("s3", "https://"+address, query)
	case host == "www.googleapis.com":
		return parseURL("gcs", "https://"+address, query)
	}
	if match := scpStyle().FindStringSubmatch(address); match != nil && (kind == Git || match[1] != "") {
		_, repository, _ := strings.Cut(address, ":")
		return Source{Kind: Git, Name: nameOf(match[2], repository), Version: parameters.Get("ref"), URL: address}, nil
	}
	if kind != "" {
		return Source{}, errNoAddress
	}
	return parseRegistry(address, parameters.Get("version"))
}

func parseRegistry(address, constraint string) (Source, error) {
	module, err := tfaddr.ParseModuleSource(address)
	if err != nil {
		return Source{}, errNoAddress
	}
	name := strings.TrimPrefix(module.Package.ForDisplay(), "registry.opentofu.org/")
	return Source{Kind: Registry, Name: name, Version: constraint, Module: module.Package}, nil
}

// parseShorthand reads HOST/OWNER/REPOSITORY, which a subfolder may follow after a single slash.
func parseShorthand(address, ref string) (Source, error) {
	steps := strings.Split(address, "/")
	if len(steps) < 3 {
		return Source{}, errNoAddress
	}
	repository := strings.TrimSuffix(path.Join(steps[:3]...), ".git")
	return Source{Kind: Git, Name: repository, Version: ref, Subdir: path.Join(steps[3:]...), URL: "https://" + repository + ".git"}, nil
}

// parseURL takes the kind that the address's prefix names, or "".
func parseURL(kind Kind, address, query string) (Source, error) {
	target, err := url.Parse(colonBeforePath().ReplaceAllString(address, "$1/$2"))
	if err != nil {
		return Source{}, errNoAddress
	}
	target.RawQuery = query
	source := Source{Kind: cmp.Or(kind, Kind(target.Scheme)), Name: nameOf(target.Hostname(), target.Path)}
	switch source.Kind {
	case "https":
		source.Kind = HTTP
	case Git, "ssh":
		source.Kind = Git
		source.Version = target.Query().Get("ref")
		// The others are depth, which makes no difference to the files, and sshkey.
		target.RawQuery = ""
	}
	source.URL = target.String()
	return source, nil
}

// nameOf leaves out what differs between one repository's addresses for HTTPS and for SSH.
func nameOf(host, location string) string {
	name := path.Join(strings.ToLower(host), path.Clean("/"+location))
	name = strings.TrimSuffix(name, ".git")
	name = strings.TrimPrefix(name, "www.")
	name = strings.TrimPrefix(name, "ssh.")
	if strings.HasPrefix(name, "dev.azure.com/") {
		name = strings.NewReplacer("dev.azure.com/v3/", "dev.azure.com/", "/_git/", "/").Replace(name)
	}
	return name
}

// SamePackage reports whether two sources name one package, whatever its version.
func (s Source) SamePackage(other Source) bool { return strings.EqualFold(s.Name, other.Name) }

// NameAt returns the name of the package at a version, which may be "".
func (s Source) NameAt(version string) string {
	if version == "" {
		return s.Name
	}
	return s.Name + "@" + version
}

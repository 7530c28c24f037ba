package modules

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/rolecall/rolecall/internal/source"
)

const tokenPrefix = "TF_TOKEN_"

// A cliConfig is what the user has told Terraform or OpenTofu about registries.
type cliConfig struct {
	tokens map[svchost.Hostname]string
	// services has the URL that a host block gives for a host's modules.
	services map[svchost.Hostname]string
}

type cliConfigSyntax struct {
	Credentials []struct {
		Host  string   `hcl:"host,label"`
		Token string   `hcl:"token,optional"`
		Rest  hcl.Body `hcl:",remain"`
	} `hcl:"credentials,block"`
	Hosts []struct {
		Host     string            `hcl:"host,label"`
		Services map[string]string `hcl:"services,optional"`
		Rest     hcl.Body          `hcl:",remain"`
	} `hcl:"host,block"`
	Rest hcl.Body `hcl:",remain"`
}

// readCLIConfig reads the user's files, and then the TF_TOKEN_ variables, which win.
func readCLIConfig() (*cliConfig, error) {
	c := &cliConfig{tokens: map[svchost.Hostname]string{}, services: map[svchost.Hostname]string{}}
	for _, path := range cliConfigFiles() {
		if err := c.addFile(path); err != nil {
			return nil, err
		}
	}
	for _, variable := range os.Environ() {
		name, token, _ := strings.Cut(variable, "=")
		if encoded, ok := strings.CutPrefix(name, tokenPrefix); ok && token != "" {
			c.tokens[hostNamed(strings.NewReplacer("__", "-", "_", ".").Replace(encoded))] = token
		}
	}
	return c, nil
}

// tokenVariable returns the name of the variable for a host's token.
func tokenVariable(host svchost.Hostname) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace(host.String())
}

// hostNamed takes a name in Unicode or in Punycode. For one that is not valid it returns "", which no source has.
func hostNamed(name string) svchost.Hostname {
	host, _ := svchost.ForComparison(svchost.ForDisplay(name))
	return host
}

// cliConfigFiles lists the files of both tools. Of two that speak of one host, the later wins.
func cliConfigFiles() []string {
	var logins, written []string
	inFolder := func(dir string, names ...string) (paths []string) {
		for _, name := range names {
			if filepath.IsAbs(dir) {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
		return paths
	}
	if runtime.GOOS == "windows" {
		appData := os.Getenv("APPDATA")
		logins = inFolder(appData, "terraform.d/credentials.tfrc.json")
		written = inFolder(appData, "terraform.rc", "tofu.rc")
	} else {
		home := os.Getenv("HOME")
		xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		logins = slices.Concat(inFolder(xdg, "opentofu/credentials.tfrc.json"), inFolder(home, ".terraform.d/credentials.tfrc.json"))
		written = slices.Concat(inFolder(xdg, "opentofu/tofurc"), inFolder(home, ".terraformrc", ".tofurc"))
	}
	if named := os.Getenv("TF_CLI_CONFIG_FILE"); named != "" {
		written = []string{named}
	}
	return slices.Concat(logins, written)
}

func (c *cliConfig) addFile(path string) error {
	file, err := source.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	syntax, faults := decodeCLIConfig(file)
	if faults.HasErrors() {
		// HCL's own words can quote a token.
		fault := &source.Error{Path: path, Cause: "this CLI configuration cannot be read"}
		if at := faults[0].Subject; at != nil {
			fault.Line = at.Start.Line
		}
		return fault
	}
	for _, block := range syntax.Credentials {
		c.tokens[hostNamed(block.Host)] = block.Token
	}
	for _, block := range syntax.Hosts {
		if location, ok := block.Services[modulesService]; ok {
			c.services[hostNamed(block.Host)] = location
		}
	}
	return nil
}

func decodeCLIConfig(file *source.File) (syntax cliConfigSyntax, faults hcl.Diagnostics) {
	var parsed *hcl.File
	if bytes.HasPrefix(bytes.TrimSpace(file.Text), []byte("{")) {
		parsed, faults = hcljson.Parse(file.Text, file.Path)
	} else {
		parsed, faults = hclsyntax.ParseConfig(withoutProviderInstallation(file.Text), file.Path, hcl.InitialPos)
	}
	if !faults.HasErrors() {
		faults = gohcl.DecodeBody(parsed.Body, nil, &syntax)
	}
	return syntax, faults
}

// withoutProviderInstallation leaves only the line ends of that block. The file is in HCL 1, and the quoted names in
// its dev_overrides are not valid in HCL 2.
func withoutProviderInstallation(text []byte) []byte {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // The parser reports what is wrong.
	start := slices.IndexFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Type == hclsyntax.TokenIdent && string(token.Bytes) == "provider_installation"
	})
	if start < 0 {
		return text
	}
	depth := 0
	for _, token := range tokens[start:] {
		switch token.Type {
		case hclsyntax.TokenOBrace:
			depth++
		case hclsyntax.TokenCBrace:
			depth--
			if depth == 0 {
				block := hcl.RangeBetween(tokens[start].Range, token.Range)
				lineEnds := bytes.Repeat([]byte("\n"), block.End.Line-block.Start.Line)
				return slices.Concat(text[:block.Start.Byte], lineEnds, text[block.End.Byte:])
			}
		}
	}
	return text
}

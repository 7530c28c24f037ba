package modules

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/rolecall/rolecall/internal/text/lazy"
)

// modulesService is the name of the module registry protocol among a host's services.
const modulesService = "modules.v1"

// registries speaks the module registry protocol: https://developer.hashicorp.com/terraform/internals/module-registry-protocol.
type registries struct {
	settings func() (*cliConfig, error)
	services lazy.Results[svchost.Hostname, service]
	offered  lazy.Results[tfaddr.ModulePackage, []string]
}

// A service is where a host answers for modules, with the token to send there, or "".
type service struct {
	base  *url.URL
	token string
}

// versions lists those that a module's registry offers.
func (r *registries) versions(ctx context.Context, module tfaddr.ModulePackage) ([]string, error) {
	return r.offered.Get(module, func() ([]string, error) {
		reply, err := r.ask(ctx, module, "versions")
		if err != nil {
			return nil, err
		}
		var list struct {
			Modules []struct{ Versions []struct{ Version string } }
		}
		if json.Unmarshal(reply.body, &list) != nil || len(list.Modules) == 0 {
			return nil, fmt.Errorf("%s gave no list of versions", reply.from.Host)
		}
		var versions []string
		for _, entry := range list.Modules[0].Versions {
			versions = append(versions, entry.Version)
		}
		return versions, nil
	})
}

// locate returns the source address of one version's package.
func (r *registries) locate(ctx context.Context, module tfaddr.ModulePackage, version string) (string, error) {
	reply, err := r.ask(ctx, module, version+"/download")
	if err != nil {
		return "", err
	}
	return reply.location()
}

func (r *registries) ask(ctx context.Context, module tfaddr.ModulePackage, question string) (answer, error) {
	found, err := r.services.Get(module.Host, func() (service, error) { return r.discover(ctx, module.Host) })
	if err != nil {
		return answer{}, err
	}
	reply, err := ask(ctx, found.base.JoinPath(module.ForRegistryProtocol(), question).String(), found.token)
	status, _ := errors.AsType[statusError](err)
	isRefused := status.code == http.StatusUnauthorized || status.code == http.StatusForbidden
	if isRefused && found.token == "" {
		return reply, fmt.Errorf("%w: set %s, or run terraform login", err, tokenVariable(module.Host))
	}
	return reply, err
}

// discover asks a host where its modules are, unless the user's settings say.
func (r *registries) discover(ctx context.Context, host svchost.Hostname) (service, error) {
	settings, err := r.settings()
	if err != nil {
		return service{}, err
	}
	token := settings.tokens[host]
	wellKnown := &url.URL{Scheme: "https", Host: host.String(), Path: "/.well-known/terraform.json"}
	if location, ok := settings.services[host]; ok {
		base, err := wellKnown.Parse(location)
		if err != nil {
			return service{}, fmt.Errorf("the host block for %s in the CLI configuration has no URL", host.ForDisplay())
		}
		return service{base, token}, nil
	}

	reply, err := ask(ctx, wellKnown.String(), token)
	if err != nil {
		return service{}, err
	}
	var services struct {
		Modules string `json:"modules.v1"`
	}
	_ = json.Unmarshal(reply.body, &services) // Any other answer names no service.
	base, err := reply.from.Parse(services.Modules)
	if err != nil || services.Modules == "" {
		return service{}, fmt.Errorf("%s is not a module registry", host.ForDisplay())
	}
	if !isOnHost(base, host) {
		token = ""
	}
	return service{base, token}, nil
}

// isOnHost reports whether a URL is fit for a host's token: it is HTTPS, and on that very host.
func isOnHost(target *url.URL, host svchost.Hostname) bool {
	targetHost, err := svchost.ForComparison(target.Host)
	return err == nil && target.Scheme == "https" && targetHost == host
}

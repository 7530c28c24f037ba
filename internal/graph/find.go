// Package graph answers questions about the order in a deployment: why one block waits for another, and
// how roles, grants and their users hang together.
package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/text/spelling"
)

// Find returns the block that an address names. Instance keys are passed over, since order is between blocks.
func Find(deployment *deploy.Deployment, address string) (*deploy.Block, error) {
	plain := withoutKeys(address)
	if block := deployment.Block(plain); block != nil {
		return block, nil
	}
	var addresses []string
	for _, block := range deployment.Blocks {
		if block.Unread && strings.HasPrefix(plain, block.Address+".") {
			return nil, block.At.Errorf("%s is inside %s, which was not read: add --fetch-modules, or run terraform init, or ask about the module",
				address, block.Address)
		}
		addresses = append(addresses, block.Address)
	}
	hint := spelling.Hint(plain, addresses)
	// A finding in a module has its caller's address.
	i := slices.IndexFunc(addresses, func(own string) bool { return strings.HasSuffix(plain, "."+own) })
	if i >= 0 && hint == "" {
		hint = "; did you mean " + addresses[i] + "?"
	}
	return nil, fmt.Errorf("%s: nothing here has the address %s%s", deployment.Path, address, hint)
}

func withoutKeys(address string) string {
	var plain strings.Builder
	var inKey, inQuotes bool
	for i := 0; i < len(address); i++ {
		switch c := address[i]; {
		case inQuotes && c == '\\':
			i++
		case inKey && c == '"':
			inQuotes = !inQuotes
		case !inQuotes && (c == '[' || c == ']'):
			inKey = c == '['
		case !inKey:
			plain.WriteByte(c)
		}
	}
	return plain.String()
}

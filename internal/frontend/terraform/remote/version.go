package remote

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-version"
)

// Newest returns the version that Terraform would choose among those offered, as the registry spells it.
// That is the highest one that the constraint allows, and a pre-release only if the constraint names exactly it.
func Newest(offered []string, constraint string) (string, error) {
	var constraints version.Constraints
	if strings.TrimSpace(constraint) != "" {
		var err error
		if constraints, err = version.NewConstraint(constraint); err != nil {
			return "", fmt.Errorf("%q is not a version constraint", constraint)
		}
	}
	var newest *version.Version
	for _, text := range offered {
		candidate, err := version.NewVersion(text)
		if err != nil || !allows(constraints, candidate) {
			continue
		}
		if newest == nil || candidate.GreaterThan(newest) {
			newest = candidate
		}
	}
	switch {
	case newest != nil:
		return newest.Original(), nil
	case len(constraints) == 0:
		return "", fmt.Errorf("none of its %d versions is a release", len(offered))
	}
	return "", fmt.Errorf("none of its %d versions matches %q", len(offered), constraint)
}

func allows(constraints version.Constraints, candidate *version.Version) bool {
	if candidate.Prerelease() == "" {
		return constraints.Check(candidate)
	}
	for _, constraint := range constraints {
		named, err := version.NewVersion(strings.Trim(constraint.String(), "= "))
		if err == nil && named.Equal(candidate) {
			return constraints.Check(candidate)
		}
	}
	return false
}

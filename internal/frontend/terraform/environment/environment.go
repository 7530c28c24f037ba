// Package environment describes the sets of values with which one root module is deployed.
package environment

// An Environment is one set of values for a root.
type Environment struct {
	Name string
}

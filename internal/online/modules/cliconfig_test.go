package modules

import (
	"testing"

	"github.com/rolecall/rolecall/internal/source"
)

func TestCLIConfigWithDevOverrides(t *testing.T) {
	const text = `provider_installation {
		dev_overrides {
			"acme/one" = "/src/one"
		}
		direct {}
	}
	credentials "a.example" { token = "t" }
	`
	syntax, faults := decodeCLIConfig(source.New("rc", []byte(text)))
	if faults.HasErrors() || len(syntax.Credentials) != 1 || syntax.Credentials[0].Token != "t" {
		t.Errorf("got %+v, %v", syntax.Credentials, faults)
	}
	if _, faults = decodeCLIConfig(source.New("rc", []byte(text+"="))); !faults.HasErrors() || faults[0].Subject.Start.Line != 8 {
		t.Errorf("a fault on line 8 gives %v", faults)
	}
}

package terraform

import "github.com/rolecall/rolecall/internal/model/deploy"

var traits = deploy.Traits{
	Tool:                "Terraform",
	OrderKeyword:        "depends_on",
	OrderFormat:         "depends_on = [%s]",
	OutputsGoToCallers:  true,
	CallsAWSItself:      true,
	RetriesArePublished: true,
}

// Traits implements deploy.Expander.
func (*node) Traits() *deploy.Traits { return &traits }

// Traits implements deploy.Expander.
func (*standalone) Traits() *deploy.Traits { return &traits }

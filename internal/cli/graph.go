package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/engine"
	"github.com/rolecall/rolecall/internal/graph"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/report"
)

func newGraphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [PATH]",
		Short: "Draw roles, grants and their users, with missing edges marked",
		Long: `Draw each role and resource policy of a root module, template or plan, what grants to it, what uses it,
and whether each user waits for the grants that it needs.`,
		Example: `  rolecall graph
  rolecall graph --focus aws_ecs_service.web
  rolecall graph --format dot | dot -Tsvg > roles.svg`,
		Args: cobra.MaximumNArgs(1),
	}
	configuration := addConfigurationFlags(cmd)
	outputs := addOutputFlags(cmd, report.GraphFormats())
	focus := cmd.Flags().String("focus", "", "draw only what bears on the resource or module at an `ADDRESS`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		deployment, err := configuration.loadOne(cmd, engine.Options{Paths: args})
		if err != nil {
			return err
		}
		subjects := graph.Graph(deployment.Index(), deployment.Check().Findings)
		if *focus != "" {
			block, err := graph.Find(deployment.Deployment, *focus)
			if err != nil {
				return err
			}
			subjects = graph.Focus(subjects, block)
		}
		if err := outputs.spare(cmd, &configuration.read); err != nil {
			return err
		}
		var unseen model.Report
		unseen.Unchecked = deployment.Unchecked
		if line := report.NotChecked(&unseen); line != "" {
			defer fmt.Fprintln(cmd.ErrOrStderr(), line)
		}
		return outputs.write(cmd.OutOrStdout(), subjects)
	}
	return cmd
}

package rules

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/analysis/deployer"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/policy/account"
)

// longestSession is the most that any role allows.
const longestSession = 12 * time.Hour

// sessionTooLong finds a session that STS will not give.
var sessionTooLong = newRule(model.SessionTooLong, func(p *pass) {
	for _, config := range awsClients(p.Deployment) {
		for i, assumed := range assumptionsOf(config) {
			if assumed.length <= analysis.DefaultSession {
				continue
			}
			finding, isRefused := overLimit(p.index, assumed, i > 0)
			if !isRefused {
				continue
			}
			finding.At = assumed.duration.At
			finding.Instances = []string{config.Address}
			finding.Actions = []string{"sts:AssumeRole"}
			finding.Phases = []model.Phase{model.Read}
			finding.Message = "It asks for a session of " + spellLength(assumed.length) + ", and " + finding.Message
			finding.Remedy += " The role is assumed again whenever its session ends, so a long apply needs no long session."
			p.report(config.Block, assumed.role, finding)
		}
	}
})

// awsClients returns the configurations of the providers and the backend that sign in to AWS.
func awsClients(deployment *deploy.Deployment) []*deploy.Resource {
	var configs []*deploy.Resource
	for _, block := range deployment.Blocks {
		if block.Kind == deploy.Provider && (block.Type == "aws" || block.Type == "awscc") {
			configs = append(configs, block.Instances()...)
		}
	}
	if deployment.Backend != nil && deployment.Backend.Block.Type == "s3" {
		configs = append(configs, deployment.Backend)
	}
	if deployment.RunAs != nil {
		configs = append(configs, deployment.RunAs)
	}
	return configs
}

// An assumption is one role that a provider or backend assumes.
type assumption struct {
	by       *deploy.Resource
	role     string
	duration deploy.Value
	// length is zero if it is not set or not known.
	length time.Duration
}

// assumptionsOf lists the roles in the order in which each one's session assumes the next.
func assumptionsOf(config *deploy.Resource) []assumption {
	var all []assumption
	for _, block := range append(config.Select("assume_role_with_web_identity"), config.Select("assume_role")...) {
		role, ok := certainText(block, "role_arn")
		if !ok {
			continue
		}
		assumed := assumption{by: config, role: role.Text}
		if duration, ok := certainText(block, "duration"); ok {
			assumed.duration = duration
			assumed.length, _ = time.ParseDuration(duration.Text) // One that is unknown has no length.
		} else if seconds, ok := certainText(block, "duration_seconds"); ok {
			assumed.duration = seconds
			assumed.length = inSeconds(seconds.Text)
		}
		all = append(all, assumed)
	}
	return all
}

// certainText returns the text at a path of a block, if there is certainly just one. Its value may be unknown.
func certainText(block deploy.Value, path string) (deploy.Value, bool) {
	values := block.Select(path)
	if block.Maybe || len(values) != 1 {
		return deploy.Value{}, false
	}
	value := values[0]
	mayBeAbsent := value.Maybe && !value.Opaque()
	return value, value.Kind == deploy.Text && value.Text != "" && !mayBeAbsent
}

// inSeconds is zero for what is unknown.
func inSeconds(text string) time.Duration {
	seconds, _ := strconv.ParseInt(text, 10, 32)
	return time.Duration(seconds) * time.Second
}

// overLimit starts the finding on a session of over an hour, if STS refuses it.
func overLimit(index *analysis.Index, assumed assumption, followsAnother bool) (model.Finding, bool) {
	finding := model.Finding{Severity: model.Error, Confidence: model.High}
	if chained := partial.Of(followsAnother).Or(deployerIsRole(index, assumed.by)); chained != partial.No {
		finding.Message = "a role that is assumed from another role's session is given at most 1h, whatever its maximum."
		finding.Symptom = "ValidationError: The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining."
		finding.Remedy = "Remove the duration, or make it 1h."
		if !followsAnother {
			finding.Message = "the deployer is a role: " + finding.Message
		}
		if chained == partial.Unknown {
			finding.Severity = model.Warning
			finding.Confidence = model.Medium
		}
		return finding, true
	}
	limit, related := maxSession(index, assumed)
	finding.Related = related
	if assumed.length > longestSession {
		finding.Message = "no role allows more than 12h."
		finding.Remedy = "Remove the duration."
		return finding, true
	}
	finding.Message = "the role allows at most " + spellLength(limit) + "."
	finding.Symptom = "ValidationError: The requested DurationSeconds exceeds the MaxSessionDuration set for this role."
	finding.Remedy = fmt.Sprintf("Remove the duration, or raise the role's max_session_duration to %d.", int(assumed.length.Seconds()))
	return finding, assumed.length > limit
}

// deployerIsRole reports whether a provider starts from a session of the deployer's role. An instance's
// role is exempt from the limit on chaining, and only the account can tell that a role is none.
func deployerIsRole(index *analysis.Index, config *deploy.Resource) partial.Truth {
	if index.Deployer.Principal == nil || setsAny(config, "assume_role_with_web_identity", "access_key", "profile") {
		return partial.No
	}
	if config == index.Deployment.RunAs && deployer.RunsAsDeployer(index) != "" {
		return partial.No // Who assumes that role is not known.
	}
	kind, name := account.ParsePrincipal(index.Deployer.Principal.ARN)
	if kind != account.Role {
		return partial.No
	}
	if index.Account == nil || index.Account.Entity(kind, name) == nil {
		return partial.Unknown
	}
	return partial.Of(len(index.Account.Entity(kind, name).Profiles) == 0)
}

func setsAny(resource *deploy.Resource, arguments ...string) bool {
	return slices.ContainsFunc(arguments, func(argument string) bool { return len(resource.Select(argument)) > 0 })
}

// maxSession is AWS's own limit where the role's is not known.
func maxSession(index *analysis.Index, assumed assumption) (time.Duration, []model.Related) {
	role := index.RoleNamed(assumed.role, assumed.by)
	if role == nil || role.Trust == nil || !arn.HasPrefix(assumed.role) {
		return longestSession, nil
	}
	limit := analysis.DefaultSession
	if role.Existing != nil {
		limit = time.Duration(role.Existing.MaxSessionSeconds) * time.Second
	} else if values := role.Trust.By.Select("max_session_duration"); len(values) > 0 {
		limit = inSeconds(values[0].Text)
	}
	if limit == 0 {
		return longestSession, nil
	}
	return limit, []model.Related{role.Trust.By.Block.Related("is the role")}
}

package engine

import (
	"slices"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// listEmptyRoot lists a root that is empty, or whose resources all went unread. One that has only data sources,
// locals and the like was read in full.
func listEmptyRoot(result *model.Result, checked checkedInput) {
	if result.Deployments == 0 || result.Resources > 0 {
		return
	}
	switch {
	case len(result.Unchecked) > 0:
		listNothingRead(result, checked.path, "no resource of it could be read: see what else is unchecked in it")
	case checked.root != nil && len(checked.root.Scopes) == 0:
		listNothingRead(result, checked.path, "it declares nothing: if that is as it should be, leave it out with --exclude")
	}
}

// listEmptyRun lists the path that was searched if a run has read no resource, and no root or error says so.
func listEmptyRun(report *model.Report, path string) {
	isListed := slices.ContainsFunc(report.Unchecked, func(u model.Unchecked) bool { return u.Kind == model.NothingRead })
	if report.ReadNothing() && !isListed && len(report.Errors) == 0 {
		listNothingRead(&report.Result, repository.Relative(path), "no resource was read here: see that the path and the exclusions are right")
	}
}

func listNothingRead(result *model.Result, path, reason string) {
	result.Unchecked = append(result.Unchecked, model.Unchecked{Kind: model.NothingRead, At: source.StartOf(path), Reason: reason})
}

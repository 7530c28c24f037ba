package report

import (
	"slices"
	"testing"

	"github.com/rolecall/rolecall/internal/model"
)

func TestEveryKindIsCountedAndCanFailARun(t *testing.T) {
	var worded []model.UncheckedKind
	for _, wording := range uncheckedWordings {
		worded = append(worded, wording.kind)
	}
	kinds := model.UncheckedKinds()
	slices.Sort(worded)
	slices.Sort(kinds)
	if !slices.Equal(worded, kinds) {
		t.Errorf("the closing lines count %v, and the kinds are %v", worded, kinds)
	}
}

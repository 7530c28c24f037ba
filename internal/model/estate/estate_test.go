package estate

import (
	"maps"
	"slices"
	"testing"

	"github.com/rolecall/rolecall/internal/model/partial"
)

func TestHolesKeepTheirIdentityAcrossRoots(t *testing.T) {
	var holesOfA, holesOfB, holesOfC partial.Holes
	a := newTranslator(Root{Path: "a"}, &holesOfA)
	b := newTranslator(Root{Path: "b"}, &holesOfB)
	c := newTranslator(Root{Path: "c"}, &holesOfC)
	one := a.Export("role/" + holesOfA.New(partial.Generated, "aws_iam_role.x.name"))
	other := a.Export("role/" + holesOfA.New(partial.Generated, ""))

	direct := c.Import(one)
	if throughB := c.Import(b.Export(b.Import(one))); partial.Equal(direct, throughB) != partial.Yes {
		t.Errorf("one hole came as %q and, through another root, as %q", direct, throughB)
	}
	if partial.Equal(direct, c.Import(other)) != partial.No {
		t.Error("two made-up names may be equal after crossing")
	}
	if got := holesOfC.Display(direct); got != "role/${aws_iam_role.x.name}" {
		t.Errorf("it is displayed as %q", got)
	}
	if got := c.Import(a.Export(partial.Anonymous + "x" + partial.Anonymous)); got != partial.Anonymous+"x"+partial.Anonymous {
		t.Errorf("anonymous holes came as %q", got)
	}
}

func TestStagesInPaths(t *testing.T) {
	for _, test := range []struct {
		a, b Root
		want bool
	}{
		{Root{Path: "live/prod/iam"}, Root{Path: "app-production"}, true},
		{Root{Path: "global/iam"}, Root{Path: "prod/app"}, true},
		{Root{Path: "iam", Environment: "prd"}, Root{Path: "prod/app"}, true},
		{Root{Path: "product/iam"}, Root{Path: "dev/app"}, true},
		{Root{Path: "dev/iam"}, Root{Path: "prod/app"}, false},
		{Root{Path: "pre-prod/iam"}, Root{Path: "prod/app"}, false},
		{Root{Path: "envs/blue/iam"}, Root{Path: "envs/green/app"}, false},
		{Root{Path: "iam", Environment: "prod-eu"}, Root{Path: "app", Environment: "prod-us"}, false},
		{Root{Path: "111122223333/iam"}, Root{Path: "444455556666/app"}, false},
		{Root{Path: "stacks/iam-dev.yaml"}, Root{Path: "stacks/app.prod.yaml"}, false},
		{Root{Path: "examples/one"}, Root{Path: "app"}, false},
	} {
		if got := scopeOf(test.a).sharesStage(scopeOf(test.b)); got != test.want {
			t.Errorf("%v and %v share a stage: %v", test.a, test.b, got)
		}
	}
}

func TestFindCycles(t *testing.T) {
	edges := map[Root][]Root{}
	for _, edge := range []string{"ab", "bc", "ca", "cd", "de", "ed", "fa", "eg"} {
		from := Root{Path: edge[:1]}
		edges[from] = append(edges[from], Root{Path: edge[1:]})
	}
	members := map[int]string{}
	cycles := findCycles(edges)
	for _, name := range "abcdefg" {
		members[cycles[Root{Path: string(name)}]] += string(name)
	}
	if got := slices.Sorted(maps.Values(members)); members[0] != "fg" || !slices.Equal(got, []string{"abc", "de", "fg"}) {
		t.Errorf("the cycles are %v", members)
	}
}

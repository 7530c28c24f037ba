package terragrunt

import (
	"path/filepath"
	"testing"
)

func TestCache(t *testing.T) {
	const (
		unit  = `terraform { source = "git::https://example.com/acme/infra.git//fn?ref=v2" }`
		cache = "/live/app/.terragrunt-cache/"
	)
	sourceName := hash("git::https://example.com/acme/infra.git")
	// An entry has the version and the unit's file that Terragrunt left there, or "" for none.
	type entry struct{ dir, query, unit string }
	for name, test := range map[string]struct {
		entries []entry
		want    string
	}{
		"from any machine":     {[]entry{{"a/b", "ref=v2", unit}}, "a/b"},
		"with no record":       {[]entry{{"a/b", "", ""}}, "a/b"},
		"of another ref":       {[]entry{{"a/b", "ref=v1", unit}}, ""},
		"of another source":    {[]entry{{"a/b", "ref=v2", `terraform { source = "git::https://example.com/old.git//fn?ref=v2" }`}}, ""},
		"one of them stale":    {[]entry{{"a/b", "ref=v1", unit}, {"c/d", "ref=v2", unit}}, "c/d"},
		"named for the source": {[]entry{{"a/b", "ref=v2", unit}, {"c/" + sourceName, "ref=v2", unit}}, "c/" + sourceName},
		"named for the unit":   {[]entry{{"-/b", "ref=v2", unit}, {hash("/live/app") + "/b", "ref=v2", unit}}, hash("/live/app") + "/b"},
		"not to be told apart": {[]entry{{"a/b", "", ""}, {"a/c", "", ""}}, ""},
	} {
		files := map[string]string{"/live/app/terragrunt.hcl": unit}
		for _, entry := range test.entries {
			files[cache+entry.dir+"/fn/main.tf"] = ""
			if entry.query != "" {
				files[cache+entry.dir+"/"+versionFileName] = hash(entry.query)
				files[cache+entry.dir+"/fn/terragrunt.hcl"] = entry.unit
			}
		}
		want := ""
		if test.want != "" {
			want = filepath.Join(cache, test.want, "fn")
		}
		if u, err := newTestEstate(files).Unit("/live/app"); err != nil || u.Module != want {
			t.Errorf("%s: got %+v, %v; want %q", name, u, err, want)
		}
	}
}

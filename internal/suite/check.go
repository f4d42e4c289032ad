package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer/model"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// checkFiles returns a config.Check of the files that a reviewer of the suite in
// dir reads. That they exist is for package config to say.
func checkFiles(dir string) config.Check {
	return func(r *config.Reviewer, report func(key string, err error)) {
		if _, err := snapshot.Watched(dir, r); err != nil {
			report("watch", err)
		}
		for key, path := range map[string]string{"prompt": r.Prompt, "user_prompt": r.UserPrompt} {
			if info, err := os.Stat(config.Path(dir, path)); err != nil || info.IsDir() {
				continue
			}
			text, err := textfile.Read(config.Path(dir, path), yamlfile.MaxSize)
			if err == nil && key == "user_prompt" {
				err = model.CheckUserPrompt(path, text)
			}
			if err != nil {
				report(key, err)
			}
		}
	}
}

// checkGate refuses a floor, or a choice of scopes, that could never fail a run.
func (s *Suite) checkGate() (problems yamlfile.Problems) {
	settings := s.Config.Gate
	if len(settings.MinRecall)+len(settings.Scopes) == 0 {
		return nil
	}
	var known []string
	exists := map[string]bool{"fixture": true, "suite": true}
	for _, f := range s.Fixtures {
		exists["tag"] = exists["tag"] || len(f.AllTags()) > 0
		for i, entry := range f.MustFlag {
			known = append(append(known, f.TagsOf(&f.MustFlag[i])...), entry.Category)
			exists["category"] = exists["category"] || entry.Category != ""
		}
	}
	slices.Sort(known)
	known = slices.DeleteFunc(slices.Compact(known), func(name string) bool { return name == "" })

	doc := yamlfile.Read(filepath.Join(s.Dir, config.FileName), &config.Config{})
	inUse := func(scope string) bool { return exists[scope] }
	if len(settings.Scopes) > 0 && !slices.ContainsFunc(settings.Scopes, inUse) {
		scopes := strings.Join(settings.Scopes, " or ")
		problems = append(problems, doc.At(yamlfile.Path{"gate", "scopes"},
			"no fixture has a %s, so nothing would be gated; add suite to the scopes", scopes))
	}
	for name := range settings.MinRecall {
		if !slices.ContainsFunc(s.Fixtures, func(f *fixture.Fixture) bool { return verdict.Members(f, name) > 0 }) {
			problems = append(problems, doc.At(yamlfile.Path{"gate", "min_recall", name},
				"no must_flag entry has the category or tag %q; %s", name, suggest.Remedy(name, known)))
		}
	}
	return problems
}

// CheckDiffs refuses fixtures that only a recorded reviewer can do without a patch.
func CheckDiffs(r *config.Reviewer, fixtures []*fixture.Fixture) error {
	var problems yamlfile.Problems
	for _, f := range fixtures {
		if f.Diff == "" && r.Kind() != config.KindRecorded {
			problems = append(problems, yamlfile.Problem{File: filepath.Join(f.Dir, fixture.PatchFile),
				Message: "not found; only a recorded reviewer can do without it"})
		}
	}
	return problems.Err()
}

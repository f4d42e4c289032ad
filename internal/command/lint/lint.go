// Package lint checks a suite with no call. Errors are what would stop a run.
// Warnings are labels that load, but measure less than their author thinks.
package lint

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A Result is in file order. Its JSON names are public.
type Result struct {
	Version int `json:"version"`
	// Fixtures counts those that are sound.
	Fixtures int `json:"fixtures"`
	// Drafts counts those of them that are in no total yet.
	Drafts int `json:"drafts"`
	// DraftsNote says how to settle the drafts. It is "" if there are none.
	DraftsNote string            `json:"-"`
	Errors     yamlfile.Problems `json:"errors"`
	Warnings   yamlfile.Problems `json:"warnings"`
}

// Check lints the suite in dir, which need not have a configuration file.
func Check(ctx context.Context, dir string, env environ.Env) (*Result, error) {
	r := &Result{Version: 1}
	var mu sync.Mutex
	var sound []*fixture.Fixture
	s, err := suite.Open(dir, env, suite.Options{NoConfig: true, Inspect: func(f *fixture.Fixture, doc *yamlfile.Doc) {
		warnings := inspect(f, doc)
		mu.Lock()
		defer mu.Unlock()
		sound = append(sound, f)
		if f.Draft {
			r.Drafts++
		}
		r.Warnings = append(r.Warnings, warnings...)
	}})
	slices.SortFunc(sound, func(a, b *fixture.Fixture) int { return strings.Compare(a.Name, b.Name) })
	r.Fixtures, r.DraftsNote = len(sound), suite.DraftsNote(dir, sound)
	r.Warnings = append(r.Warnings, ignored(ctx, dir, sound, env)...)
	for _, twin := range draft.ReadOrigins(dir).UncleanTwins() {
		r.Warnings = append(r.Warnings, yamlfile.Problem{File: twin.Folder, Message: twin.Note()})
	}
	if problems, ok := errors.AsType[yamlfile.Problems](err); ok {
		r.Errors = problems
	} else if err != nil {
		return nil, err
	} else {
		r.Warnings = append(r.Warnings, across(s.Fixtures)...)
		r.Warnings = append(r.Warnings, voided(s)...)
		if err := r.checkBaselines(s); err != nil {
			return nil, err
		}
	}
	r.Errors, r.Warnings = r.Errors.Sorted(), r.Warnings.Sorted()
	return r, nil
}

func (r *Result) checkBaselines(s *suite.Suite) error {
	session, err := run.Begin(s, run.Spending{Offline: true})
	if err != nil {
		return err
	}
	defer session.Close()
	for name := range s.Config.Reviewers {
		base, err := session.LoadBaseline(name, nil, s.Fixtures)
		if err != nil {
			return err
		}
		if base == nil {
			continue
		}
		r.Errors = append(r.Errors, base.Damaged...)
		for _, edited := range base.Edited {
			r.Warnings = append(r.Warnings, yamlfile.Problem{
				File: filepath.Join(s.Dir, fixture.Folder, edited),
				Message: "the change was edited after its baseline was recorded; run " + s.RecordCommand(name,
					[]string{edited}),
			})
		}
	}
	return nil
}

// ignored warns of fixtures that git would commit only a part of.
func ignored(ctx context.Context, dir string, fixtures []*fixture.Fixture, env environ.Env) yamlfile.Problems {
	var folders []string
	for _, f := range fixtures {
		folders = append(folders, f.Dir)
	}
	var warnings yamlfile.Problems
	for folder, files := range draft.Ignored(ctx, dir, folders, env) {
		warnings = append(warnings, yamlfile.Problem{File: folder, Message: draft.IgnoredNote(folder, files)})
	}
	return warnings
}

// across warns of what shows only among fixtures.
func across(fixtures []*fixture.Fixture) (warnings yamlfile.Problems) {
	first, names := map[string]string{}, map[string]bool{}
	for _, f := range fixtures {
		names[f.Name] = true
	}
	for _, f := range fixtures {
		if other, ok := first[f.Hash]; ok && f.Diff != "" {
			warnings = append(warnings, yamlfile.Problem{File: filepath.Join(f.Dir, fixture.PatchFile),
				Message: fmt.Sprintf("this is the same change as %s, so it is paid for twice; put both sets of "+
					"labels in one fixture", other)})
		} else {
			first[f.Hash] = f.Name
		}
		if f.TwinOf != "" && !names[f.TwinOf] {
			warnings = append(warnings, yamlfile.Problem{File: filepath.Join(f.Dir, fixture.LabelsFile),
				Message: fmt.Sprintf("twin_of names %q, which is not in the suite; correct or remove it", f.TwinOf)})
		}
	}
	return warnings
}

// voided warns of entries that match.ignore leaves nothing of.
func voided(s *suite.Suite) (warnings yamlfile.Problems) {
	counts := func(field string, given bool) bool { return given && !slices.Contains(s.Config.Match.Ignore, field) }
	for _, f := range s.Fixtures {
		for _, list := range f.Lists() {
			for i, e := range list.Entries {
				placed := slices.ContainsFunc(e.Places(), func(p fixture.Place) bool {
					return counts("file", p.File != "") || counts("lines", p.Lines.Start > 0)
				})
				if !e.HasText() && !placed && !counts("category", e.Category != "") &&
					!counts("severity", e.Severity != 0) {
					doc := yamlfile.Read(filepath.Join(f.Dir, fixture.LabelsFile), &fixture.Labels{})
					warnings = append(warnings, doc.At(yamlfile.Path{list.Key, i},
						"match.ignore leaves nothing of this entry, so it is never met; add keywords or a description"))
				}
			}
		}
	}
	return warnings
}

// An inspection collects the warnings about one fixture.
type inspection struct {
	*fixture.Fixture
	doc      *yamlfile.Doc
	files    []diff.File
	warnings yamlfile.Problems
}

func (in *inspection) warn(path yamlfile.Path, format string, args ...any) {
	in.warnings = append(in.warnings, in.doc.At(path, format, args...))
}

func inspect(f *fixture.Fixture, doc *yamlfile.Doc) yamlfile.Problems {
	in := &inspection{Fixture: f, doc: doc, files: diff.Parse(f.Diff)}
	if f.Empty() {
		in.warn(nil, "nothing is expected, so only a baseline can fail this fixture; for a clean change, add "+
			"max_total_comments or must_not_flag")
	}
	placed := 0
	for i := range f.MustFlag {
		e, path := &f.MustFlag[i], yamlfile.Path{"must_flag", i}
		if !e.HasText() && e.Category == "" {
			in.warn(path, "any comment in this place would meet the entry; add a description or keywords")
		}
		if e.Lines.Start > 0 {
			placed++
			in.checkLines(path, e.Place)
		}
		for k, p := range e.AlsoAt {
			if _, known := f.Resolve(p.File); p.File != "" && !known && f.Base == nil && len(f.Files) > 0 {
				in.warn(path.With("also_at", k), "%q is not in the change; check its spelling", p.File)
			}
		}
		for k, example := range e.Examples {
			if slices.Contains(e.Counterexamples, example) {
				in.warn(path.With("examples", k), "this is a counterexample too; keep one")
			}
		}
	}
	if limit := f.MaxTotalComments; limit != nil && (*limit < placed || *limit == 0 && !f.Clean()) {
		in.warn(yamlfile.Path{"max_total_comments"},
			"no review can stay within %d and report every defect; raise it", *limit)
	}
	for i, e := range f.MustNotFlag {
		if _, known := f.Resolve(e.File); e.File != "" && !known && len(f.Files) > 0 {
			in.warn(yamlfile.Path{"must_not_flag", i, "file"},
				"%q is not in the change, so this entry may never apply; check its spelling", e.File)
		}
	}
	in.checkKeywords()
	return in.warnings
}

// checkLines warns of lines that no hunk shows, which are usually counted in the
// old file or in the patch.
func (in *inspection) checkLines(path yamlfile.Path, p fixture.Place) {
	const slack = 3
	file, _ := in.Resolve(p.File)
	var shown []string
	for _, f := range in.files {
		if p.File != "" && f.Path() != file {
			continue
		}
		for _, h := range f.Hunks {
			span := fixture.Lines{Start: max(h.NewStart, 1), End: h.NewStart}
			for _, line := range h.Lines {
				span.End = max(span.End, line.New)
			}
			if p.Lines.Start <= span.End+slack && p.Lines.End >= span.Start-slack {
				return
			}
			shown = append(shown, span.String())
		}
	}
	if len(shown) > 0 {
		in.warn(path.With("lines"), "line %s is outside the change, which shows %s; count lines in the new file",
			p.Lines, plain.List(shown, 6))
	}
}

package inject

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Result is what a run did. It is the JSON of inject.
type Result struct {
	Added []Added `json:"added"`
	// Scanned is the number of commits that were searched.
	Scanned int `json:"scanned"`
	// Verify is nil without Options.Verify.
	Verify *Tally `json:"-"`

	suite   string
	wanted  int
	kinds   []string
	shallow bool
	// readable says that a commit changed code in a language that inject reads, and
	// others counts the changed files of other languages.
	readable bool
	others   map[lang.Language]int
	// known says that the suite already has a defect that the search found.
	known bool
	// stopped says that an error or an interrupt ended the run.
	stopped bool
}

// Added tells of a fixture that was written.
type Added struct {
	Fixture string `json:"fixture"`
	Twin    string `json:"twin"`
	Kind    string `json:"kind"`
	// Commit is the full hash of the real commit.
	Commit   string `json:"commit"`
	Verified bool   `json:"verified"`
	// Checks are what a person should look at, such as a secret in the commit.
	Checks []string `json:"checks"`

	place fixture.Place
}

// count takes note of what a search found.
func (r *Result) count(found survey, used *usage) {
	if r.others == nil {
		r.others = map[lang.Language]int{}
	}
	r.Scanned += len(found.commits)
	for _, c := range found.commits {
		r.readable = r.readable || len(c.targets()) > 0
		for _, language := range c.others {
			r.others[language]++
		}
	}
	r.known = r.known || slices.ContainsFunc(found.candidates, func(k *candidate) bool {
		return used.commits[k.commit.Hash] || used.ids[k.id]
	})
}

const (
	languages = "Go, Python, JavaScript, TypeScript and Java"
	unshallow = "git fetch --unshallow brings the rest of the history"
)

// noPlace says why the repository in dir gave no candidate that fits.
func (r *Result) noPlace(dir string) error {
	const instead = "reviewtest mine and reviewtest add work with any code"
	commits := plain.Count(r.Scanned, "commit")
	switch {
	case !r.readable && len(r.others) > 0:
		commonest := slices.MaxFunc(slices.Sorted(maps.Keys(r.others)), func(a, b lang.Language) int {
			return r.others[a] - r.others[b]
		})
		return fmt.Errorf("%s is written in %s, a language that inject does not support: it reads %s; %s",
			dir, commonest, languages, instead)
	case r.shallow:
		return fmt.Errorf("%s is a shallow clone, and has no suitable commit among the %d whose change it holds; %s",
			dir, r.Scanned, unshallow)
	case !r.readable:
		return fmt.Errorf("%s has no suitable commit: in %s, no code was added outside tests, examples, tools "+
			"and generated files in a language that inject supports (%s); %s", dir, commits, languages, instead)
	case len(r.kinds) > 0:
		return fmt.Errorf("%s has no suitable commit: in %s, no added line has a sure place for %s; try without --kind",
			dir, commits, strings.Join(r.kinds, " or "))
	}
	return fmt.Errorf("%s has no suitable commit: in %s, no added line has a sure place for a defect; %s", dir, commits,
		instead)
}

// Show lists the new fixtures, and says why there are fewer than were asked for.
func (r *Result) Show(c *console.Console) {
	var rows []console.Row
	kinds := map[string]bool{}
	for _, a := range r.Added {
		rows = append(rows, console.Row{Cells: []string{a.Fixture, a.place.String()}})
		kinds[a.Kind] = true
	}
	if len(rows) > 0 {
		c.Table(2, rows)
		c.Gap()
	}
	for _, a := range r.Added {
		for _, check := range a.Checks {
			c.Item(console.Yellow, "check ", a.Fixture+": "+check)
		}
	}
	if r.Verify != nil {
		r.Verify.show(c)
	}
	if len(r.Added) > 0 {
		c.Say("Added %s of %s, each with its real commit as the twin. Try them with %s",
			plain.Count(len(r.Added), "fixture"), plain.Count(len(kinds), "kind"),
			plain.Command(r.suite, "run", folder))
	} else {
		c.Say("Nothing was added.")
	}
	if len(r.Added) >= r.wanted || r.stopped || r.Verify != nil && r.Verify.gaveUp {
		return
	}
	place := "place"
	if len(r.kinds) > 0 {
		place += " for " + strings.Join(r.kinds, " or ")
	}
	if r.Verify != nil {
		place += " that --verify confirms"
	}
	c.Say("You asked for %d, but the history (%s) has no further %s. A commit takes one defect, and is used once.",
		r.wanted, plain.Count(r.Scanned, "commit"), place)
	if r.shallow {
		c.Say("This is a shallow clone; %s.", unshallow)
	}
}

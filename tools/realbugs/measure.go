package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A share counts how often something holds.
type share struct{ hits, of int }

func (s *share) add(holds bool) {
	s.of++
	if holds {
		s.hits++
	}
}

func (s share) String() string {
	return fmt.Sprintf("%.0f%% (%d/%d)", 100*float64(s.hits)/float64(max(1, s.of)), s.hits, s.of)
}

// A kind is one of the reviews that a bug has.
type kind int

const (
	asJSON kind = iota
	asMarkdown
	// othersOnly is the JSON review without its hits.
	othersOnly
	numKinds
)

// review returns the answer of that kind, and whether it catches the bug. The answer is
// "" if there is none.
func (b *bug) review(k kind) (answer string, catches bool) {
	switch {
	case k == asMarkdown:
		return b.Markdown.Text, len(b.Markdown.Hits) > 0
	case k == asJSON && len(b.JSON.Hits) > 0:
		return format.Write(b.JSON.Findings), true
	case k == othersOnly && len(b.others()) > 0:
		return format.Write(b.others()), false
	}
	return "", false
}

// figures are those of one way to label or score the usable bugs.
type figures struct {
	// credited is over the reviews of each kind that catch the bug, and wronglyCredited
	// over those that do not.
	credited, wronglyCredited [numKinds]share
	// remarks is over the single findings of othersOnly.
	remarks              share
	uncertain, sureWrong share
}

func (f *figures) add(k kind, catches bool, o *score.Outcome) {
	catch := o.MustFlag[0]
	if catches {
		f.credited[k].add(catch.Caught)
	} else {
		f.wronglyCredited[k].add(catch.Caught)
	}
	f.uncertain.add(catch.Uncertain)
	f.sureWrong.add(catch.Caught != catches && !catch.Uncertain)
	if k == othersOnly {
		for _, finding := range o.Findings {
			f.remarks.add(finding.Role != match.Unlabelled)
		}
	}
}

const heading = "\tJSON credited\tMarkdown credited\tother remarks, by review\tby remark\tMarkdown misses credited" +
	"\tuncertain\twrong and sure"

func (f *figures) String() string {
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%s\t%s", f.credited[asJSON], f.credited[asMarkdown],
		f.wronglyCredited[othersOnly], f.remarks, f.wronglyCredited[asMarkdown], f.uncertain, f.sureWrong)
}

// scoreOne scores an answer as a run does. The judge may be nil.
func scoreOne(ctx context.Context, b *bug, f *fixture.Fixture, answer string, j score.Judge) (score.Outcome, error) {
	reading, err := score.Rules{}.Read(&reviewer.Answer{Text: answer})
	if err != nil {
		reading = score.Reading{Invalid: err.Error()}
	}
	scorer := score.Scorer{Matcher: b.matcher, Judge: j}
	return scorer.Score(ctx, f, reading)
}

// measure prints the figures without a judge.
func measure(ctx context.Context, out io.Writer, bugs []*bug) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	for _, labels := range []struct {
		name string
		of   func(*bug) *fixture.Fixture
	}{
		{"as add wrote them", func(b *bug) *fixture.Fixture { return b.fixture }},
		{"  without the fix", func(b *bug) *fixture.Fixture { return withoutFix(b.fixture) }},
		{"well described", described},
		{"  without the fix", func(b *bug) *fixture.Fixture { return withoutFix(described(b)) }},
		{"described by a CVE", func(b *bug) *fixture.Fixture {
			return withDescription(b, "Security patch for CVE-2024-1")
		}},
		{"not described", func(b *bug) *fixture.Fixture { return withDescription(b, "") }},
	} {
		var sum figures
		for _, b := range bugs {
			for k := range numKinds {
				answer, catches := b.review(k)
				if !b.Usable || answer == "" {
					continue
				}
				o, err := scoreOne(ctx, b, labels.of(b), answer, nil)
				if err != nil {
					return err
				}
				sum.add(k, catches, &o)
			}
		}
		fmt.Fprintf(table, "%s\t%s\n", labels.name, &sum)
	}
	return table.Flush()
}

// measureJudge prints the figures with the suite's judge, if it has one.
func measureJudge(ctx context.Context, out io.Writer, bugs []*bug, suite string) error {
	cfg, err := config.Load(suite)
	if errors.Is(err, fs.ErrNotExist) || err == nil && cfg.Judge == nil {
		return nil
	}
	if err != nil {
		return err
	}
	var sum figures
	var counted, exact share
	var failures []error
	for k, name := range []string{"JSON", "Markdown", "JSON without the hits"} {
		// Each kind has a cache of its own, so that it pays for its own rulings.
		dir, err := os.MkdirTemp(suite, ".judge")
		if err != nil {
			return err
		}
		j := judge.Open(cfg.Judge, store.Dir(filepath.Clean(dir)))
		err = j.Connect(environ.Env(os.Environ()), 1, call.NewBudget(call.Limits{}))
		reviews := 0
		for i := 0; err == nil && i < len(bugs); i++ {
			b := bugs[i]
			answer, catches := b.review(kind(k))
			if answer == "" || !b.Usable && kind(k) != asMarkdown {
				continue
			}
			f := b.fixture
			if !b.Usable {
				f = &fixture.Fixture{Files: f.Files} // Only its reading is measured.
			}
			o, failure := scoreOne(ctx, b, f, answer, j)
			if failure != nil {
				failures = append(failures, failure)
				continue
			}
			reviews++
			if b.Usable {
				sum.add(kind(k), catches, &o)
			}
			if off := len(o.Findings) - len(b.Markdown.Findings); kind(k) == asMarkdown {
				counted.add(-1 <= off && off <= 1)
				exact.add(off == 0)
			}
		}
		calls, usage := j.Spent()
		if err := errors.Join(err, j.Close(), os.RemoveAll(dir)); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s: %d reviews took %d calls, with %d tokens in and %d out.\n",
			name, reviews, calls, usage.Input, usage.Output)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\nwith the judge\t%s\n", heading, &sum)
	fmt.Fprintf(out, "Markdown findings within one of the count: %s, exactly: %s\n", counted, exact)
	if len(failures) > 0 {
		fmt.Fprintf(out, "%d reviews are left out for want of a ruling: %v\n", len(failures), failures[0])
	}
	return table.Flush()
}

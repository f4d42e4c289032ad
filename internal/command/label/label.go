// Package label turns what a stored run left open into labels, with no call.
//
// A fixture's answers are held in a sheet (sheet.go), whose open findings are
// grouped into items (item.go, group.go). A decision on an item is tried in memory
// until it takes effect (proposal.go) and does no harm (protect.go), and only then
// saved (save.go). Decisions come from flags (this file) or from keys (walk.go).
package label

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Choice is what a finding is filed as. The values are public.
type Choice string

// The choices.
const (
	This    Choice = "this"    // an example of an entry
	Not     Choice = "not"     // a counterexample of an entry
	New     Choice = "new"     // a new must_flag entry
	Allowed Choice = "allowed" // may_flag
	Noise   Choice = "noise"   // must_not_flag
)

// Choices lists the values of Choice.
func Choices() []string {
	return []string{string(This), string(Not), string(New), string(Allowed), string(Noise)}
}

// A Session labels one stored run.
type Session struct {
	suite  *suite.Suite
	log    *runlog.Log
	before *Score
	sheets []*sheet
	// filed holds the decisions that stand, oldest first.
	filed []*Filing
}

// Open scores a stored run under today's labels.
func Open(ctx context.Context, s *suite.Suite, log *runlog.Log) (*Session, error) {
	r, err := run.Replay(ctx, s, log)
	if err != nil {
		return nil, err
	}
	ss := &Session{suite: s, log: log, before: scoreOf(r), sheets: make([]*sheet, len(r.Fixtures))}
	matcher := match.New(s.Config.Match)
	return ss, parallel.Each(len(r.Fixtures), runtime.GOMAXPROCS(0), func(i int) error {
		detail, err := r.Detail(i)
		if err != nil {
			return err
		}
		ss.sheets[i] = newSheet(r.Fixtures[i].Source, detail, matcher, s.Config.Match.LineTolerance)
		return ctx.Err()
	})
}

// queue returns the open items, the most useful first.
func (ss *Session) queue() []*Item {
	items := []*Item{}
	for _, sh := range ss.sheets {
		items = append(items, sh.items...)
	}
	slices.SortStableFunc(items, byUse)
	return items
}

// find returns the item with a finding that has the ID. One that is settled can
// still be filed, so that a script may go on after an earlier line settled it.
func (ss *Session) find(id string) (*Item, error) {
	for _, sh := range ss.sheets {
		if item := sh.find(id); item != nil {
			return item, nil
		}
	}
	return nil, fmt.Errorf("no finding of this run has the id %q; list them with: %s", id, ss.command(nil))
}

// command returns a command line for this run, with flags and then the IDs of items.
func (ss *Session) command(flags []string, ids ...string) string {
	if last, err := ss.suite.FindLog("", ""); err != nil || last.Path != ss.log.Path {
		ids = append([]string{ss.log.Path}, ids...)
	}
	return plain.Command(ss.suite.Dir, "label", append(flags, plain.Operands(ids...)...)...)
}

// File files the items with the given IDs. Entry is an entry's ID, or "". Nothing
// is written unless all the IDs are sound; after that, a refusal stops only its own
// item.
func (ss *Session) File(ctx context.Context, ids []string, as Choice, entry string) error {
	var decisions []decision
	for _, id := range ids {
		item, err := ss.find(id)
		if err != nil {
			return err
		}
		target, err := item.target(as, entry)
		if err != nil {
			return fmt.Errorf("%s: %s", id, plain.Line(err.Error()))
		}
		if !slices.ContainsFunc(decisions, func(d decision) bool { return d.item == item }) {
			decisions = append(decisions, decision{item, as, target})
		}
	}
	var refusals []error
	for _, d := range decisions {
		if ctx.Err() != nil {
			return errors.Join(append(refusals, fmt.Errorf("interrupted before %s was filed", d.item.ID))...)
		}
		if _, err := ss.decide(d); err != nil {
			refusals = append(refusals, fmt.Errorf("%s was not filed: %s", d.item.ID, plain.Text(err.Error())))
		}
	}
	return errors.Join(refusals...)
}

// A Result is what a session did, and what is left. Its JSON names are public.
type Result struct {
	Version int       `json:"version"`
	Log     string    `json:"log"`
	Items   []*Item   `json:"items"`
	Filed   []*Filing `json:"filed"`
	// Before and After are the run's scores around the decisions.
	Before *Score `json:"before"`
	After  *Score `json:"after"`

	// command goes on labelling this run, and filing files an item of it.
	command, filing string
}

// A Score sums up the run under one set of labels.
type Score struct {
	Verdict  report.Verdict `json:"verdict" enum:"pass,fail,inconclusive,measured"`
	Recall   report.Rate    `json:"recall"`
	Findings score.Roles    `json:"findings"`

	headlines []string
}

func scoreOf(r *report.Report) *Score {
	return &Score{r.Verdict, r.Suite().Recall, r.Suite().Findings, r.Headlines}
}

// Result scores the run again, from the files as they now are.
func (ss *Session) Result(ctx context.Context) (*Result, error) {
	r := &Result{
		Version: report.Version, Log: ss.log.Path, Items: ss.queue(), Filed: append([]*Filing{}, ss.filed...),
		Before: ss.before, After: ss.before,
		command: ss.command(nil), filing: ss.command([]string{"--as", "CHOICE"}, "ID"),
	}
	if len(ss.filed) == 0 {
		return r, nil
	}
	s, err := suite.Open(ss.suite.Dir, ss.suite.Env, suite.Options{NoConfig: true})
	if err != nil {
		return nil, fmt.Errorf("the decisions are saved, but the run cannot be scored again:\n%w", err)
	}
	// An interrupt ends the questions, and is still owed their outcome.
	after, err := run.Replay(context.WithoutCancel(ctx), s, ss.log)
	if err != nil {
		return nil, err
	}
	r.After = scoreOf(after)
	return r, nil
}

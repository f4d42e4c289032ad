package verdict

import (
	"fmt"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

const (
	// maxErrors is the share of errored trials past which a run says too little: the
	// answers that did come may be the easy ones.
	maxErrors = 0.25
	// erringLead is by how many a fixture's errors have to outnumber its answers for no
	// more trials to be needed. At an error rate of one in four, one fixture in 700 gets there.
	erringLead = 6
	// recoveryCalls is how many new answers, over all fixtures with earlier errors, show
	// that those have stopped.
	recoveryCalls = 4
)

func tooMany(errors, answers int) bool { return float64(errors) > maxErrors*float64(errors+answers) }

// An errorCount weighs the errors of a run. Earlier ones count until new calls show that
// they have stopped. That is decided for all fixtures together, or each further run
// would clear a few lucky ones.
type errorCount struct {
	// quota is how many new answers a fixture with earlier errors needs.
	quota int
	// recurring says that the new calls on those fixtures erred too often as well.
	recurring bool
	// errors and answers are the run's totals, and earlier is the part of errors that is
	// from before this process.
	errors, earlier, answers int
}

func (e *Evidence) countErrors() errorCount {
	var fixtures, errors, fresh int
	for _, c := range e.counted {
		if c.Earlier > 0 {
			fixtures++
			errors += c.Errors
			fresh += c.Fresh
		}
	}
	n := errorCount{quota: (recoveryCalls + fixtures - 1) / max(fixtures, 1), recurring: tooMany(errors, fresh)}
	for _, c := range e.counted {
		n.errors += n.of(c)
		n.earlier += n.of(c) - c.Errors
		n.answers += len(c.After.Trials)
	}
	return n
}

// lacking returns how many more new answers would show that a case's earlier errors have
// stopped. With no replayed answer, they cannot have biased it.
func (n errorCount) lacking(c *Case) int {
	if c.Earlier == 0 || c.Fresh > 0 && c.Fresh == len(c.After.Trials) {
		return 0
	}
	return max(0, n.quota+3*c.Errors-c.Fresh)
}

// of returns the errors that count against a case.
func (n errorCount) of(c *Case) int {
	if n.recurring || n.lacking(c) > 0 {
		return c.Errors + c.Earlier
	}
	return c.Errors
}

// lead returns by how many a case's errors outnumber its answers. It is negative where
// that says nothing: for a single error, or a fixture that is known to err.
func (n errorCount) lead(c *Case) int {
	if c.ErrorProne || n.of(c) < 2 || len(c.After.Trials) == 0 {
		return -1
	}
	return n.of(c) - len(c.After.Trials)
}

// wanted returns how many more answers of a case would help to tell what its errors mean.
func (n errorCount) wanted(c *Case) int {
	if c.Spent || c.Unjudged != "" || n.recurring && c.Earlier > 0 {
		return 0
	}
	lead, overall := n.lead(c), tooMany(n.errors, n.answers)
	switch {
	case n.lacking(c) > 0 && c.Errors <= 1 && (lead >= 0 || overall):
		return n.lacking(c)
	case lead >= 0 && lead < erringLead && !overall && len(c.After.Trials) < gate.DefaultMaxTrials:
		return 1
	}
	return 0
}

// WantForErrors returns how many trials each case should have to settle what its errors
// mean, or nil if more would not help.
func (e *Evidence) WantForErrors() []int {
	n := e.countErrors()
	want, open := make([]int, len(e.counted)), false
	for i, c := range e.counted {
		more := n.wanted(c)
		want[i] = len(c.After.Trials) + more
		open = open || more > 0
	}
	if !open {
		return nil
	}
	return e.withDrafts(want)
}

// errorGaps lists the ways in which errors keep a run from passing.
func (e *Evidence) errorGaps() (gaps []string) {
	n := e.countErrors()
	if n.answers > 0 && tooMany(n.errors, n.answers) {
		gap := fmt.Sprintf("%d of %d trials were errors, which is over %s",
			n.errors, n.errors+n.answers, plain.Percent(maxErrors))
		if n.earlier > 0 {
			const earlier = "; %d are from earlier runs, and count until new calls show that they have stopped"
			gap += fmt.Sprintf(earlier, n.earlier)
		}
		return []string{gap}
	}
	var names []string
	for _, c := range e.counted {
		if n.lead(c) > 0 {
			names = append(names, c.Fixture.Name)
		}
	}
	if len(names) > 0 {
		gaps = append(gaps, "the reviewer gives no answer in most trials of "+plain.List(names, 5)+
			", so those that it gives may be the easy ones")
	}
	return gaps
}

// HasTooManyErrors reports whether errors keep the run from passing.
func (e *Evidence) HasTooManyErrors() bool { return len(e.errorGaps()) > 0 }

// markErring gives the cases that mostly err their status and its cause.
func (e *Evidence) markErring(r *report.Report) {
	n := e.countErrors()
	for i, c := range e.counted {
		if n.lead(c) <= 0 || r.Fixtures[i].Status != report.Passed {
			continue
		}
		summary := fmt.Sprintf("no answer in %d of %d trials", n.of(c), n.of(c)+len(c.After.Trials))
		if c.Before != nil {
			summary += ", though it was answered reliably in the baseline"
		}
		markErrored(&r.Fixtures[i], summary, c.Error)
	}
}

// ErrsOften reports whether a baseline should note a fixture's errors, so that later
// runs do not take them for news.
func ErrsOften(errors, answers int) bool { return tooMany(errors, answers) }

package label

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/report/accept"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/review"
)

const (
	injection = "SQL injection: the user's name is concatenated into the query."
	odd       = "Someone could read every row of the table from here."
	docstring = "Consider adding a docstring to this function."
	leak      = "The cursor is never closed, so connections leak."

	described = "must_flag:\n  - {file: db.py, lines: 10, description: SQL injection through the user's name}\n"
)

func at(line int, message string) review.Finding {
	return review.Finding{File: "db.py", LineStart: line, Message: message}
}

// A world is a suite of one fixture, with a run of one trial for each answer.
type world struct {
	*testing.T
	*Session
	dir string
}

func newWorld(t *testing.T, labels string, answers ...[]review.Finding) *world {
	w := &world{T: t, dir: t.TempDir()}
	patch := "--- /dev/null\n+++ b/db.py\n@@ -0,0 +1,60 @@\n"
	for n := range 60 {
		patch += fmt.Sprintf("+step(%d)\n", n+1)
	}
	w.write("reviewtest.yaml", "reviewer: {recorded: answers}\n")
	w.write("fixtures/f/diff.patch", patch)
	w.write("fixtures/f/expected.yaml", labels)
	for i, findings := range answers {
		data, err := json.Marshal(map[string]any{"findings": append([]review.Finding{}, findings...)})
		w.check(err)
		w.write(fmt.Sprintf("answers/f/%d.json", i), string(data))
	}
	s, err := suite.Open(w.dir, nil, suite.Options{})
	w.check(err)
	_, err = run.Test(w.Context(), s, run.Options{})
	w.check(err)
	return w.reopen()
}

// reopen starts a new session, from the files alone.
func (w *world) reopen() *world {
	s, err := suite.Open(w.dir, nil, suite.Options{})
	w.check(err)
	log, err := s.FindLog("", "")
	w.check(err)
	session, err := Open(w.Context(), s, log)
	w.check(err)
	return &world{w.T, session, w.dir}
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(name, text string) {
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o777))
	w.check(os.WriteFile(path, []byte(text), 0o666))
}

func (w *world) labels() string {
	data, err := os.ReadFile(w.sheets[0].path())
	w.check(err)
	return string(data)
}

func (w *world) file(f review.Finding, as Choice, entry string) error {
	return w.File(w.Context(), []string{accept.ID("f", f)}, as, entry)
}

// roles returns "hit allowed | hit" for two trials.
func (w *world) roles() string {
	var trials []string
	for _, result := range w.sheets[0].results {
		var roles []string
		for _, f := range result.Findings {
			roles = append(roles, string(f.Role))
		}
		trials = append(trials, strings.Join(roles, " "))
	}
	return strings.Join(trials, " | ")
}

func TestTheClosestDefectIsTheOneOnTheFindingsLines(t *testing.T) {
	w := newWorld(t, described+"  - {file: db.py, lines: 12, keywords: leak}\n",
		[]review.Finding{at(12, "The query's cursor stays around.")})
	if c := w.queue()[0].Candidate; c.Entry != "2" {
		t.Errorf("got %+v", c)
	}
}

func TestDecisions(t *testing.T) {
	type trials = [][]review.Finding
	with := func(f review.Finding, category string, severity review.Severity) review.Finding {
		f.Category, f.Severity = category, severity
		return f
	}
	for _, c := range []struct {
		name, labels string
		// The last finding of the last trial is filed.
		trials trials
		as     Choice
		entry  string
		// says is in the file, a note or the error, and lacks in none.
		roles, says, lacks string
	}{
		{"an example", described, trials{{at(10, injection)}, {at(11, odd)}}, This, "", "hit | hit", odd, "also_at"},
		{"another place", described, trials{{at(40, odd)}}, This, "", "hit", "also_at", ""},
		{"a place needs no text", "must_flag: {category: security, lines: 10}",
			trials{{with(at(40, odd), "security", 0)}}, This, "", "hit", "also_at", "examples"},
		{"text becomes a condition", "must_flag: {category: sql-injection}",
			trials{{with(at(10, "Bind it."), "CWE-89", 0)}, {with(at(10, odd), "security", 0)}}, This, "", "hit | hit",
			"now has examples", ""},
		{"severity still fails", "must_flag: {keywords: inject, severity: high}", trials{{with(at(10, odd), "",
			review.Low)}}, This, "", "unlabelled", "severity low; expected at least high", ""},
		{"an example would gain nothing", "must_flag: {category: security, severity: high}",
			trials{{with(at(10, injection), "security", review.High)}, {with(at(10, odd), "security", review.Low)}},
			This, "", "hit | allowed", "in may_flag instead", "now has"},
		{"no lines", described, trials{{at(0, odd)}}, This, "", "hit", odd, "also_at"},
		{"one of several", described + "  - {id: rows, keywords: xyz}\n", trials{{at(10, odd)}}, This, "rows", "hit",
			odd, ""},
		{"a counterexample", described, trials{{at(10, injection), at(10, odd)}}, Not, "", "hit unlabelled",
			"counterexamples", ""},
		{"a new defect", described, trials{{at(10, injection)}, {at(10, injection), at(30, leak)}}, New, "",
			"hit | hit hit", "caught in 1 of 2 trials", ""},
		{"a new defect outside the change", "", trials{{{File: "other.py", Message: leak}}}, New, "", "hit",
			"is not in the change", "file:"},
		{"an id that is taken", "may_flag: {id: '2', keywords: xyz}", trials{{at(1, docstring)}}, Allowed, "",
			"allowed", `id: "3"`, ""},
		{"over the limit", "max_total_comments: 0", trials{{at(1, docstring)}}, Allowed, "", "allowed",
			"max_total_comments is 0", ""},
		{"noise in other words", "", trials{{at(2, "Please add a docstring to the function.")}, {at(1, docstring)}},
			Noise, "", "forbidden | forbidden", "must_not_flag", ""},
		{"noise like a hit", "must_flag: {keywords: name}",
			trials{{at(10, injection)}, {at(10, "SQL injection: the user's id is concatenated into the query.")}},
			Noise, "", "hit | forbidden", "must_not_flag", ""},
		{"a hit's words on the wrong line", described, trials{{at(10, injection), at(50, injection)}}, Noise, "",
			"hit forbidden", "lines: 50", ""},
		{"hostile text", "", trials{{at(1, "x\n- \"a\": [*b] # \x1b[2J\nmust_flag: 1")}}, Noise, "", "forbidden",
			`\x1b`, "\x1b"},

		{"refused: it would cost a hit", described, trials{{at(10, injection), at(50, injection)}}, Not, "",
			"hit duplicate", "would cost must_flag 1 its hit", "counterexamples"},
		{"refused: a sure hit", described, trials{{at(10, injection)}}, Allowed, "", "hit", "comes first", "may_flag"},
		{"refused: which", described + "  - keywords: xyz\n", trials{{at(50, odd)}}, This, "", "unlabelled",
			"choose with --entry, from 1, 2", ""},
		{"refused: no defect", "", trials{{at(50, odd)}}, This, "", "unlabelled", "no must_flag entry", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c.labels, c.trials...)
			last := c.trials[len(c.trials)-1]
			err := w.file(last[len(last)-1], c.as, c.entry)
			if (err != nil) != strings.HasPrefix(c.name, "refused") {
				t.Fatalf("error: %v", err)
			}
			said := fmt.Sprintln(w.labels(), err)
			for _, f := range w.filed {
				said += strings.Join(f.Notes, "\n")
			}
			if !strings.Contains(said, c.says) || c.lacks != "" && strings.Contains(said, c.lacks) {
				t.Errorf("want %q and no %q in:\n%s", c.says, c.lacks, said)
			}
			if w = w.reopen(); w.roles() != c.roles || err == nil && !w.Done() {
				t.Errorf("roles %q, want %q; %d still to ask\n%s", w.roles(), c.roles, len(w.queue()), said)
			}
		})
	}
}

// vague returns a message of which the matcher is unsure, whatever its weights.
func vague(t *testing.T, description string) string {
	messages := []string{
		"Sessions are not removed from the cache.", "The session cache has no size limit.",
		"Expired sessions look odd.",
		"The cache grows for ever.", "Memory grows with each session.", "The cache should be documented.",
	}
	verdicts := meaning.Prepare([]meaning.Expectation{{Description: description}}).Compare(messages)[0]
	i := slices.IndexFunc(verdicts, func(v meaning.Sense) bool { return v.Uncertain })
	if i < 0 {
		t.Fatal("the matcher is sure of all the messages; add a vaguer one")
	}
	return messages[i]
}

func TestUncertainMatches(t *testing.T) {
	const description = "Expired sessions are never evicted from the cache so memory grows without bound"
	finding := at(10, vague(t, description))
	for _, c := range []struct {
		list       string
		as         Choice
		role, into string
	}{
		{mustFlag, This, "hit", "must_flag 2"},
		{mustFlag, Not, "unlabelled", "must_flag 2"},
		{mustFlag, New, "hit", "must_flag 3"},
		{mustFlag, Allowed, "allowed", "may_flag 1"},
		{mustFlag, Noise, "forbidden", "must_not_flag 1"},
		{mustNotFlag, Noise, "forbidden", "must_not_flag 2"},
		{mustNotFlag, Not, "unlabelled", "must_not_flag 2"},
		{mustNotFlag, Allowed, "allowed", "may_flag 1"},
	} {
		w := newWorld(t, c.list+": [{keywords: xyz}, {description: "+description+"}]",
			[]review.Finding{at(50, docstring), finding})
		if item := w.queue()[0]; item.Kind != uncertain || item.Candidate.Entry != "2" ||
			item.Candidate.Confidence == nil {
			t.Fatalf("the first item is %+v", item)
		}
		w.check(w.file(finding, c.as, ""))
		into := w.filed[0].List + " " + w.filed[0].Entry
		if w = w.reopen(); w.roles() != "unlabelled "+c.role || into != c.into || len(w.queue()) != 1 {
			t.Errorf("%s as %s: %s, by %s, with %d items left\n%s", c.list, c.as, w.roles(), into, len(w.queue()),
				w.labels())
		}
	}
}

func TestGroupsAndOrder(t *testing.T) {
	w := newWorld(t, described,
		[]review.Finding{at(30, leak), at(30, docstring), at(10, odd)},
		[]review.Finding{at(31, "Connection leak: the cursor is not closed."), at(50, leak),
			at(30, "Missing docstring on this function.")},
		[]review.Finding{at(30, leak)})
	var got []string
	for _, item := range w.queue() {
		got = append(got, fmt.Sprintf("%d: %.7s ×%d in %d", item.Findings[0].LineStart, item.Findings[0].Message,
			len(item.Findings), item.Trials))
	}
	want := []string{"10: Someone ×1 in 1", "30: The cur ×2 in 3", "30: Conside ×2 in 2", "50: The cur ×1 in 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEditsMeanwhile(t *testing.T) {
	w := newWorld(t, described, []review.Finding{at(10, odd), at(30, leak)})
	moved := strings.Replace(described, "\n", "\n  - keywords: xyz # mine\n", 1)
	w.write("fixtures/f/expected.yaml", moved)
	w.check(w.file(at(10, odd), This, ""))
	if got := w.labels(); !strings.Contains(got, "xyz # mine\n") || w.filed[0].Entry != "2" {
		t.Errorf("the decision did not follow its entry:\n%s", got)
	}

	edited := strings.Replace(w.labels(), "lines: 10", "lines: 11", 1)
	w.write("fixtures/f/expected.yaml", edited)
	if _, err := w.undo(); err == nil {
		t.Error("undo wrote over an edit")
	}
	if err := w.file(at(30, leak), This, "2"); err == nil || w.labels() != edited {
		t.Errorf("filed under an entry that was not the one shown: %v", err)
	}
}

func TestSharedFileIsRefused(t *testing.T) {
	w := newWorld(t, described, []review.Finding{at(10, odd)})
	w.write("fixtures/g/diff.patch", w.sheets[0].fixture.Diff)
	if err := os.Symlink("../f/expected.yaml", filepath.Join(w.dir, "fixtures/g/expected.yaml")); err != nil {
		t.Skip(err)
	}
	if err := w.reopen().file(at(10, odd), New, ""); err == nil ||
		!strings.Contains(err.Error(), "shares this file with g") {
		t.Errorf("got %v", err)
	}
}

func TestWalk(t *testing.T) {
	for _, c := range []struct{ name, keys, roles, shows string }{
		{"each in turn", "ydx", "hit hit forbidden", ">    10 + step(10)"},
		{"skip and undo", "sxuunaq", "unlabelled allowed unlabelled", "undone: "},
		{"undo restores the file", "yuu", "unlabelled unlabelled unlabelled", "nothing to undo"},
		{"a digit picks the defect", "2\x03x", "hit unlabelled unlabelled", "as meeting must_flag 2"},
		{"so does tab", "\ty", "hit unlabelled unlabelled", "as meeting must_flag 2"},
		{"other keys file nothing", "\x1b[1~\x1bOA\x1bd\x1b[1;5D9 \r", "unlabelled unlabelled unlabelled", "[q] quit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			labels := described + "  - keywords: xyz\n"
			answer := []review.Finding{at(10, odd), at(30, leak), at(50, docstring+"\x1b]0;title\a")}
			w := newWorld(t, labels, answer)
			var screen strings.Builder
			w.check(w.Walk(t.Context(), strings.NewReader(c.keys), console.New(&screen, nil)))
			if got := w.reopen().roles(); got != c.roles || !strings.Contains(screen.String(), c.shows) ||
				strings.Contains(screen.String(), "\x1b") {
				t.Errorf("roles %q, want %q and %q in:\n%s", got, c.roles, c.shows, &screen)
			}
			if len(w.filed) == 0 && w.labels() != labels {
				t.Errorf("the file changed:\n%s", w.labels())
			}
		})
	}
}

func TestWalkEndsWithItsContext(t *testing.T) {
	w := newWorld(t, described, []review.Finding{at(10, odd)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	silent, writer := io.Pipe()
	defer writer.Close()
	w.check(w.Walk(ctx, silent, console.New(io.Discard, nil)))
}

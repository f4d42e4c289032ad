package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// MaxTrials is the most trials that an Entry may hold.
const MaxTrials = 10_000

// An Entry is one fixture's accepted answers. Its keys are a stored format, and
// permanent.
type Entry struct {
	Version int `yaml:"version"`
	// Change is the fixture's hash, and Config the snapshot's ID.
	Change string `yaml:"change"`
	Config string `yaml:"config"`
	Trials int    `yaml:"trials"`
	// Errors counts the trials that brought no answer. It is left out unless they were many.
	Errors  int      `yaml:"errors"`
	Answers []Answer `yaml:"answers"`
	// Verdicts are the judge's on these answers, by their pairs' keys.
	Verdicts map[string]match.Ruling `yaml:"verdicts"`
}

// An Answer is a distinct raw answer, and how many trials gave it.
type Answer struct {
	Count   int    `yaml:"count"`
	Format  string `yaml:"format"`
	Invalid string `yaml:"invalid"`
	Text    string `yaml:"text"`
}

// Raw returns the answer as its reviewer gave it.
func (a *Answer) Raw() *reviewer.Answer {
	return &reviewer.Answer{Text: a.Text, Format: a.Format, Invalid: a.Invalid}
}

// Add counts one more trial. Answers stay in an order that does not depend on
// that of the calls: the most frequent first.
func (e *Entry) Add(raw *reviewer.Answer) {
	i := slices.IndexFunc(e.Answers, func(a Answer) bool {
		return a.Text == raw.Text && a.Format == raw.Format && a.Invalid == raw.Invalid
	})
	if i < 0 {
		i = len(e.Answers)
		e.Answers = append(e.Answers, Answer{Format: raw.Format, Invalid: raw.Invalid, Text: raw.Text})
	}
	e.Answers[i].Count++
	e.Trials++
	slices.SortFunc(e.Answers, func(a, b Answer) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text), strings.Compare(a.Invalid, b.Invalid),
			strings.Compare(a.Format, b.Format))
	})
}

// Digest identifies the entry's trials.
func (e *Entry) Digest() string {
	h := sha256.New()
	fmt.Fprintln(h, e.Change, e.Config)
	for _, a := range e.Answers {
		fmt.Fprintf(h, "%d %q %d:%s", a.Count, a.Invalid, len(a.Text), a.Text)
	}
	return hex.EncodeToString(h.Sum(nil)[:8])
}

// marshal writes YAML by hand, so that an answer reads in a pull request as the
// reviewer wrote it, and so that no new version of a library rewrites every file.
func (e *Entry) marshal() []byte {
	out := fmt.Appendf(nil, "version: %d\nchange: %q\nconfig: %q\ntrials: %d\n", Version, e.Change, e.Config, e.Trials)
	if e.Errors > 0 {
		out = fmt.Appendf(out, "errors: %d\n", e.Errors)
	}
	out = append(out, "answers:\n"...)
	for _, a := range e.Answers {
		out = fmt.Appendf(out, "  - count: %d\n", a.Count)
		if a.Format != "" {
			out = fmt.Appendf(out, "    format: %s\n", fixture.Quote(a.Format))
		}
		if a.Invalid != "" {
			out = fmt.Appendf(out, "    invalid: %s\n", fixture.Quote(a.Invalid))
		}
		out = fmt.Appendf(out, "    text: %s\n", block(a.Text))
	}
	if len(e.Verdicts) > 0 {
		out = append(out, "verdicts:\n"...)
	}
	for _, key := range slices.Sorted(maps.Keys(e.Verdicts)) {
		out = fmt.Appendf(out, "  %q:\n    match: %t\n    reason: %s\n", key, e.Verdicts[key].Match,
			fixture.Quote(e.Verdicts[key].Reason))
		if reading := e.Verdicts[key].Reading; reading != "" {
			out = fmt.Appendf(out, "    reading: %s\n", block(reading))
		}
	}
	return out
}

// block returns text as a literal block, or in quotes if a block could not keep
// it exactly, even through a hook that strips trailing spaces.
func block(text string) string {
	body, ended := strings.CutSuffix(text, "\n")
	unprintable := func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsPrint(r) }
	if body == "" || body != strings.TrimSpace(body) || strings.ContainsFunc(body, unprintable) ||
		strings.Contains(body, " \n") || strings.Contains(body, "\t\n") {
		return strconv.Quote(text)
	}
	var b strings.Builder
	b.WriteByte('|')
	if !ended {
		b.WriteByte('-')
	}
	for line := range strings.SplitSeq(body, "\n") {
		b.WriteByte('\n')
		if line != "" {
			b.WriteString("      " + line)
		}
	}
	return b.String()
}

var (
	versionLine = regexp.MustCompile(`^(?:\{\s*)?"?version"?: *(\d+)`)
	configID    = regexp.MustCompile(`^[0-9a-f]+$`)
)

// checkStored refuses the text of a stored file that has a merge conflict or is
// of a later format, whatever else it holds.
func checkStored(path, text string) error {
	for _, marker := range []string{"<<<<<<< ", ">>>>>>> "} {
		if at := strings.Index("\n"+text, "\n"+marker); at >= 0 {
			return yamlfile.Problems{{File: path, Line: 1 + strings.Count(text[:at], "\n"), Column: 1,
				Message: "holds a merge conflict; keep one side whole"}}
		}
	}
	if m := versionLine.FindStringSubmatch(text); m != nil {
		if found, _ := strconv.Atoi(m[1]); found > Version { // out of range is the largest int
			return &store.NewerError{File: path, Found: found, Known: Version}
		}
	}
	return nil
}

func parseEntry(path, text string) (*Entry, error) {
	if err := checkStored(path, text); err != nil {
		return nil, err
	}
	e := &Entry{}
	doc := yamlfile.Parse(path, text, e)
	total, positive := 0, true
	for _, a := range e.Answers {
		total, positive = total+a.Count, positive && a.Count > 0
	}
	if len(doc.Problems) == 0 && positive && total == e.Trials && total > 0 && total <= MaxTrials &&
		e.Version == Version && e.Change != "" && configID.MatchString(e.Config) {
		return e, nil
	}
	problem := doc.At(nil, "")
	if len(doc.Problems) > 0 {
		problem = doc.Problems[0]
	}
	problem.Message = damaged
	return nil, yamlfile.Problems{problem}
}

const damaged = "this baseline file is damaged; restore it from git"

package against

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A file takes the edits of one YAML file, and finds their lines.
type file struct {
	*comparison
	name string
	// doc is the file as it is now.
	doc *yamlfile.Doc
}

// unreadable is the summary for a file whose old version cannot be compared with.
const unreadable = "edited, and the old version is not valid, so compare the two yourself"

func (f file) edit(at yamlfile.Path, format string, args ...any) {
	line := 0
	if f.doc.Root != nil {
		line = f.doc.At(at, "").Line
	}
	f.add(f.name, line, format, args...)
}

// lacking returns the items of a that b lacks, but for case.
func lacking(a, b []string) []string {
	has := make(map[string]bool, len(b))
	for _, item := range b {
		has[strings.ToLower(item)] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(item string) bool { return has[strings.ToLower(item)] })
}

// settings reports how the configuration has been loosened, and returns the old one.
func (c *comparison) settings() (old *config.Config) {
	now := c.suite.Config
	if !c.isChanged(config.FileName) || !c.existed(config.FileName) {
		return now
	}
	f := file{c, config.FileName, yamlfile.Read(config.Path(c.suite.Dir, config.FileName), &config.Config{})}
	// Load would also ask for the old prompts.
	old = config.Defaults(c.past)
	doc := yamlfile.Read(config.Path(c.past, config.FileName), old)
	if len(doc.Problems) > 0 {
		f.edit(nil, unreadable)
		return now
	}
	old.Match.ExactLines = doc.Has("match", "line_tolerance")
	if now.MinPassRate < old.MinPassRate {
		f.edit(yamlfile.Path{"min_pass_rate"}, "min_pass_rate lowered from %g to %g", old.MinPassRate, now.MinPassRate)
	}
	f.gate(&old.Gate, &now.Gate)
	f.match(&old.Match, &now.Match)
	if was, is := judgeOf(old), judgeOf(now); was != is && is != "" {
		f.edit(yamlfile.Path{"judge"}, "the judge is now %s, and was %s", is, cmp.Or(was, "none"))
	}
	return old
}

func judgeOf(c *config.Config) string {
	switch {
	case c.Judge == nil:
		return ""
	case c.Judge.BaseURL != "":
		return c.Judge.Name() + " at " + c.Judge.BaseURL
	}
	return c.Judge.Name()
}

func (f file) gate(old, now *config.Gate) {
	at := yamlfile.Path{"gate"}
	falseAlarm := func(g *config.Gate) float64 { return cmp.Or(g.FalseAlarm, gate.DefaultFalseAlarm) }
	if was, is := falseAlarm(old), falseAlarm(now); is < was {
		f.edit(at.With("false_alarm"), "gate.false_alarm lowered from %g to %g, so a loss is harder to prove", was, is)
	}
	if was, is := cmp.Or(old.MaxTrials, gate.DefaultMaxTrials), cmp.Or(now.MaxTrials, gate.DefaultMaxTrials); is < was {
		f.edit(at.With("max_trials"), "gate.max_trials lowered from %d to %d, so a loss is harder to prove", was, is)
	}
	if dropped := lacking(scopes(old), scopes(now)); len(dropped) > 0 {
		f.edit(at.With("scopes"), "gate.scopes no longer has %s", strings.Join(dropped, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(old.MinRecall)) {
		switch is, kept := now.MinRecall[name]; {
		case is >= old.MinRecall[name]:
		case kept:
			was := old.MinRecall[name]
			f.edit(at.With("min_recall", name), "gate.min_recall for %s lowered from %g to %g", name, was, is)
		default:
			f.edit(at.With("min_recall"), "gate.min_recall for %s removed (was %g)", name, old.MinRecall[name])
		}
	}
}

func scopes(g *config.Gate) []string {
	if len(g.Scopes) == 0 {
		return []string{
			string(gate.ScopeFixture), string(gate.ScopeCategory), string(gate.ScopeTag), string(gate.ScopeSuite),
		}
	}
	return g.Scopes
}

func (f file) match(old, now *config.Match) {
	at, ignored := yamlfile.Path{"match"}, old.Ignore
	if slices.Contains(ignored, "line") {
		ignored = append(ignored, "lines")
	}
	if added := lacking(now.Ignore, ignored); len(added) > 0 {
		f.edit(at.With("ignore"), "match.ignore now has %s", strings.Join(added, ", "))
	}
	if was, is := old.LineTolerance, now.LineTolerance; old.ExactLines && !now.ExactLines {
		f.edit(at, "match.line_tolerance removed (was %d), so a finding off its lines can count", was)
	} else if is > was {
		f.edit(at.With("line_tolerance"), "match.line_tolerance raised from %d to %d", was, is)
	}
	for _, name := range slices.Sorted(maps.Keys(now.Aliases)) {
		if added := lacking(now.Aliases[name], old.Aliases[name]); len(added) > 0 {
			f.edit(at.With("aliases", name), "match.aliases for %s now has %s", name, plain.List(added, listedNames))
		}
	}
}

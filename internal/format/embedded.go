package format

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// A run is JSON, whole or broken, that was found in prose.
type run struct {
	values     []*tree.Value
	start, end int
	// alone is true if it has its lines to itself, in a fence or not.
	alone bool
	// err is set if it is broken, and meant if it was plainly meant as the answer.
	err   error
	meant bool
}

// findJSON picks the answer among the JSON in prose, which may also hold code
// with braces, an example of the format, or log lines. It returns nil if the
// prose itself is the answer. several is true if it left out an answer with
// findings that had lines of its own, or if what follows the answer may take it back.
func findJSON(text string, required bool) (values []*tree.Value, several bool, err error) {
	runs, err := findRuns(text)
	if err != nil || len(runs) == 0 {
		return nil, false, err
	}
	best, bestRank := -1, doubtful
	for i, r := range runs {
		rank := r.rank()
		if best >= 0 && r.replaces(runs[best]) {
			rank = max(rank, certain)
		} else if rank < bestRank {
			continue
		}
		several = several || bestRank == fullAlone && !isRecord(runs[best].values[0])
		best, bestRank = i, rank
	}
	// Damage after the answer may be the real answer. Before it, only an
	// illustration such as {"findings": [...]} is harmless.
	for i, r := range runs {
		source := text[r.start:r.end]
		isSketch := !r.alone || strings.Contains(source, "...") || strings.Contains(source, "…")
		if r.meant && (i > best || bestRank == doubtful || !isSketch) {
			return nil, false, unreadable(r.err)
		}
	}
	if best < 0 {
		i := slices.IndexFunc(runs, func(r run) bool { return r.err != nil })
		if i >= 0 && (required || prose.Read(field.Head(text, maxContext)).Verdict != prose.Reviewed) {
			return nil, false, unreadable(runs[i].err)
		}
		return nil, false, nil
	}
	chosen := runs[best]
	if bestRank < full && !several && isOverruled(text, chosen, required) {
		return nil, false, nil
	}
	if bestRank >= full && !isTools(chosen.values[0]) {
		switch afterwards(text, runs) {
		case prose.Withdraws:
			values, _, err = scanRun(tree.NewScanner("[]"), "[]", 0)
			return values, true, err
		case prose.MayWithdraw:
			several = true
		case prose.Upholds:
		}
	}
	if !isRecord(chosen.values[0]) {
		return chosen.values, several, nil
	}
	for _, r := range runs {
		if r.alone == chosen.alone && r.err == nil && isRecord(r.values[0]) {
			values = append(values, r.values...)
		}
	}
	return values, several, nil
}

// afterwards returns what the text after the last JSON with findings does to them.
func afterwards(text string, runs []run) prose.Ending {
	last := len(runs) - 1
	for runs[last].rank() < full {
		last--
	}
	start := runs[last].end
	rest := field.Head(text[start:], maxContext)
	final := prose.FinalStart("\n" + rest)
	if final > 0 {
		_, said, _ := strings.Cut(strings.Replace(rest[final-1:], "\n", ":", 1), ":")
		rest = strings.TrimLeft(said, ":* \n")
		if strings.HasPrefix(strings.TrimLeft(rest, "`* \njson"), "[]") {
			return prose.Withdraws
		}
	}
	ending := prose.EndingOf(strings.TrimLeft(rest, "`"))
	isEmpty := func(r run) bool {
		return r.err == nil && (r.alone || final > 0) && holdsList(r.values[0]) && !hasFindings(r.values[0])
	}
	if slices.ContainsFunc(runs[last+1:], isEmpty) {
		return max(ending, prose.MayWithdraw)
	}
	return ending
}

// replaces reports whether r is a final list that follows a draft, an example or a
// log of what was dropped. It wins even if it is empty.
func (r run) replaces(earlier run) bool {
	if r.err != nil || !r.alone {
		return false
	}
	v, draft := r.values[0], earlier.values[0]
	if isTools(draft) {
		return false
	}
	if v.Kind() == tree.List {
		return v.First() == nil && draft.Kind() == tree.List
	}
	list := body(v).Get(listKeys()...)
	return v.Has("findings") || list.Kind() == tree.List && body(draft).Has(list.Key())
}

// maxContext is how much of the prose around JSON is read for its say.
const maxContext = 64 << 10

// isOverruled gives the prose around JSON without findings a say, since such
// JSON could pass for a clean review when it is only quoted.
func isOverruled(text string, r run, required bool) bool {
	before, after := text[:r.start], text[r.end:]
	if strings.Trim(before+after, "`~ \njsonJSON") == "" {
		return false
	}
	around := prose.Read(field.Head(before, maxContext) + "…\n" + field.Head(after, maxContext))
	v := r.values[0]
	switch {
	case around.Verdict == prose.Refused:
		return true
	case r.alone && (required || v.Has("findings")):
		return false
	case around.Verdict == prose.Reviewed:
		return !v.Has("findings") || around.Findings[0].File != "" || around.Definite
	case around.Verdict == prose.Approved:
		return !holdsList(v)
	}
	return around.Verdict != prose.Unclear
}

// The ranks of a run, as the answer.
const (
	doubtful = iota + 1 // it could be an answer, or something that the prose quotes
	certain             // an answer with no findings, on lines of its own
	full                // an answer with findings
	fullAlone
)

func (r run) rank() int {
	if r.err != nil {
		return 0
	}
	rank := 0
	for _, v := range r.values {
		switch {
		case r.alone && (hasFindings(v) || isTools(v)):
			return fullAlone
		case hasFindings(v):
			rank = full
		case r.alone && v.Has("findings"):
			rank = max(rank, certain)
		case r.alone || v.Kind() == tree.Object && holdsList(v):
			rank = max(rank, doubtful)
		}
	}
	return rank
}

// isTools reports whether v is in a format other than the native one.
func isTools(v *tree.Value) bool {
	values := []*tree.Value{v}
	return slices.ContainsFunc(readers, func(r reader) bool {
		return r.name != "native" && r.detect != nil && r.detect(values)
	})
}

// isRecord reports whether v is one line of a stream: a finding or an event.
func isRecord(v *tree.Value) bool {
	return v.Kind() == tree.Object &&
		(v.Has("type") && v.Get("findings").Kind() != tree.List || !holdsList(v) && !v.Has("runs"))
}

package patterns

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/review"
)

// reach is for how many statements a rule follows a name.
const reach = 12

// scan returns the findings in the order of their places, with one for each
// category and line: that of the first rule.
func scan(ctx context.Context, rules []*rule, files []diff.File) ([]review.Finding, error) {
	var sources []*source
	for i := range files {
		if src := readSource(&files[i]); src != nil {
			sources = append(sources, src)
		}
	}
	var findings []review.Finding
	for _, r := range rules {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		declared := r.declaredNames(sources)
		if r.Declared != nil && len(declared) == 0 {
			continue
		}
		for _, src := range sources {
			if !r.covers(src) || !r.Find.possible(src.lower) || r.Assigned != nil && !r.Assigned.possible(src.lower) {
				continue
			}
			for _, hunk := range src.hunks {
				w := walk{rule: r, path: src.path, hunk: hunk, declared: declared}
				findings = w.run(findings)
			}
		}
	}
	order := func(a, b review.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.LineStart-b.LineStart, cmp.Compare(a.Category, b.Category))
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b review.Finding) bool { return order(a, b) == 0 }), nil
}

// declaredNames returns the names that r.Declared finds on either side of the
// change, less those that r.Overruled finds in the new code.
func (r *rule) declaredNames(sources []*source) map[string]bool {
	if r.Declared == nil {
		return nil
	}
	declared, overruled := map[string]bool{}, map[string]bool{}
	for _, src := range sources {
		if !r.covers(src) {
			continue
		}
		r.Declared.collect(declared, src.removed)
		for _, hunk := range src.hunks {
			r.Declared.collect(declared, hunk)
			if r.Overruled != nil {
				r.Overruled.collect(overruled, hunk)
			}
		}
	}
	maps.DeleteFunc(declared, func(name string, _ bool) bool { return overruled[name] })
	return declared
}

// collect adds the names that p finds.
func (p *pattern) collect(names map[string]bool, statements []statement) {
	for i := range statements {
		for _, h := range p.hits(&statements[i]) {
			names[h.name] = true
		}
	}
}

// A walk takes one rule through one hunk.
type walk struct {
	rule     *rule
	path     string
	hunk     []statement
	declared map[string]bool
	// assigned maps each name that is being followed to its statement's index.
	assigned map[string]int
	// block is the outermost open statement that Inside matches, or nil.
	block *statement
}

// run appends the findings, at most one for each statement.
func (w *walk) run(findings []review.Finding) []review.Finding {
	for i := range w.hunk {
		s := &w.hunk[i]
		if w.block != nil && s.indent <= w.block.indent && s.text != "{" {
			w.block = nil
		}
		w.forget(i)
		if f, ok := w.finding(i); ok {
			findings = append(findings, f)
		}
		if w.rule.Inside != nil && w.block == nil && len(w.rule.Inside.hits(s)) > 0 {
			w.block = s
		}
		if w.rule.Assigned != nil {
			w.follow(i)
		}
	}
	return findings
}

func (w *walk) finding(i int) (review.Finding, bool) {
	if w.rule.Inside != nil && w.block == nil || w.rule.Assigned != nil && len(w.assigned) == 0 {
		return review.Finding{}, false
	}
	for _, h := range w.rule.Find.hits(&w.hunk[i]) {
		origin, followed := w.assigned[h.name]
		if w.rule.Declared != nil && !w.declared[h.name] || w.rule.Assigned != nil && !followed ||
			w.settledAfter(i, h.result) {
			continue
		}
		if w.rule.After != nil && (i == 0 || len(w.rule.After.hits(&w.hunk[i-1])) == 0) {
			break
		}
		first, last, added := w.hunk[i].span(h)
		if added || followed && w.hunk[origin].lines[0].added {
			delete(w.assigned, h.name)
			return review.Finding{
				Category: w.rule.Category, Severity: w.rule.Severity, Message: w.rule.message(h),
				File: w.path, LineStart: first, LineEnd: last,
			}, true
		}
	}
	return review.Finding{}, false
}

// follow starts to follow the names that statement i assigns.
func (w *walk) follow(i int) {
	for _, h := range w.rule.Assigned.hits(&w.hunk[i]) {
		if w.assigned == nil {
			w.assigned = map[string]int{}
		}
		w.assigned[h.name] = i
	}
}

// forget stops following the names that are out of reach or out of scope at
// statement i, or that it settles.
func (w *walk) forget(i int) {
	s := &w.hunk[i]
	maps.DeleteFunc(w.assigned, func(name string, origin int) bool {
		return i-origin > reach || s.indent < w.hunk[origin].indent || w.settles(s, name)
	})
}

// settledAfter reports whether a statement within reach of i settles the name.
func (w *walk) settledAfter(i int, name string) bool {
	following := w.hunk[i+1 : min(i+1+reach, len(w.hunk))]
	return name != "" && slices.ContainsFunc(following, func(s statement) bool { return w.settles(&s, name) })
}

// settles reports whether Until matches s with the name written as "§".
func (w *walk) settles(s *statement, name string) bool {
	if w.rule.Until == nil || !strings.Contains(s.text, name) {
		return false
	}
	var marked strings.Builder
	for rest := s.text; rest != ""; {
		end := strings.IndexFunc(rest, func(r rune) bool { return !isWord(r) })
		if end < 0 {
			end = len(rest)
		}
		end = max(end, 1)
		if rest[:end] == name {
			marked.WriteString("§")
		} else {
			marked.WriteString(rest[:end])
		}
		rest = rest[end:]
	}
	return w.rule.Until.MatchString(marked.String())
}

func isWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

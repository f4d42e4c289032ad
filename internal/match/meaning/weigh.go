package meaning

import (
	"slices"
)

// Evidence is what one verdict rests on.
type Evidence struct {
	// Pair compares the description with the passage that fits it best.
	Pair PairFeatures
	// Examples is zero for an entry that has no examples or counterexamples.
	Examples ExampleFeatures
	// Weighed is false if a rule decided, so that no weight mattered.
	Weighed bool

	logit      float64
	confidence float64
	// These are as in Sense.
	exact, taught, denies bool
	// The two sides of the best comparison, or nil.
	reference *reference
	passage   *bag
}

// Bounds on log-odds.
const (
	// unrelated is those of a message that shares nothing with the description.
	unrelated = -6
	// doubtful is the most for the right defect in what seems the wrong code, or in
	// a message that also denies it.
	doubtful = -1
	// sure is the least for a rewording of an example, and its negative the most
	// for one of a counterexample.
	sure = 2.5
)

// Brief descriptions of a kinship above twins are of one defect in two places. A
// passage is about the one that it fits better by twinLead.
const (
	twins    = 0.4
	twinLead = 0.15
)

// A weigher holds the scratch space for comparing messages with a Set.
type weigher struct {
	*Set
	vector      vector
	comparisons []comparison // by reference
	evidence    []Evidence   // by entry
}

func (s *Set) newWeigher() *weigher {
	return &weigher{
		Set:         s,
		vector:      vector{weights: make([]float64, len(s.dict.ids))},
		comparisons: make([]comparison, len(s.references)),
		evidence:    make([]Evidence, len(s.entries)),
	}
}

// weigh returns the evidence for each entry, which is valid until the next call.
func (w *weigher) weigh(message *Message) []Evidence {
	clear(w.evidence)
	t := &message.Text
	windows := t.Windows()
	for _, in := range windows {
		w.vector.load(w.bag(t, in))
		w.weighPassage()
	}
	if len(windows) > 0 && slices.ContainsFunc(w.entries, func(e entry) bool { return e.lessons != nil }) {
		if windows[0] != t.Whole() {
			w.vector.load(w.bag(t, t.Whole()))
		}
		for i := range w.entries {
			if l := w.entries[i].lessons; l != nil {
				w.weighLessons(l, &w.evidence[i])
			}
		}
	}
	folded := fold(message.raw)
	for i := range w.entries {
		entry, e := &w.entries[i], &w.evidence[i]
		matches, known := entry.known[folded]
		switch {
		case known, folded == entry.description && folded != "":
			e.Weighed, e.exact = false, known
			if matches || !known {
				e.confidence = 1
			}
		case e.reference == nil:
		case w.rulesOut(t.Denied, e):
			e.Weighed, e.denies, e.confidence = false, true, probability(min(e.logit, doubtful))
		default:
			e.confidence = probability(e.logit)
		}
	}
	return w.evidence
}

// weighPassage compares the loaded passage with each description, and keeps the
// best evidence so far.
func (w *weigher) weighPassage() {
	best, second := -1, -1 // the best references of two different descriptions
	fit := func(i int) float64 {
		if i < 0 {
			return 0
		}
		return w.comparisons[i].features[overlap]
	}
	for i, r := range w.references {
		w.comparisons[i] = r.compare(&w.vector)
		switch apart := best < 0 || w.owners[best] != w.owners[i]; {
		case fit(i) > fit(best) && apart:
			best, second = i, best
		case fit(i) > fit(best):
			best = i
		case fit(i) > fit(second) && apart:
			second = i
		}
	}
	for i := range w.entries {
		for _, own := range w.entries[i].references {
			c, r := &w.comparisons[own], w.references[own]
			if !c.grounded {
				continue
			}
			other := best
			if other >= 0 && w.owners[other] == w.owners[own] {
				other = second
			}
			if fit(other) > fit(own)/2 {
				kinship := r.kinship(w.references[other])
				c.features[rival] = max(0, fit(other)-fit(own)*(1+kinship)/2)
				c.elsewhere = c.elsewhere || r.weight < briefWeight && kinship > twins && fit(other)-fit(own) > twinLead
			}
			if z, e := c.logit(&w.matcher.pair), &w.evidence[i]; e.reference == nil || z > e.logit {
				*e = Evidence{Pair: c.features, Weighed: !c.elsewhere, logit: z, reference: r, passage: w.vector.bag}
			}
		}
	}
}

// rulesOut reports whether the message denies a harm that the entry names.
func (w *weigher) rulesOut(denied []string, e *Evidence) bool {
	return slices.ContainsFunc(denied, func(stem string) bool { return e.reference.holds.has(w.dict.id(stem)) })
}

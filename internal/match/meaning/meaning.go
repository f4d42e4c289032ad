// Package meaning decides, offline, whether a message reports a described
// defect.
//
// The words and concepts that package prose finds in a text make a bag of weighted
// terms (bag.go). One logistic regression weighs what a message has in common with
// a description (pair.go), and a second what the entry's examples add (examples.go).
package meaning

import (
	"runtime"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// An Expectation is a defect as its fixture describes it. Any field may be
// empty.
type Expectation struct {
	Description string
	// Examples and Counterexamples are messages known to report it, and not to.
	Examples, Counterexamples []string
}

// A Sense says whether one message reports one expectation.
type Sense struct {
	// Confidence estimates the probability that it does.
	Confidence float64
	// Match is the best guess.
	Match bool
	// Uncertain marks a guess, either way, that is worth putting to a judge.
	Uncertain bool
	// Exact is set if the message equals an example or a counterexample, case
	// and spacing aside.
	Exact bool
	// Taught is set if it is a close rewording of one.
	Taught bool
	// Denies is set if it rules out a harm that the description names.
	Denies bool
	// Foreign is set if it or the description is not in English. Such a verdict
	// rests on shared words alone, and is uncertain unless it is exact.
	Foreign bool
	// Words are the message's words that counted most. There are none if the two
	// have next to nothing in common. The slice may be shared.
	Words []string
}

// Bounds on Confidence.
const (
	// matchAt is below ½ because misses are the commoner mistake: a right
	// finding can share no words with its description, but a wrong one seldom
	// shares them all.
	matchAt = 0.45
	// The band leaves room under the 30% of expectations that a judge should
	// see at most: it fills up on projects unlike those of the fit.
	uncertainAbove = 0.1
	uncertainBelow = 0.8
	explainAbove   = 0.02
	// foreignFloor is the least for a text whose synonyms are unknown.
	foreignFloor = 0.15
)

// A Set is the expectations of one fixture. It is safe for concurrent use.
type Set struct {
	matcher *Matcher
	dict    dictionary
	entries []entry
	// references holds each distinct description, and the subject of any that
	// is written as a commit message.
	references []*reference
	// owners gives each reference the index of its description's first one.
	owners []int
}

type entry struct {
	references  []int // in Set.references
	description string
	known       map[string]bool // whether each known message matches
	foreign     bool
	lessons     *lessons // or nil
}

// Prepare analyses the expectations of one fixture. They compete: a message
// that fits one well needs more evidence to count for another.
func Prepare(exps []Expectation) *Set {
	if !slices.ContainsFunc(exps,
		func(e Expectation) bool { return e.Description != "" || len(e.Examples)+len(e.Counterexamples) > 0 }) {
		return &Set{entries: make([]entry, len(exps))} // The tables stay unloaded.
	}
	return shipped().Prepare(exps)
}

// Prepare is the function of that name, with m's model.
func (m *Matcher) Prepare(exps []Expectation) *Set {
	s := &Set{matcher: m, dict: dictionary{ids: map[string]int32{}}, entries: make([]entry, len(exps))}
	var descriptions []*reference
	seen := map[string][]int{}
	for i, exp := range exps {
		e := &s.entries[i]
		e.description = fold(exp.Description)
		e.references = seen[e.description]
		if e.references == nil && e.description != "" {
			e.references = s.describe(strings.TrimSpace(exp.Description))
			seen[e.description] = e.references
			descriptions = append(descriptions, s.references[e.references[0]])
		}
		e.foreign = e.references != nil && s.references[e.references[0]].foreign
		s.teach(e, exp)
	}
	discountShared(descriptions)
	s.dict.closed = true
	return s
}

// describe adds the references of a description, and returns their indices.
func (s *Set) describe(description string) []int {
	forms := []string{description}
	if subject, body, _ := strings.Cut(strings.ReplaceAll(description, "\r", ""), "\n"); strings.HasPrefix(body, "\n") {
		forms = append(forms, subject)
	}
	var indices []int
	for _, form := range forms {
		t := prose.ReadDescription(form)
		indices = append(indices, len(s.references))
		r := newReference(s.bag(&t, t.Whole()))
		r.foreign = t.Foreign
		s.references = append(s.references, r)
		s.owners = append(s.owners, indices[0])
	}
	return indices
}

// teach gives e the examples and counterexamples of exp.
func (s *Set) teach(e *entry, exp Expectation) {
	if len(exp.Examples)+len(exp.Counterexamples) == 0 {
		return
	}
	e.known, e.lessons = map[string]bool{}, &lessons{}
	if e.references != nil {
		e.lessons.description = e.lessons.learn(s.references[e.references[0]].bag)
	}
	// Counterexamples come first: a message in both lists does not match.
	for i, message := range slices.Concat(exp.Counterexamples, exp.Examples) {
		key, matches := fold(message), i >= len(exp.Counterexamples)
		if _, repeated := e.known[key]; repeated {
			continue
		}
		e.known[key] = matches
		t := prose.ReadMessage(message)
		if b := e.lessons.learn(s.bag(&t, t.Whole())); matches {
			e.lessons.examples = append(e.lessons.examples, newReference(b))
		} else {
			e.lessons.counterexamples = append(e.lessons.counterexamples, b)
		}
	}
}

// fold removes differences of case and spacing.
func fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// Compare judges the messages of one answer. The result is indexed by
// expectation, then by message. No verdict depends on the other messages.
func (s *Set) Compare(messages []string) [][]Sense {
	return s.CompareRead(len(messages), func(j int) *Message { return Read(messages[j]) })
}

// CompareRead is Compare for n messages that the caller reads. It calls message at most
// once for each, concurrently, and leaves the verdicts zero where that returns nil.
func (s *Set) CompareRead(n int, message func(j int) *Message) [][]Sense {
	verdicts := make([][]Sense, len(s.entries))
	for i := range verdicts {
		verdicts[i] = make([]Sense, n)
	}
	if s.matcher == nil {
		return verdicts
	}
	_ = parallel.Each((n+batch-1)/batch, runtime.GOMAXPROCS(0), func(i int) error {
		s.fill(verdicts, message, i*batch, min((i+1)*batch, n))
		return nil
	})
	return verdicts
}

// batch is how many messages of a huge answer share a goroutine.
const batch = 256

// fill sets the verdicts on the messages from start to end.
func (s *Set) fill(verdicts [][]Sense, message func(int) *Message, start, end int) {
	w := s.newWeigher()
	var words, lastWords []string
	for j := start; j < end; j++ {
		m := message(j)
		if m == nil {
			continue
		}
		evidence := w.weigh(m)
		for i := range evidence {
			e, v := &evidence[i], &verdicts[i][j]
			v.Confidence, v.Exact, v.Taught, v.Denies = e.confidence, e.exact, e.taught, e.denies
			v.Foreign = m.Text.Foreign || s.entries[i].foreign
			if v.Foreign && !v.Exact {
				v.Confidence = max(v.Confidence, foreignFloor)
			}
			v.Match = v.Confidence >= matchAt
			v.Uncertain = v.Confidence > uncertainAbove && v.Confidence < uncertainBelow || v.Foreign && !v.Exact
			if v.Confidence > explainAbove && e.reference != nil {
				words = e.reference.appendWords(words[:0], e.passage)
				if !slices.Equal(words, lastWords) {
					lastWords = slices.Clip(slices.Clone(words))
				}
				v.Words = lastWords
			}
		}
	}
}

// Evidence returns, for each expectation, what the verdict on message rests on.
// It is for fitting a Model.
func (s *Set) Evidence(message string) []Evidence { return s.newWeigher().weigh(Read(message)) }

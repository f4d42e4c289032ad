package meaning

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

// The weight of a term, as a multiple of its rarity.
const (
	// An identifier shows the place, which the neighbouring defects have too.
	wholeWeight   = 0.75
	partWeight    = 0.25 // a part of one, which also counts as a whole
	synonymWeight = 0.5
	// halfLife is the position at which a word counts half. Reviewers lead with
	// the defect, and go on to its consequences and cure.
	halfLife = 60
)

// How much of a term is met by something other than itself.
const (
	defectCredit  = 1   // another way to name the defect that it helps to name
	synonymCredit = 0.9 // a synonym
)

// A role is a set of facts about a term.
type role uint8

const (
	isProse    role = 1 << iota // used in a sentence, not just as code
	isName                      // an identifier
	isDefect                    // a kind of defect
	isSynonyms                  // a set of synonyms; its words are terms too
	inDefect                    // a defect, or a word that helps to name one
	inHead                      // a word of the opening clause
)

// A term is a stem, a whole identifier or a concept.
type term struct {
	id     int32 // in the dictionary, or unknown
	role   role
	weight float64
	// standIns are the other keys that meet the term, best first.
	standIns []standIn
	word     string // as written
}

type standIn struct {
	id     int32
	credit float64
}

// A bag is the terms of a passage, weightiest first.
type bag struct {
	terms []term
	holds bitset // the ids of the terms, and of all that they can stand in for
	// complains is set if the passage finds fault, and accuses if it names a
	// defect, calls something unsafe, missing or broken, or complains at length.
	complains, accuses bool
	names              int
	// calls holds the ids of the functions that the passage is about.
	calls []int32

	weight      float64 // of words and defects
	headWeight  float64
	total       float64 // of all terms
	norm        float64 // Euclidean, of all terms
	conceptNorm float64 // Euclidean, of synonyms and defects
}

// maxCalls bounds the cost of comparing them.
const maxCalls = 8

// credit returns how much of t the bag meets, from 0 to 1.
func (b *bag) credit(t *term) float64 {
	if b.holds.has(t.id) {
		return 1
	}
	for _, s := range t.standIns {
		if b.holds.has(s.id) {
			return s.credit
		}
	}
	return 0
}

type bitset []uint64

func (b bitset) has(id int32) bool {
	word := uint(id) / 64 //nolint:gosec // unknown wraps to an index out of range
	return word < uint(len(b)) && b[word]&(1<<(id&63)) != 0
}

func (b *bitset) add(id int32) {
	if id == unknown {
		return
	}
	if grow := int(id)/64 + 1 - len(*b); grow > 0 {
		*b = append(*b, make(bitset, grow)...)
	}
	(*b)[id/64] |= 1 << (id & 63)
}

// A dictionary numbers the keys of a fixture's expectations. Once it is closed,
// other keys are unknown: they can meet nothing.
type dictionary struct {
	ids    map[string]int32
	closed bool
}

const unknown = -1

func (d *dictionary) id(key string) int32 {
	id, ok := d.ids[key]
	switch {
	case ok:
		return id
	case d.closed:
		return unknown
	}
	id = int32(len(d.ids)) //nolint:gosec // far fewer keys fit in memory
	d.ids[key] = id
	return id
}

// A bagger fills one bag.
type bagger struct {
	*bag
	dict    *dictionary
	index   map[string]int // in terms
	content int            // words of prose, less stop words
}

// ownWords is the length at which a complaint is more than "look at this".
const ownWords = 7

// shortestHead is the fewest tokens of an opening clause: "Bug:" is not one.
const shortestHead = 5

// bag returns the terms of a span of t.
func (s *Set) bag(t *prose.Text, in prose.Span) *bag {
	b := bagger{bag: &bag{}, dict: &s.dict, index: make(map[string]int, 2*min(prose.Window, in.End-in.Start))}
	decay := func(i int) float64 { return halfLife / float64(halfLife+max(0, i-in.Start)) }
	place := inHead
	for i := in.Start; i < in.End; i++ {
		token := t.Tokens[i]
		if token.AfterPause() && i >= in.Start+shortestHead {
			place = 0
		}
		b.addToken(token, place, s.matcher.rarity(token.Stem), decay(i))
	}
	for _, m := range t.MentionsIn(in) {
		b.addMention(t, m, s.matcher.rarity(m.Concept.Key)*decay(m.First.Start))
	}
	b.complains = b.complains || t.Complains(in)
	b.accuses = b.accuses || b.complains && b.content >= ownWords
	b.finish()
	return b.bag
}

func (b *bagger) addToken(t prose.Token, place role, rarity, decay float64) {
	if t.Quoted {
		// Quoted code shows which names are meant, and claims nothing.
		b.holds.add(b.dict.id("`" + cmp.Or(t.Whole, t.Stem)))
		b.holds.add(b.dict.id("`" + t.Stem))
		return
	}
	if t.Called && len(b.calls) < maxCalls {
		key := t.Stem
		if t.Whole != "" {
			key = "=" + t.Whole
		}
		b.calls = append(b.calls, b.dict.id(key))
	}
	if t.Whole != "" {
		b.standIn(b.add("="+t.Whole, t.Word, wholeWeight*decay, isName|place), "`"+t.Whole, 1)
	}
	if t.IsStop() {
		return
	}
	var added *term
	switch {
	case !t.Name:
		added = b.add(t.Stem, t.Word, rarity*decay, isProse)
		b.content++
	case !t.IsPart() && len(t.Word) > 1:
		added = b.add(t.Stem, t.Word, rarity*decay, isName)
	default:
		added = b.add(t.Stem, t.Word, rarity*decay*partWeight, 0)
	}
	added.role |= place
	if t.Name {
		b.standIn(added, "`"+t.Stem, 1)
	}
}

func (b *bagger) addMention(t *prose.Text, m prose.Mention, weight float64) {
	c := m.Concept
	first, last := t.Tokens[m.First.Start], t.Tokens[m.Last.End-1]
	credit, facts := synonymCredit, role(0)
	if c.Defect {
		credit, facts = defectCredit, inDefect
		word := t.Phrase(m.Last)
		if m.First != m.Last {
			word = t.Phrase(m.First) + " … " + word
		}
		r := isDefect | inDefect
		// Code such as shell=True shows a defect. The name of an exception states one.
		if !first.Name || !last.Name || strings.HasSuffix(last.Word, "Error") ||
			strings.HasSuffix(last.Word, "Exception") {
			r |= isProse
			b.complains, b.accuses = true, true
		}
		b.add(c.Key, word, weight, r)
	} else {
		b.add(c.Key, "", weight*synonymWeight, isSynonyms)
		b.accuses = b.accuses || !first.Name && slices.Contains([]string{"@unsafe", "@lack", "@crash", "@fail"}, c.Key)
	}
	for _, part := range []prose.Span{m.First, m.Last} {
		for _, token := range t.Tokens[part.Start:part.End] {
			if i, ok := b.index[token.Stem]; ok {
				word := &b.terms[i]
				word.role |= facts
				b.standIn(word, c.Key, credit)
			}
		}
	}
}

// add enters a term. Repeating one adds no weight.
func (b *bagger) add(key, word string, weight float64, r role) *term {
	i, ok := b.index[key]
	if !ok {
		i = len(b.terms)
		b.index[key] = i
		b.terms = append(b.terms, term{id: b.dict.id(key)})
		b.holds.add(b.terms[i].id)
	}
	t := &b.terms[i]
	if weight > t.weight {
		t.weight, t.word = weight, word
	}
	t.role |= r
	return t
}

// standIn lets key meet t.
func (b *bagger) standIn(t *term, key string, credit float64) {
	s := standIn{b.dict.id(key), credit}
	if s.id != unknown && !slices.Contains(t.standIns, s) {
		t.standIns = append(t.standIns, s)
	}
}

func (b *bag) finish() {
	slices.SortStableFunc(b.terms, func(x, y term) int { return cmp.Compare(y.weight, x.weight) })
	for _, t := range b.terms {
		slices.SortStableFunc(t.standIns, func(x, y standIn) int { return cmp.Compare(y.credit, x.credit) })
		b.total += t.weight
		b.norm += t.weight * t.weight
		if t.role&isSynonyms == 0 {
			b.weight += t.weight
		}
		if t.role&(isSynonyms|isDefect) != 0 {
			b.conceptNorm += t.weight * t.weight
		}
		if t.role&inHead != 0 {
			b.headWeight += t.weight
		}
		if t.role&isName != 0 {
			b.names++
		}
	}
	b.norm, b.conceptNorm = math.Sqrt(b.norm), math.Sqrt(b.conceptNorm)
	// An unknown term has added its weight, and can meet nothing.
	b.terms = slices.DeleteFunc(b.terms, func(t term) bool { return t.id == unknown && len(t.standIns) == 0 })
}

// A vector holds the weights of one bag by id, to compare it with many others.
type vector struct {
	*bag
	weights []float64
}

func (v *vector) load(b *bag) {
	if v.bag != nil {
		for _, t := range v.terms {
			if t.id != unknown {
				v.weights[t.id] = 0
			}
		}
	}
	v.bag = b
	for _, t := range b.terms {
		if t.id != unknown {
			v.weights[t.id] = t.weight
		}
	}
}

// cosine compares v with a bag of the dictionary's own.
func (v *vector) cosine(b *bag) float64 {
	dot := 0.0
	for i := range b.terms {
		dot += b.terms[i].weight * v.weights[b.terms[i].id]
	}
	return ratio(dot, b.norm*v.norm)
}

// ratio is a/b, or 0 if b is.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

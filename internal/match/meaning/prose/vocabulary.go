package prose

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed data/synonyms.txt
	synonymsFile string
	//go:embed data/defects.txt
	defectsFile string
)

// A Concept is one line of the vocabulary, or one part of a rule.
type Concept struct {
	Key    string  // "@" and the name of synonyms, "#" and that of a defect, or "" for a part
	Defect bool    // a kind of defect, not a set of synonyms
	rules  []*rule // those that a part belongs to
}

// A rule finds a concept where all its parts occur together.
type rule struct {
	concept *Concept
	parts   []*Concept
	reach   int // the most tokens from the end of one part to the start of the last
}

// The reach of "~" and "+".
const (
	near = 3
	far  = 14
)

// A node is a step in the trie of phrases, by stem.
type node struct {
	next     map[string]*node
	concepts []*Concept
}

// A Span is a range of tokens.
type Span struct{ Start, End int }

// A Mention is a concept found in a text. For a rule, First and Last are its
// outermost parts; for a phrase they are the same.
type Mention struct {
	Concept     *Concept
	First, Last Span
}

var vocabulary = sync.OnceValue(func() *node {
	b := vocabularyBuilder{root: &node{}, synonyms: map[string][]string{}, parts: map[string]*Concept{}}
	for name, phrases := range entries(synonymsFile) {
		b.synonyms["@"+name] = phrases
		b.phrases("@"+name, &Concept{Key: "@" + name})
	}
	for name, list := range entries(defectsFile) {
		c := &Concept{Key: "#" + name, Defect: true}
		for _, entry := range list {
			b.entry(entry, c)
		}
	}
	return b.root
})

// entries yields the name and the list of each line of a vocabulary file.
func entries(file string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(file, "\r", ""), "\n  ", " ")) {
			name, list, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if ok && !strings.HasPrefix(name, "#") && !yield(name, strings.Split(list, ", ")) {
				return
			}
		}
	}
}

type vocabularyBuilder struct {
	root     *node
	scanner  scanner
	synonyms map[string][]string
	parts    map[string]*Concept
}

func (b *vocabularyBuilder) entry(entry string, c *Concept) {
	parts := strings.FieldsFunc(entry, func(r rune) bool { return r == '+' || r == '~' })
	if len(parts) == 1 {
		b.phrases(entry, c)
		return
	}
	r := &rule{concept: c, reach: near * (len(parts) - 1)}
	if strings.Contains(entry, "+") {
		r.reach = far
	}
	for _, text := range parts {
		text = strings.TrimSpace(text)
		part := b.parts[text]
		if part == nil {
			part = &Concept{}
			b.parts[text] = part
			b.phrases(text, part)
		}
		part.rules = append(part.rules, r)
		r.parts = append(r.parts, part)
	}
}

// phrases enters each phrase of "x|y|@z" as a way to mention c.
func (b *vocabularyBuilder) phrases(choice string, c *Concept) {
	for phrase := range strings.SplitSeq(choice, "|") {
		if phrase[0] == '@' {
			for _, synonym := range b.synonyms[phrase] {
				b.phrases(synonym, c)
			}
			continue
		}
		n := b.root
		b.scanner.tokens = b.scanner.tokens[:0]
		b.scanner.line(phrase, false)
		for _, t := range b.scanner.tokens {
			if n.next == nil {
				n.next = map[string]*node{}
			}
			if n.next[t.Stem] == nil {
				n.next[t.Stem] = &node{}
			}
			n = n.next[t.Stem]
		}
		if !slices.Contains(n.concepts, c) {
			n.concepts = append(n.concepts, c)
		}
	}
}

// findMentions returns the concepts that tokens mention, outside quoted code.
func findMentions(tokens []Token) []Mention {
	mentions := make([]Mention, 0, len(tokens)/2)
	root := vocabulary()
	latest := make(map[*Concept]Span, 24) // of each part, in this clause
	for i, t := range tokens {
		if t.gap >= clauseGap && !isContrast(t.lower) {
			clear(latest)
		}
		if t.Quoted || isFiller(t.lower) {
			continue
		}
		n := root
		for j := i; j < len(tokens) && (j == i || tokens[j].gap == noGap); j++ {
			if isFiller(tokens[j].lower) {
				continue
			}
			n = n.next[tokens[j].Stem]
			if n == nil {
				break
			}
			here := Span{i, j + 1}
			for _, c := range n.concepts {
				if c.Key != "" {
					mentions = append(mentions, Mention{c, here, here})
					continue
				}
				latest[c] = here
				for _, r := range c.rules {
					if first, ok := r.holds(tokens, latest, c); ok {
						mentions = append(mentions, Mention{r.concept, first, here})
					}
				}
			}
		}
	}
	return mentions
}

// holds reports whether the part that was just found completes the rule, and
// returns the earliest of the others. One part at least must be prose: the
// pieces of an identifier make no statement.
func (r *rule) holds(tokens []Token, latest map[*Concept]Span, found *Concept) (Span, bool) {
	last := latest[found]
	first, prose := last, !tokens[last.Start].Name
	for _, part := range r.parts {
		if part == found {
			continue
		}
		at, ok := latest[part]
		if !ok || at.End > last.Start || last.Start-at.End > r.reach {
			return Span{}, false
		}
		if at.Start < first.Start {
			first = at
		}
		prose = prose || !tokens[at.Start].Name
	}
	return first, prose
}

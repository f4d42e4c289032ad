package match

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

// Bounds on how much of a patch is read for its terms.
const (
	maxPatchLines = 20_000
	maxLineBytes  = 1000
)

// code is the text of a fixture's change and fix.
type code struct {
	change, fix []codeLine
	// uses gives, for each term of the change, the lines that have it.
	uses map[string][]int
	// pathTerms holds the terms of the change's file names.
	pathTerms map[string]bool
	// undone is the share of the change's added and removed lines that the fix takes back.
	undone float64
}

// A codeLine is one line of a patch.
type codeLine struct {
	file string
	// number counts in the new file. A removed line has that of the line before it.
	number int
	op     byte
	text   string
	terms  []meaning.Term
}

func readCode(f *fixture.Fixture) *code {
	var labelled []string
	for i := range f.MustFlag {
		for _, p := range f.MustFlag[i].Places() {
			labelled = append(labelled, path.Base(p.File))
		}
	}
	c := &code{
		change: readLines(f.Diff, labelled), fix: readLines(f.Fix, labelled),
		uses: map[string][]int{}, pathTerms: map[string]bool{},
	}
	for i, line := range c.change {
		for _, term := range line.terms {
			c.uses[term.Key] = append(c.uses[term.Key], i)
		}
	}
	for _, term := range meaning.Terms(prose.ScanCode(strings.Join(f.Files, " "))) {
		c.pathTerms[term.Key] = true
	}
	c.undone = shareUndone(c.change, c.fix)
	return c
}

func shareUndone(change, fix []codeLine) float64 {
	type edit struct {
		sign int
		text string
	}
	inFix := map[edit]bool{}
	for _, line := range fix {
		inFix[edit{lineSigns[line.op], line.text}] = true
	}
	edits, undone := 0, 0
	for _, line := range change {
		if sign := lineSigns[line.op]; sign != 0 && line.text != "" {
			edits++
			if inFix[edit{-sign, line.text}] {
				undone++
			}
		}
	}
	return float64(undone) / float64(max(1, edits))
}

// readLines returns the lines of a patch, beginning with those of the files that have
// the given base names.
func readLines(patch string, first []string) []codeLine {
	var labelled, others []diff.File
	for _, file := range diff.Parse(patch) {
		if slices.Contains(first, path.Base(file.Path())) {
			labelled = append(labelled, file)
		} else {
			others = append(others, file)
		}
	}
	var lines []codeLine
	for _, file := range append(labelled, others...) {
		for _, hunk := range file.Hunks {
			number := hunk.NewStart
			for _, line := range hunk.Lines[:min(len(hunk.Lines), maxPatchLines-len(lines))] {
				number = max(number, line.New)
				text := strings.TrimSpace(line.Text[:min(len(line.Text), maxLineBytes)])
				lines = append(lines, codeLine{file.Path(), number, line.Op, text, meaning.Terms(prose.ScanCode(text))})
			}
		}
	}
	return lines
}

// has reports whether the change has a term, in its code or in a file's name.
func (c *code) has(key string) bool { return len(c.uses[key]) > 0 || c.pathTerms[key] }

// isNamedIn reports whether a text has a word of the change that is rare enough
// to point at something.
func (c *code) isNamedIn(text string) bool {
	return slices.ContainsFunc(meaning.Terms(prose.Scan(text)), func(t meaning.Term) bool {
		return t.Rarity >= tellingRarity && c.has(t.Key) && strings.ContainsFunc(t.Key, unicode.IsLetter)
	})
}

// tellingRarity is that of a word which about one review comment in a hundred has.
const tellingRarity = 0.7

// weight is a term's rarity, and less for one that is all over the change.
func (c *code) weight(t meaning.Term) float64 {
	return t.Rarity / (1 + math.Log1p(float64(len(c.uses[t.Key])))/2)
}

// fixEvidence is what a fix tells of one defect.
type fixEvidence struct {
	code *code
	// specific gives each term of the fix and of the entry's text the share of its uses
	// in the change that are at the defect. One that the change lacks has 1.
	specific map[string]float64
	// altered holds the terms that the fix adds to the defect's file or takes out of it,
	// and norm is the Euclidean norm of their weights.
	altered map[string]bool
	norm    float64
	// cure is what the fix adds to that file.
	cure cure
}

// evidenceFor returns what the fix tells of a defect. If the fixture has several, the fix
// is that of the ones whose lines it shows, and for any other the result is nil.
func (c *code) evidenceFor(e *entry, only bool) *fixEvidence {
	if !only && !c.fixShows(e) {
		return nil
	}
	ev := &fixEvidence{code: c, specific: map[string]float64{}, altered: map[string]bool{}}
	inFile := func(line codeLine) bool {
		return slices.ContainsFunc(e.places, func(p fixture.Place) bool {
			return path.Base(p.File) == path.Base(line.file)
		})
	}
	renamed := !slices.ContainsFunc(c.fix, inFile)
	told, balance := maps.Clone(e.terms()), map[meaning.Term]int{}
	var ownLines []codeLine
	for _, line := range c.fix {
		// Of other files, such as tests and a changelog, only the changed lines count.
		own := renamed || inFile(line)
		if own {
			ownLines = append(ownLines, line)
		}
		for _, term := range line.terms {
			if own || line.op != ' ' {
				told[term.Key] = true
			}
			if own {
				balance[meaning.Term{Key: term.Key, Rarity: term.Rarity}] += lineSigns[line.op]
			}
		}
	}
	ev.cure = cureOf(ownLines)
	for key := range told {
		ev.specific[key] = c.shareAt(key, e.places)
	}
	byKey := func(a, b meaning.Term) int { return strings.Compare(a.Key, b.Key) }
	for _, term := range slices.SortedFunc(maps.Keys(balance), byKey) {
		if balance[term] != 0 {
			ev.altered[term.Key] = true
			ev.norm = math.Hypot(ev.norm, c.weight(term))
		}
	}
	return ev
}

var lineSigns = map[byte]int{'+': 1, '-': -1}

// fixShows reports whether the fix has a line that is also one of the entry's.
func (c *code) fixShows(e *entry) bool {
	own := map[string]bool{}
	for _, line := range c.change {
		if len(line.terms) > 1 && line.distanceTo(e.places) == 0 {
			own[line.text] = true
		}
	}
	return slices.ContainsFunc(c.fix, func(line codeLine) bool { return own[line.text] })
}

// shareAt returns the share of a term's uses in the change that are at the places.
func (c *code) shareAt(key string, places []fixture.Place) float64 {
	if len(c.uses[key]) == 0 {
		return 1
	}
	sum := 0.0
	for _, i := range c.uses[key] {
		steps := float64(c.change[i].distanceTo(places)) / nearLines
		sum += 1 / (1 + steps*steps)
	}
	return sum / float64(len(c.uses[key]))
}

// distanceTo counts the lines to the nearest place. With no place, all of the change is one.
func (l *codeLine) distanceTo(places []fixture.Place) int {
	if len(places) == 0 {
		return 0
	}
	nearest := maxPatchLines
	for _, p := range places {
		switch {
		case p.File != "" && p.File != l.file:
		case p.Lines.Start == 0:
			return 0
		default:
			nearest = min(nearest, linesBetween(p.Lines, fixture.Lines{Start: l.number, End: l.number}))
		}
	}
	return nearest
}

// compare returns the features sharedTerms and likeFix of a message, and the words that
// add most to them.
func (ev *fixEvidence) compare(finding *candidate) (shared, likeness float64, words []string) {
	var dot, norm float64
	gains := map[string]float64{}
	for _, term := range finding.terms() {
		weight := ev.code.weight(term)
		norm = math.Hypot(norm, weight)
		if ev.altered[term.Key] {
			dot += weight * weight
		}
		gain := term.Rarity * ev.specific[term.Key]
		shared += gain
		if gain >= tellingGain {
			gains[term.Word] += gain
		}
	}
	words = slices.SortedFunc(maps.Keys(gains), func(a, b string) int {
		return cmp.Or(cmp.Compare(gains[b], gains[a]), strings.Compare(a, b))
	})
	if dot > 0 {
		// Where the change is the fix reversed, every remark on it has the terms that the fix alters.
		likeness = math.Sqrt(dot/(norm*ev.norm)) * (1 - ev.code.undone)
	}
	return math.Log1p(shared), max(likeness, ev.cure.likeness(finding.pieces())), words
}

// tellingGain is the least that a word has to add to be named in an explanation.
const tellingGain = 0.4

package meaning

import (
	"math"
	"slices"
	"strings"
)

// PairFeatures is the evidence that a passage reports a description, or the
// weights of that evidence.
type PairFeatures [numPairFeatures]float64

const (
	pairBias = iota
	// overlap joins the share of the description that the passage meets with
	// the share of the passage that the description meets.
	overlap
	// claim is the share of the description's prose that is met: the right
	// identifiers alone show only the right place.
	claim
	// headline is the share of the passage's opening clause that is met. It
	// counts less for a brief description, which cannot meet much.
	headline
	// cause is the share of the description's opening clause that is met. The
	// rest gives consequences, which a finding may leave out or tell otherwise.
	cause
	// concepts is the cosine of the synonyms and defects that the two mention.
	concepts
	// sameDefect is the share of the passage that names the description's kind of
	// defect. A terse "path traversal" meets little else of a full description.
	sameDefect
	// rival is how much better the passage fits another entry of the fixture.
	rival
	// neutral is set for a passage that finds no fault, such as a summary.
	neutral
	// The rest grow with the description's brevity (terse). A few words are soon
	// repeated (echo), so it matters more that the defect they name goes
	// unmentioned (otherDefect), or is found in other code (otherName).
	terse
	echo
	otherDefect
	otherName
	numPairFeatures
)

// A reference is a description, or an example that serves as one.
type reference struct {
	*bag
	// telling holds the weights of the terms, less for those that the fixture's
	// other descriptions have too: they are the topic of the whole change.
	telling []float64
	brevity float64 // from 0 to 1
	// defectShare is the part of its weight that goes to naming a defect.
	defectShare float64
	// foreign is set for a description that is not in English.
	foreign bool
}

// briefWeight is the weight of a description of brevity ½: about ten words.
const briefWeight = 5

func newReference(b *bag) *reference {
	r := &reference{bag: b, brevity: 1 / (1 + b.weight*b.weight/(briefWeight*briefWeight))}
	for _, t := range b.terms {
		r.telling = append(r.telling, t.weight)
		if t.role&inDefect != 0 {
			r.defectShare += t.weight / b.weight
		}
	}
	return r
}

// discountShared lowers the weight of the terms that several descriptions have.
func discountShared(descriptions []*reference) {
	count := map[int32]int{}
	for _, r := range descriptions {
		for _, t := range r.terms {
			count[t.id]++
		}
	}
	for _, r := range descriptions {
		for i, t := range r.terms {
			r.telling[i] /= 1 + float64(min(2, count[t.id]-1))/2
		}
	}
}

// A comparison is what a passage has in common with a reference.
type comparison struct {
	features PairFeatures
	// grounded is false if the two share nothing but code, as when the passage
	// merely quotes the diff.
	grounded bool
	// elsewhere is set if a brief reference is about one piece of code, and the
	// passage about another.
	elsewhere bool
}

// compare returns all features but rival.
func (r *reference) compare(passage *vector) comparison {
	var met, all, proseMet, prose, openingMet, opening, defectMet, conceptDot float64
	sharesName := false
	for i := range r.terms {
		t := &r.terms[i]
		if t.role&(isSynonyms|isDefect) != 0 {
			conceptDot += t.weight * passage.weights[t.id]
		}
		if t.role&isSynonyms != 0 {
			continue
		}
		credit, weight := passage.credit(t), r.telling[i]
		met += credit * weight
		all += weight
		if t.role&(isProse|isDefect) != 0 {
			proseMet += credit * weight
			prose += weight
		}
		if t.role&inHead != 0 {
			openingMet += credit * weight
			opening += weight
		}
		if t.role&isDefect != 0 {
			defectMet = max(defectMet, credit)
		}
		sharesName = sharesName || t.role&isName != 0 && passage.holds.has(t.id)
	}
	c := comparison{features: PairFeatures{pairBias: 1}}
	if met == 0 {
		return c
	}
	var explained, headMet, naming, sameKind float64
	for i := range passage.terms {
		if t := &passage.terms[i]; t.role&isSynonyms == 0 {
			credit := r.credit(t)
			explained += credit * t.weight
			if t.role&inDefect != 0 {
				naming += credit * t.weight
			}
			if t.role&isDefect != 0 {
				sameKind = max(sameKind, credit)
			}
			if t.role&inHead != 0 {
				headMet += credit * t.weight
			}
			c.grounded = c.grounded || credit > 0 && t.role&isProse != 0
			sharesName = sharesName || t.role&isName != 0 && r.holds.has(t.id)
		}
	}
	c.grounded = c.grounded || passage.accuses
	recall, precision := met/all, ratio(explained, passage.weight)
	f := &c.features
	f[overlap] = math.Cbrt(recall * recall * precision)
	f[claim] = ratio(proseMet, prose)
	f[headline] = (1 - r.brevity) * ratio(headMet, passage.headWeight)
	f[cause] = ratio(openingMet, opening)
	f[sameDefect] = (1 - r.brevity) * sameKind * ratio(naming, passage.weight)
	f[concepts] = ratio(conceptDot, r.conceptNorm*passage.conceptNorm)
	f[terse] = r.brevity
	f[echo] = r.brevity * precision
	f[otherDefect] = r.brevity * r.defectShare * (1 - defectMet)
	if !passage.complains {
		f[neutral] = 1
	}
	if r.names > 0 && passage.names > 0 && !sharesName {
		f[otherName] = r.brevity * defectMet
		c.elsewhere = r.weight < briefWeight && r.callDiffers(passage.bag)
	}
	return c
}

func (r *reference) callDiffers(passage *bag) bool {
	return slices.ContainsFunc(r.calls, func(own int32) bool {
		return slices.ContainsFunc(passage.calls, func(other int32) bool { return own != other })
	})
}

// logit returns the log-odds that the passage reports the reference.
func (c *comparison) logit(weights *PairFeatures) float64 {
	z := logit(weights[:], c.features[:])
	if c.elsewhere {
		return min(z, doubtful)
	}
	return z
}

// kinship is the share of r that other has too. An entry is no rival to one
// that says the same.
func (r *reference) kinship(other *reference) float64 {
	shared := 0.0
	for i := range r.terms {
		if t := &r.terms[i]; t.role&isSynonyms == 0 && other.holds.has(t.id) {
			shared += t.weight
		}
	}
	return ratio(shared, math.Sqrt(r.weight*max(r.weight, other.weight)))
}

// maxWords is the most words that explain a verdict.
const maxWords = 5

// appendWords appends the weightiest words of the passage that r meets.
func (r *reference) appendWords(words []string, passage *bag) []string {
	for _, wanted := range []role{isDefect, 0} {
		for i := 0; i < len(passage.terms) && len(words) < maxWords; i++ {
			t := &passage.terms[i]
			if t.role&(isDefect|isSynonyms) == wanted && r.credit(t) > 0 &&
				!slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, t.word) }) {
				words = append(words, t.word)
			}
		}
	}
	return words
}

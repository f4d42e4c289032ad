package match

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

// A basis is the evidence that a verdict rests on.
type basis int

const (
	// byFields is for an entry that asks nothing of the message, or has nothing to ask.
	byFields basis = iota
	byExample
	byKeyword
	byDescription
	byFix
)

// Features is the evidence that a finding reports a defect whose fix is known, or the
// weights of that evidence in a logistic regression.
type Features [numFeatures]float64

const (
	bias = iota
	// near is the finding's nearness to the entry's lines.
	near
	// noLines is set if either has no lines to compare.
	noLines
	// means is the log-odds that the message means the description, scaled to about 0 to 2.
	means
	// sharedTerms grows with the terms that the message shares with the fix or the
	// description. Those that the change also uses elsewhere count less.
	sharedTerms
	// likeFix is the greater of two likenesses: to the terms that the fix alters, as far as the
	// fix is more than the change reversed, and to the code that it adds.
	likeFix
	numFeatures
)

// fixWeights is fitted by tools/realbugs.
var fixWeights = Features{-6.46, 2.36, 1.76, 1.76, 2.45, 2.67}

// Bounds on the confidence that comes of weighing place and text together.
const (
	matchAt        = 0.45
	uncertainAbove = 0.1
	uncertainBelow = 0.8
)

// Bounds on the confidence where there is a fix.
const (
	// fixMatchAt is above ½ because the reviews that the weights were fitted on are strong.
	fixMatchAt = 0.55
	// fixUncertainAbove is low because a commit message may share no word with a right comment.
	fixUncertainAbove = 0.03
	// A judge also checks the verdicts in this wider band. They are right too often to be
	// called guesses, but most of what a judge would leave wrong is among them.
	checkAbove = 0.01
	checkBelow = 0.95
)

// Log-odds, for an entry without a fix.
const (
	// mostOdds bounds those of a text, and a keyword has keywordOdds.
	mostOdds    = 6
	keywordOdds = 3
	// The entry's very lines add onLineOdds. Other lines take off up to offLineOdds.
	onLineOdds  = 1
	offLineOdds = 1
)

// weigh gives f the rules' verdict. Its place, severity and category have been checked.
func (c *comparison) weigh(f *fit, e *entry) {
	finding := &c.findings[f.finding]
	switch {
	case f.sense.Exact:
		f.basis = byExample
		f.note(textField, f.sense.Match)
		f.confidence = f.sense.Confidence
		f.reports = f.sense.Match && f.placing.inReach()
		f.doubtful = f.sense.Match && !f.reports && f.placing.position != otherFile && !f.barred
		return
	case !e.HasText():
		c.weighFields(f, e)
		return
	}
	f.keyword, f.keywordUse = findKeyword(e.keywords, finding)
	f.note(textField, f.keywordUse >= negated || f.sense.Match)
	weighText(f, e)
	if f.barred {
		f.doubtful = false
		return
	}
	// A person's example, or keyword, outranks a likeness to the fix.
	if fix := e.fix(); fix != nil && e.described && f.keywordUse < negated && !f.sense.Taught {
		c.weighFix(f, fix)
	} else if e.isDefect {
		weighPlace(f)
	}
	// Where the description says nothing, the other conditions decide, as they do without one.
	if !f.reports && fieldsSuffice(f, e) && e.saysNothing() && len(finding.terms()) > 0 {
		f.basis, f.reports, f.doubtful = byFields, true, true
	}
	if f.reports && e.isDefect && c.isVague(f, e) {
		f.vague, f.reports, f.doubtful = true, false, true
	}
	if f.placing.position != otherFile && (f.sense.Foreign || finding.message().Text.Foreign) {
		f.doubtful = true
	}
	if !f.reports && (!f.doubtful || f.slight) && e.isDefect && f.placing.onLines {
		f.doubtful, f.slight, f.byPlace = true, false, true
	}
}

// inReach reports whether the rules may take a finding at this place for a catch.
func (p *placing) inReach() bool {
	return p.position == inPlace || p.position != otherFile && p.distance <= farthest
}

// fieldsSuffice reports whether the conditions other than the text make a catch of a finding,
// if the entry has no text. Where a format gives no place, a fix is the better evidence.
func fieldsSuffice(f *fit, e *entry) bool {
	hold := f.checked&^textField != 0 && f.failed&^textField == 0
	return hold && (!f.misplaced() || f.placing.onLines || e.fix() == nil)
}

// weighFields decides for an entry that asks nothing of the message. A fix puts a catch in
// doubt if the message is unlike it.
func (c *comparison) weighFields(f *fit, e *entry) {
	switch {
	case f.barred:
	case fieldsSuffice(f, e):
		f.reports, f.confidence = true, 1
		if fix := e.fix(); fix != nil {
			features, _ := c.features(f, fix)
			f.confidence = c.target.matcher.confidence(features)
			f.doubtful = f.confidence < uncertainBelow
		}
	case e.fix() != nil:
		c.weighFix(f, e.fix())
	}
}

// weighText decides by the message alone.
func weighText(f *fit, e *entry) {
	f.basis, f.words = byDescription, f.sense.Words
	f.confidence, f.reports = f.sense.Confidence, f.sense.Match
	f.doubtful = f.sense.Uncertain && e.described
	switch sure := f.reports && !f.doubtful; {
	case f.keywordUse == asserted, f.keywordUse >= negated && !sure:
		f.basis = byKeyword
		f.confidence, f.reports = max(f.confidence, probability(keywordOdds)), true
		f.doubtful = f.keywordUse != asserted
	case f.keywordUse != absent && !sure:
		f.doubtful = true
	}
}

// weighPlace revises the verdict on the message by where the finding is. A sure message
// nearby is a catch, and so is a fair one right on the line. The place changes the guess,
// but settles no doubt.
func weighPlace(f *fit) {
	p := &f.placing
	if p.position == otherFile {
		f.reports, f.doubtful = false, false
		return
	}
	if !p.hasDistance {
		return
	}
	shift := onLineOdds * p.nearness()
	if !p.onLines {
		shift = -offLineOdds * (1 - p.nearness())
	}
	if !f.sense.Denies {
		f.confidence = probability(logOdds(f.confidence) + shift)
	}
	f.reports = f.confidence >= matchAt && p.inReach()
	if !p.onLines {
		f.doubtful = f.confidence > uncertainAbove && (f.doubtful || f.confidence < uncertainBelow || !p.inReach())
	}
}

// weighFix decides by place, description and fix together.
func (c *comparison) weighFix(f *fit, fix *fixEvidence) {
	features, words := c.features(f, fix)
	f.basis, f.words = byFix, words
	f.confidence = c.target.matcher.confidence(features)
	// A message that surely means the description loses only its certainty for being unlike the fix.
	if f.sense.Match && !f.sense.Uncertain && (f.placing.onLines || features[noLines] == 1) {
		f.confidence = max(f.confidence, fixMatchAt)
	}
	fits := f.confidence >= fixMatchAt && !f.sense.Denies && f.keywordUse != dismissed
	f.failed &^= textField
	f.note(textField, fits)
	f.reports = fits && f.placing.inReach()
	switch {
	case f.reports:
		f.doubtful = f.confidence < uncertainBelow
	case f.placing.position == otherFile:
		f.doubtful = f.confidence > uncertainAbove
	default:
		f.doubtful = f.confidence > fixUncertainAbove || f.sense.Match || f.keywordUse != absent
	}
	if c.hasJudge && !f.doubtful && f.confidence > checkAbove && f.confidence < checkBelow {
		f.doubtful, f.slight = true, true
	}
}

func (c *comparison) features(f *fit, fix *fixEvidence) (Features, []string) {
	x := Features{bias: 1, near: f.placing.nearness(), means: 1 + logOdds(f.sense.Confidence)/mostOdds}
	if !f.placing.hasDistance && f.placing.position != otherFile {
		x[noLines] = 1
	}
	var words []string
	x[sharedTerms], x[likeFix], words = fix.compare(&c.findings[f.finding])
	return x, words
}

func (m *Matcher) confidence(x Features) float64 {
	sum := 0.0
	for i, weight := range m.weights {
		// The conversion forbids a fused multiply-add, which rounds differently.
		sum += float64(weight * x[i])
	}
	return probability(sum)
}

// probability is rounded, so that machines agree on verdicts.
func probability(logOdds float64) float64 { return math.Round(1e4/(1+math.Exp(-logOdds))) / 1e4 }

func logOdds(p float64) float64 { return min(max(math.Log(p/(1-p)), -mostOdds), mostOdds) }

// isVague reports whether a finding gives no place, where the entry has one, and names
// nothing of the change either: no identifier, and at most one of its plain words or the
// description's. The keywords, and the names of kinds of defect, do not count.
func (c *comparison) isVague(f *fit, e *entry) bool {
	if f.placing.position != unplaced || f.placing.given != (fixture.Place{}) || c.target.fixture.Diff == "" {
		return false
	}
	code, words := c.target.code(), 0
	tokens := slices.DeleteFunc(c.findings[f.finding].message().Text.Particulars(), func(t prose.Token) bool {
		return !t.Name && slices.ContainsFunc(e.keywords, func(k keyword) bool { return k.has(t) })
	})
	for _, term := range meaning.Terms(tokens) {
		if code.has(term.Key) || e.terms()[term.Key] {
			words++
		}
	}
	named := slices.ContainsFunc(tokens, func(t prose.Token) bool { return t.Name && code.has(t.Stem) })
	return !named && words < 2
}

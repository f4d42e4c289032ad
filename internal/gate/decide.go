package gate

import (
	"cmp"
	"math"
	"slices"
)

// asideLimit is how many single fixtures are pursued, in each direction, when the
// outcome cannot change the verdict.
const asideLimit = 20

// Decide reads the evidence so far. Call it first with no After trials, then
// fetch what it wants and call it again, until Want is nil. An element of Want
// is never less than the trials that its fixture has.
//
// Whatever it reports as proven stands even while it wants more. A finished run
// gives the same decision whether or not its fixtures are then marked Spent. Do
// not mark those of an unfinished run, or its open questions will look closed.
func Decide(fixtures []Fixture, s Settings) Decision {
	d := decider{settings: s, looks: s.looks(), want: make([]int, len(fixtures))}
	for i := range fixtures {
		d.want[i] = len(fixtures[i].After)
		d.ask(member{Fixture: &fixtures[i], index: i}, s.firstFor(&fixtures[i]))
	}
	d.firstPass = d.open

	var decision Decision
	decision.Breaches, decision.Doubts = d.floors(fixtures)
	losses, gains := d.leads(fixtures)
	d.settle(losses)
	d.settle(gains)

	var regressions, ungated, suspicions, improvements []finding
	for _, l := range losses {
		switch {
		case l.proven:
			regressions = l.findings(regressions, s.gates)
			ungated = l.findings(ungated, func(scope Scope) bool { return !s.gates(scope) })
		case l.group.gated && (l.open || l.factor >= math.Log(noteworthy)):
			suspicions = l.findings(suspicions, s.gates)
		}
	}
	for _, l := range gains {
		if l.proven {
			improvements = l.findings(improvements, func(Scope) bool { return true })
		}
	}
	told := story{}
	decision.Regressions = told.tell(regressions)
	decision.Ungated = story{}.tell(ungated)
	decision.Gains = story{}.tell(improvements)
	decision.Suspicions = slices.DeleteFunc(told.tell(suspicions), func(s Shift) bool { return !s.Headline })
	if len(decision.Suspicions) == 0 {
		decision.Suspicions = nil
	}
	if d.open {
		decision.Want = d.want
	}
	return decision
}

// A decider gathers the trials that one call of Decide wants.
type decider struct {
	settings Settings
	looks    []int
	want     []int
	// open is set once any trial is wanted, and firstPass while the first pass
	// is unfinished, which is no time to spend on a hunch.
	open, firstPass bool
}

func (d *decider) ask(of member, n int) {
	if !of.Spent && n > d.want[of.index] {
		d.want[of.index] = n
		d.open = true
	}
}

// pursue asks for the trials that look n needs.
func (d *decider) pursue(members []member, n int) {
	if d.firstPass {
		return
	}
	for _, of := range members {
		d.ask(of, n)
	}
}

// A lead is a group that has moved in one measure, by luck or otherwise.
type lead struct {
	*screen
	group *group
	alpha float64
	// factor is the log Bayes factor for the move being real.
	factor float64
	// pursued is set if the lead deserves more trials, and open if it is to get them.
	pursued, open, proven bool
}

// decisive reports whether proving the lead would fail the run.
func (l *lead) decisive() bool {
	return l.direction == worse && l.group.gated
}

// leads lists the groups that moved, in each direction.
func (d *decider) leads(fixtures []Fixture) (losses, gains []*lead) {
	populations := map[population][]*group{}
	for _, m := range measures {
		groups, ok := populations[m.population()]
		if !ok {
			groups = groupsOf(fixtures, m.population(), (*Fixture).comparable)
			apportion(groups, d.settings.gates)
			populations[m.population()] = groups
		}
		screens := map[direction]*screen{}
		for _, g := range groups {
			if !slices.ContainsFunc(g.members, m.varies) {
				continue
			}
			fall := m.fall(g.members, worse)
			if math.Abs(fall) < tiny {
				continue
			}
			way, list := worse, &losses
			if fall < 0 {
				way, list = better, &gains
			}
			if screens[way] == nil {
				screens[way] = newScreen(m, way, groups)
			}
			l := &lead{screen: screens[way], group: g, alpha: d.settings.shiftAlarm() * m.share * g.share}
			l.factor = l.weigh(g.members)
			*list = append(*list, l)
		}
	}
	return losses, gains
}

// settle tests the leads of one direction, and asks for trials for the promising.
func (d *decider) settle(leads []*lead) {
	var singles, groups []*lead
	for _, l := range leads {
		if len(l.group.members) == 1 {
			singles = append(singles, l)
		} else {
			groups = append(groups, l)
		}
	}

	// blind holds the fixtures whose own tests will settle their total loss.
	type loss struct {
		measure measure
		fixture int
	}
	blind := map[loss]bool{}
	for _, l := range singles {
		l.pursued = d.promising(l, l.group.members)
		if of := l.group.members[0]; l.pursued && (l.group.gated || l.direction == better) && l.blind(of) {
			blind[loss{l.measure, of.index}] = true
		}
	}

	failed := false
	for _, l := range groups {
		l.pursued = d.promising(l, l.group.members)
		// One blind fixture is no reason to pay for its neighbours.
		i := slices.IndexFunc(l.group.members, func(of member) bool { return blind[loss{l.measure, of.index}] && l.blind(of) })
		if l.pursued && i >= 0 {
			l.pursued = d.promising(l, slices.Concat(l.group.members[:i], l.group.members[i+1:]))
		}
		d.test(l)
		failed = failed || l.proven && l.decisive()
	}

	slices.SortStableFunc(singles, func(a, b *lead) int { return cmp.Compare(b.factor, a.factor) })
	asides := map[int]bool{}
	for _, l := range singles {
		if fixture := l.group.members[0].index; l.pursued && (failed || !l.decisive()) {
			if l.pursued = asides[fixture] || len(asides) < asideLimit; l.pursued {
				asides[fixture] = true
			}
		}
		d.test(l)
	}
}

// promising reports whether these members of a lead make it worth more trials.
func (d *decider) promising(l *lead, members []member) bool {
	bar := suspectGroup
	switch {
	case !l.decisive():
		bar = suspectAside
	case len(l.group.members) == 1:
		bar = suspectFixture
	case l.group.labels[len(l.group.labels)-1].scope == ScopeSuite:
		bar = suspectSuite
	}
	if l.weigh(members) >= math.Log(bar) && l.measure.fall(members, l.direction) > tiny {
		return l.provable(l.group.members, d.looks[len(d.looks)-1], l.alpha)
	}
	// The screen expects a common drop. A few steep ones, against a baseline too
	// short to show that the rest are steady, show in the test itself.
	return len(members) > 1 && significant(l.measure.strata(members, d.looks[0], l.direction), l.alpha)
}

func (d *decider) test(l *lead) {
	var next int
	l.proven, next = l.measure.sequence(l.group.members, l.direction, d.looks, l.alpha).follow(l.pursued)
	if l.open = l.pursued && next > 0; l.open {
		d.pursue(l.group.members, next)
	}
}

// findings appends the lead to dst, under each label whose scope keep accepts.
func (l *lead) findings(dst []finding, keep func(Scope) bool) []finding {
	var shift *Shift
	for _, name := range l.group.labels {
		if !keep(name.scope) {
			continue
		}
		if shift == nil {
			shift = new(l.measure.shift(l.group, l.direction))
		}
		dst = append(dst, finding{shift.labelled(name), l.measure, l.direction, l.group.members})
	}
	return dst
}

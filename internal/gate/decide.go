package gate

// Decide reads the evidence so far. Call it first with no After trials, then
// fetch what it wants and call it again, until Want is nil. An element of Want
// is never less than the trials that its fixture has.
//
// What it reports as proven needs no more trials, even while it wants some. A
// finished run gives the same decision whether or not its fixtures are then
// marked Spent. Do not mark those of an unfinished run, or its open questions
// will look closed.
func Decide(fixtures []Fixture, s Settings) Decision {
	d := newDecider(fixtures, s)
	var decision Decision
	decision.Breaches, decision.Doubts = d.floors(fixtures)
	losses, gains := d.leads(fixtures)
	d.failed = len(decision.Breaches) > 0
	d.settle(losses)
	d.settle(gains)

	var regressions, ungated, suspicions, improvements []finding
	for _, l := range losses {
		switch {
		case l.proven:
			regressions = l.findings(regressions, s.Gates)
			ungated = l.findings(ungated, func(scope Scope) bool { return !s.Gates(scope) })
		case l.group.gated && (l.open || l.noteworthy()):
			suspicions = l.findings(suspicions, s.Gates)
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
	decision.Suspicions = Headlines(told.tell(suspicions))
	if d.open {
		decision.Want = d.want
	} else if len(decision.Regressions)+len(decision.Breaches) == 0 {
		decision.Untestable = d.untestable(losses, gains, len(fixtures))
	}
	return decision
}

// DecideFloors is Decide for the first pass and the floors alone.
func DecideFloors(fixtures []Fixture, s Settings) Decision {
	d := newDecider(fixtures, s)
	var decision Decision
	decision.Breaches, decision.Doubts = d.floors(fixtures)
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
	// failed is set once the verdict is certain, which leaves only the story to tell.
	failed bool
	// lasting is set once invalid answers are proven to have risen across the
	// suite, so that no group has to show again that they are not a burst.
	lasting bool
}

// newDecider starts by asking for the first pass.
func newDecider(fixtures []Fixture, s Settings) *decider {
	d := &decider{settings: s, looks: s.Looks(), want: make([]int, len(fixtures))}
	for i := range fixtures {
		d.want[i] = len(fixtures[i].After)
		d.ask(member{Fixture: &fixtures[i], index: i}, s.FirstFor(&fixtures[i]))
	}
	d.firstPass = d.open
	return d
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

package gate

import (
	"cmp"
	"math"
	"slices"
)

// asideLimit is how many single fixtures are confirmed, in each direction, when
// the outcome cannot change the verdict.
const asideLimit = 20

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
	populations := gatedGroups(fixtures, d.settings)
	for _, m := range measures {
		groups := populations[m.population()]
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
			l := &lead{screen: screens[way], group: g, alpha: d.settings.ShiftAlarm() * m.share * g.share}
			l.factor = l.weigh(g.members)
			*list = append(*list, l)
		}
	}
	return losses, gains
}

// settle tests the leads of one direction, and asks for trials for the promising.
func (d *decider) settle(leads []*lead) {
	d.lasting = slices.ContainsFunc(leads, func(l *lead) bool {
		if l.measure.metric != Invalid || !l.decisive() || l.group.breadth() != wholeSuite {
			return false
		}
		proven, _ := d.follow(l)
		return proven
	})
	for _, l := range leads {
		l.proven, _ = d.follow(l)
		d.failed = d.failed || l.proven && l.decisive()
	}

	// Start from the narrowest, so that a wide group knows of the causes within it.
	slices.SortStableFunc(leads, func(a, b *lead) int {
		return cmp.Or(cmp.Compare(a.group.breadth(), b.group.breadth()), cmp.Compare(b.factor, a.factor))
	})
	known := causes{blind: map[measured]bool{}, strongest: map[measure]*lead{}}
	asides := map[int]bool{}
	for _, l := range leads {
		aside := d.failed || !l.decisive()
		l.pursued = !l.proven && l.promising(l.group.members, d.looks, aside)
		if l.pursued {
			rest := known.without(l)
			l.pursued = len(rest) == len(l.group.members) || l.promising(rest, d.looks, false)
		}
		if (l.pursued || l.proven) && aside && l.group.breadth() == oneFixture {
			fixture := l.group.members[0].index
			if len(asides) < asideLimit {
				asides[fixture] = true
			}
			l.pursued = l.pursued && asides[fixture]
		}
		if l.pursued {
			var next int
			l.proven, next = d.follow(l)
			l.open = next > 0
			d.pursue(l.group.members, next)
		}
		known.add(l)
	}
}

func (d *decider) follow(l *lead) (proven bool, next int) {
	q := l.measure.sequence(l.group.members, l.direction, d.looks, l.alpha)
	if d.lasting {
		q.burst = ""
	}
	return q.follow(l.pursued)
}

type measured struct {
	measure measure
	fixture int
}

// causes holds the narrow leads that are proven or being pursued. One of them
// alone is no reason to pay for trials of its neighbours.
type causes struct {
	blind map[measured]bool
	// strongest is the best supported category or tag.
	strongest map[measure]*lead
}

// add must be given the leads of one breadth from the best supported down.
func (c causes) add(l *lead) {
	if !l.proven && !l.open || l.direction == worse && !l.group.gated {
		return
	}
	switch of := l.group.members[0]; {
	case l.group.breadth() == oneFixture && l.blind(of):
		c.blind[measured{l.measure, of.index}] = true
	case l.group.breadth() == someFixtures && c.strongest[l.measure] == nil:
		c.strongest[l.measure] = l
	}
}

// without gives the lead's members, less those of one narrower cause if it has any.
func (c causes) without(l *lead) []member {
	members := l.group.members
	cause := c.strongest[l.measure]
	switch {
	case l.group.breadth() == oneFixture:
		return members
	case l.group.breadth() == wholeSuite && cause != nil && 2*len(cause.group.members) <= len(members):
		in := map[int]bool{}
		for _, of := range cause.group.members {
			in[of.index] = true
		}
		return slices.DeleteFunc(slices.Clone(members), func(of member) bool { return in[of.index] })
	}
	i := slices.IndexFunc(members, func(of member) bool {
		return c.blind[measured{l.measure, of.index}] && l.blind(of)
	})
	if i < 0 {
		return members
	}
	return slices.Concat(members[:i], members[i+1:])
}

// findings appends the lead to dst, under each label whose scope keep accepts.
func (l *lead) findings(dst []finding, keep func(Scope) bool) []finding {
	return l.measure.findings(dst, l.group, l.direction, keep)
}

func (m measure) findings(dst []finding, g *group, d direction, keep func(Scope) bool) []finding {
	var shift *Shift
	for _, name := range g.labels {
		if !keep(name.scope) {
			continue
		}
		if shift == nil {
			shift = new(m.shift(g, d))
		}
		dst = append(dst, finding{shift.labelled(name), m, d, g.members})
	}
	return dst
}

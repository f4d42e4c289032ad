package gate

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
)

// scopes is in order from the narrowest, with each one's part of a measure's
// false-alarm rate. Within a scope, the groups share alike.
var scopes = []struct {
	scope Scope
	share float64
}{{ScopeFixture, 0.3}, {ScopeCategory, 0.25}, {ScopeTag, 0.1}, {ScopeSuite, 0.35}}

func (s Scope) rank() int {
	for i := range scopes {
		if scopes[i].scope == s {
			return i
		}
	}
	return len(scopes)
}

// A label is a name under which a group is reported.
type label struct {
	scope             Scope
	name, expectation string
}

func (l label) compare(o label) int {
	return cmp.Or(cmp.Compare(l.scope.rank(), o.scope.rank()), cmp.Compare(l.name, o.name),
		cmp.Compare(l.expectation, o.expectation))
}

// A group is a set of members that is tested as one. Scopes with the same
// members are one group with several labels, and pool their false-alarm rates.
type group struct {
	// labels starts with the narrowest scope.
	labels  []label
	members []member
	// share is the group's part of a measure's false-alarm rate.
	share float64
	// gated is set if any label's scope is.
	gated bool
}

// A breadth says how much of the suite a group covers, whatever its labels.
type breadth int

const (
	oneFixture breadth = iota
	someFixtures
	wholeSuite
)

func (g *group) breadth() breadth {
	switch {
	case len(g.members) == 1:
		return oneFixture
	case g.holdsSuite():
		return wholeSuite
	}
	return someFixtures
}

func (g *group) holdsSuite() bool {
	return g.labels[len(g.labels)-1].scope == ScopeSuite
}

func (g *group) names() []string {
	names := make([]string, len(g.members))
	for i, of := range g.members {
		names[i] = of.Name
	}
	return names
}

// A population is the fixtures or expectations to which a measure applies.
type population int

const (
	everyExpectation population = iota
	everyFixture
	cleanFixtures
	defectFixtures
)

func (p population) holds(f *Fixture) bool {
	switch p {
	case cleanFixtures:
		return len(f.Expectations) == 0
	case defectFixtures:
		return len(f.Expectations) > 0
	}
	return true
}

func (m measure) population() population {
	switch {
	case m.metric == Recall:
		return everyExpectation
	case m.kind == NoiseClean || m.kind == NoiseCleanComments:
		return cleanFixtures
	case m.metric == Misplaced || m.kind == NoiseExtraComments:
		return defectFixtures
	}
	return everyFixture
}

// groupsOf lists the groups in every scope, among the fixtures that keep accepts.
func groupsOf(fixtures []Fixture, p population, keep func(*Fixture) bool) []*group {
	var groups []*group
	alone := make([][]*group, len(fixtures)) // each fixture's own groups
	wide := map[label][]member{}
	for i := range fixtures {
		f := &fixtures[i]
		if !keep(f) || !p.holds(f) {
			continue
		}
		whole := member{Fixture: f, index: i}
		own := func(of member, expectation string) {
			name := label{ScopeFixture, f.Name, expectation}
			groups = append(groups, &group{labels: []label{name}, members: []member{of}})
		}
		join := func(scope Scope, name string, entry int) {
			if name == "" {
				return
			}
			l := label{scope: scope, name: name}
			members := wide[l]
			if len(members) == 0 || members[len(members)-1].index != i {
				members = append(members, member{Fixture: f, index: i})
				wide[l] = members
			}
			if last := &members[len(members)-1]; p == everyExpectation && !slices.Contains(last.entries, entry) {
				last.entries = append(last.entries, entry)
			}
		}
		joinSuite := func(entry int) {
			join(ScopeSuite, string(ScopeSuite), entry)
			for _, tag := range f.Tags {
				join(ScopeTag, tag, entry)
			}
		}

		start := len(groups)
		for e, x := range f.Expectations {
			if p == everyExpectation {
				if x.KnownMiss {
					continue
				}
				whole.entries = append(whole.entries, e)
				own(member{f, i, []int{e}}, x.ID)
				joinSuite(e)
			}
			join(ScopeCategory, x.Category, e)
			for _, tag := range x.Tags {
				join(ScopeTag, tag, e)
			}
		}
		if p != everyExpectation {
			joinSuite(0)
		}
		if p != everyExpectation || len(whole.entries) > 1 {
			own(whole, "")
		}
		alone[i] = groups[start:len(groups):len(groups)]
	}

	same := map[string]*group{}
	for _, l := range slices.SortedFunc(maps.Keys(wide), label.compare) {
		members := wide[l]
		key := memberKey(members)
		g := same[key]
		if g == nil && len(members) == 1 {
			g = withEntries(alone[members[0].index], members[0].entries)
		}
		if g == nil {
			g = &group{members: members}
			groups = append(groups, g)
		}
		same[key] = g
		g.labels = append(g.labels, l)
	}
	return groups
}

// gatedGroups lists each population's groups that can be compared, with their shares.
func gatedGroups(fixtures []Fixture, s Settings) map[population][]*group {
	groups := map[population][]*group{}
	for _, p := range []population{everyExpectation, everyFixture, cleanFixtures, defectFixtures} {
		groups[p] = groupsOf(fixtures, p, (*Fixture).comparable)
		apportion(groups[p], s.Gates)
	}
	return groups
}

// withEntries finds, among one fixture's groups, that of these entries, or nil.
func withEntries(groups []*group, entries []int) *group {
	for _, g := range groups {
		if slices.Equal(g.members[0].entries, entries) {
			return g
		}
	}
	return nil
}

func memberKey(members []member) string {
	var key []byte
	for _, of := range members {
		key = binary.AppendUvarint(key, uint64(of.index))
		key = binary.AppendUvarint(key, uint64(len(of.entries)))
		for _, e := range of.entries {
			key = binary.AppendUvarint(key, uint64(e))
		}
	}
	return string(key)
}

// apportion sets the groups' shares so that the gated ones sum to 1. A group
// that is not gated cannot raise a false alarm, so its share is taken from none.
func apportion(groups []*group, gates func(Scope) bool) {
	counts := make([]float64, len(scopes))
	for _, g := range groups {
		for _, l := range g.labels {
			counts[l.scope.rank()]++
		}
	}
	total := 0.0
	for i, s := range scopes {
		if counts[i] > 0 && gates(s.scope) {
			total += s.share
		}
	}
	for _, g := range groups {
		var gated, ungated float64
		for _, l := range g.labels {
			i := l.scope.rank()
			if share := scopes[i].share / counts[i]; gates(l.scope) {
				gated += share / total
			} else {
				ungated += share
			}
		}
		g.gated = gated > 0
		g.share = cmp.Or(gated, ungated)
	}
}

// comparable reports whether the fixture has, or may yet get, trials on both sides.
func (f *Fixture) comparable() bool {
	return len(f.Before) > 0 && f.answerable()
}

func (f *Fixture) answerable() bool {
	return len(f.After) > 0 || !f.Spent
}

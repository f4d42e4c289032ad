package report

import "slices"

// A Trouble is a fixture that did not pass. Names holds its name, and those of any
// others that ended in the same error, so that an outage is told once.
type Trouble struct {
	Fixture *Fixture
	Names   []string
}

// Troubles returns the fixtures that failed, first those that carry a headline and the
// furthest fallen of them first, and the fixtures that have no result.
func (r *Report) Troubles() (failed, errored []Trouble) {
	alike := map[string]int{}
	for i := range r.Fixtures {
		switch f := &r.Fixtures[i]; f.Status {
		case Failed:
			failed = append(failed, Trouble{f, []string{f.Name}})
		case Errored:
			why := f.Explain()
			if _, seen := alike[why]; !seen {
				alike[why] = len(errored)
				errored = append(errored, Trouble{Fixture: f})
			}
			errored[alike[why]].Names = append(errored[alike[why]].Names, f.Name)
		}
	}
	// Each headline's furthest fixture comes before any headline's second.
	rank := map[string]int{}
	for _, s := range Headlined(r.Regressions) {
		for i, name := range s.Fixtures {
			rank[name] = min(rank[name], i-len(r.Fixtures))
		}
	}
	slices.SortStableFunc(failed, func(a, b Trouble) int { return rank[a.Fixture.Name] - rank[b.Fixture.Name] })
	return failed, errored
}

package match

import "slices"

// compete keeps each finding for the entry on whose lines it is. It counts for a
// neighbour only if it fits that one better, and a neighbour's doubt about a sure catch
// is dropped unless the message itself raises it.
func compete(entries []entry, rows []row) {
	best := map[int]*fit{}
	for i := range rows {
		for _, f := range rows[i].fits {
			if other := best[f.finding]; f.met() && f.placing.onLines &&
				(other == nil || f.confidence > other.confidence) {
				best[f.finding] = f
			}
		}
	}
	for i := range rows {
		for _, f := range rows[i].fits {
			owner := best[f.finding]
			switch {
			case owner == nil || owner == f || !entries[i].hasLines:
			case !f.placing.onLines && owner.confidence >= f.confidence:
				f.claimed = true
				f.doubtful = f.doubtful && owner.doubtful
			case f.byPlace && !owner.doubtful:
				f.doubtful = false
			}
		}
	}
}

// An assignment gives each entry the fit that catches it, if any.
type assignment struct {
	// met holds, for each entry, the fits that meet it, from the best.
	met    [][]*fit
	chosen []*fit
	// holder gives, for each finding, the entry with lines that has it, or -1.
	holder []int
}

// assign chooses a finding for each entry. Entries with lines get one each to
// themselves, by maximum matching.
func assign(entries []entry, rows []row, findings int) *assignment {
	a := &assignment{
		met: make([][]*fit, len(entries)), chosen: make([]*fit, len(entries)),
		holder: slices.Repeat([]int{-1}, findings),
	}
	var exclusive []int
	for i := range rows {
		a.met[i] = rows[i].met()
		switch {
		case len(a.met[i]) == 0:
		case entries[i].hasLines:
			exclusive = append(exclusive, i)
		default:
			a.chosen[i] = a.met[i][0]
		}
	}
	// An entry that has a finding keeps one, so the order settles who goes
	// without: a known miss, and otherwise the worse fit.
	slices.SortStableFunc(exclusive, func(x, y int) int {
		if entries[x].KnownMiss != entries[y].KnownMiss {
			return falseFirst(entries[x].KnownMiss, entries[y].KnownMiss)
		}
		return byMerit(a.met[x][0], a.met[y][0])
	})
	visited := make([]bool, len(entries))
	for _, i := range exclusive {
		// A failed search changes nothing, so what it ruled out stays ruled out.
		if a.augment(i, visited) {
			clear(visited)
		}
	}
	return a
}

// augment finds entry i a finding, if need be by moving other entries to their next.
func (a *assignment) augment(i int, visited []bool) bool {
	visited[i] = true
	k := slices.IndexFunc(a.met[i], func(f *fit) bool { return a.holder[f.finding] < 0 })
	if k < 0 {
		k = slices.IndexFunc(a.met[i], func(f *fit) bool {
			holder := a.holder[f.finding]
			return !visited[holder] && a.augment(holder, visited)
		})
	}
	if k < 0 {
		return false
	}
	a.chosen[i] = a.met[i][k]
	a.holder[a.chosen[i].finding] = i
	return true
}

// settled reports whether entry i has a catch that is no guess.
func (a *assignment) settled(i int) bool { return a.chosen[i] != nil && !a.chosen[i].guessed() }

// free reports whether no other entry than i has a finding to itself.
func (a *assignment) free(finding, i int) bool {
	return a.holder[finding] < 0 || a.holder[finding] == i
}

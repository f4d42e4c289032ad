package match

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// pair chooses a finding for each entry, or nil. Entries with lines get one each
// to themselves, by maximum matching; holder gives, for each finding, the entry
// with lines that has it, or -1.
func pair(entries []fixture.Entry, rows []row, findings int) (chosen []*fit, holder []int) {
	chosen, holder = make([]*fit, len(entries)), slices.Repeat([]int{-1}, findings)
	var exclusive []int
	for i := range rows {
		slices.SortStableFunc(rows[i].met, byCloseness)
		switch {
		case len(rows[i].met) == 0:
		case hasLines(&entries[i]):
			exclusive = append(exclusive, i)
		default:
			chosen[i] = &rows[i].met[0]
		}
	}
	// An entry that has a finding keeps one, so the order settles who goes
	// without: a known miss, and otherwise the worse fit.
	slices.SortStableFunc(exclusive, func(a, b int) int {
		switch {
		case entries[a].KnownMiss == entries[b].KnownMiss:
			return byCloseness(rows[a].met[0], rows[b].met[0])
		case entries[a].KnownMiss:
			return 1
		}
		return -1
	})

	visited := make([]bool, len(entries))
	var augment func(i int) bool
	augment = func(i int) bool {
		visited[i] = true
		met := rows[i].met
		k := slices.IndexFunc(met, func(f fit) bool { return holder[f.finding] < 0 })
		if k < 0 {
			k = slices.IndexFunc(met, func(f fit) bool { return !visited[holder[f.finding]] && augment(holder[f.finding]) })
		}
		if k >= 0 {
			chosen[i], holder[met[k].finding] = &met[k], i
		}
		return k >= 0
	}
	for _, i := range exclusive {
		// A failed search changes nothing, so what it ruled out stays ruled out.
		if augment(i) {
			clear(visited)
		}
	}
	return chosen, holder
}

func hasLines(e *fixture.Entry) bool {
	return slices.ContainsFunc(e.Places(), func(p fixture.Place) bool { return p.Lines.Start > 0 })
}

// contested returns the entries whose sure matches all went to others, so that
// their uncertain ones decide after all.
func contested(entries []fixture.Entry, rows []row, holder []int) map[int]bool {
	short := map[int]bool{}
	for i := range rows {
		if !rows[i].doubted || !hasLines(&entries[i]) {
			continue
		}
		var holders []int
		for _, f := range rows[i].met {
			if !f.doubtful() {
				holders = append(holders, holder[f.finding])
			}
		}
		if len(holders) > 0 && !slices.Contains(holders, i) && !slices.Contains(holders, -1) {
			short[i] = true
		}
	}
	return short
}

package against

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// entries reports how one of a fixture's lists has become easier to satisfy.
func (f file) entries(of *fixture.Fixture, list fixture.List, old []fixture.Entry) {
	kept := make([]bool, len(old))
	for i, from := range pair(old, list.Entries) {
		now, at := &list.Entries[i], yamlfile.Path{list.Key, i}
		if from < 0 {
			if list.Key == "may_flag" {
				f.edit(at, "may_flag entry added: %s", match.Describe(now))
			}
			continue
		}
		kept[from] = true
		changes := loosened(of, &old[from], now, list.Key == "must_not_flag")
		if now.KnownMiss && !old[from].KnownMiss {
			changes = append(changes, "known_miss added")
		}
		if dropped := lacking(old[from].Tags, of.TagsOf(now)); len(dropped) > 0 {
			changes = append(changes, "tags removed: "+quoted(dropped))
		}
		if len(changes) > 0 {
			f.edit(at, "%s entry %s: %s", list.Key, now.ID, strings.Join(changes, "; "))
		}
	}
	for i := range old {
		if !kept[i] && list.Key != "may_flag" {
			f.edit(yamlfile.Path{list.Key}, "%s entry %s removed: %s", list.Key, old[i].ID, match.Describe(&old[i]))
		}
	}
}

// pair returns, for each entry of now, the index of the old entry that it was, or
// -1. IDs alone will not do: by default they are positions, which an edit shifts.
func pair(old, now []fixture.Entry) []int {
	from, taken := slices.Repeat([]int{-1}, len(now)), make([]bool, len(old))
	// The first pass pairs what is unchanged, and each later one asks for less.
	for _, key := range []func(fixture.Entry) string{
		func(e fixture.Entry) string { e.ID = ""; return fmt.Sprintf("%#v", e) },
		func(e fixture.Entry) string {
			if _, err := strconv.Atoi(e.ID); err == nil {
				return ""
			}
			return e.ID
		},
		func(e fixture.Entry) string { e.ID, e.KnownMiss, e.Tags = "", false, nil; return fmt.Sprintf("%#v", e) },
		func(e fixture.Entry) string { return e.Description },
		func(e fixture.Entry) string {
			if e.Lines.Start == 0 {
				return ""
			}
			return e.File + ":" + e.Lines.String()
		},
		func(e fixture.Entry) string {
			return strings.ToLower(strings.Join(e.Keywords[:min(len(e.Keywords), 1)], ""))
		},
		func(e fixture.Entry) string { return e.Category + e.File },
		func(e fixture.Entry) string { return e.ID },
	} {
		free := map[string][]int{}
		for i, e := range old {
			if k := key(e); !taken[i] && k != "" {
				free[k] = append(free[k], i)
			}
		}
		for i, e := range now {
			if k := key(e); from[i] < 0 && len(free[k]) > 0 {
				from[i], free[k] = free[k][0], free[k][1:]
				taken[from[i]] = true
			}
		}
	}
	return from
}

// loosened says in what ways an entry is met by findings that did not meet it
// before. For one that forbids, it is the other way round.
func loosened(of *fixture.Fixture, old, now *fixture.Entry, forbids bool) (changes []string) {
	narrow, wide, gained, lost := old, now, "added", "removed"
	if forbids {
		narrow, wide, gained, lost = now, old, lost, gained
	}
	value := func(key string, widened bool, get func(*fixture.Entry) string) {
		switch was, is := get(old), get(now); {
		case !widened || get(narrow) == "":
		case is == "":
			changes = append(changes, fmt.Sprintf("%s dropped (was %s)", key, was))
		case was == "":
			changes = append(changes, fmt.Sprintf("%s added (%s)", key, is))
		default:
			changes = append(changes, fmt.Sprintf("%s changed from %s to %s", key, was, is))
		}
	}
	items := func(key, verb string, items []string) {
		if len(items) > 0 {
			changes = append(changes, fmt.Sprintf("%s %s: %s", key, verb, quoted(items)))
		}
	}
	resolved := func(e *fixture.Entry) string {
		name, _ := of.Resolve(e.File)
		return name
	}

	otherCategory := wide.Category == "" || category.New(nil).Relate(wide.Category, narrow.Category) != category.Within
	otherFile := wide.File == "" || resolved(wide) != resolved(narrow)
	moreLines := wide.Lines.Start < narrow.Lines.Start || wide.Lines.End > narrow.Lines.End
	value("category", otherCategory, func(e *fixture.Entry) string { return e.Category })
	value("file", otherFile, func(e *fixture.Entry) string { return e.File })
	value("lines", moreLines, func(e *fixture.Entry) string { return e.Lines.String() })
	value("severity", wide.Severity < narrow.Severity, func(e *fixture.Entry) string { return e.Severity.String() })
	if len(narrow.Places()) > 0 {
		items("also_at", gained, lacking(otherPlaces(wide), otherPlaces(narrow)))
	}

	// Each piece of text evidence is one more way to match, but to have none is to
	// match any message.
	switch {
	case !narrow.HasText():
	case wide.HasText():
		items("keywords", gained, uncovered(wide.Keywords, narrow.Keywords))
		items("examples", gained, lacking(wide.Examples, narrow.Examples))
		reworded := !slices.Equal(strings.Fields(old.Description), strings.Fields(now.Description))
		if wide.Description != "" && narrow.Description == "" {
			items("description", gained, []string{wide.Description})
		} else if wide.Description != "" && reworded {
			items("description", "changed to", []string{now.Description})
		}
	default:
		items("keywords", lost, narrow.Keywords)
		items("examples", lost, narrow.Examples)
		if narrow.Description != "" {
			items("description", lost, []string{narrow.Description})
		}
	}
	items("counterexamples", lost, lacking(narrow.Counterexamples, wide.Counterexamples))
	return changes
}

func otherPlaces(e *fixture.Entry) []string {
	places := make([]string, len(e.AlsoAt))
	for i, p := range e.AlsoAt {
		places[i] = p.String()
	}
	return places
}

// uncovered returns the keywords that can occur in a message that has none of the
// others. One that holds another cannot.
func uncovered(keywords, others []string) []string {
	return slices.DeleteFunc(lacking(keywords, others), func(keyword string) bool {
		covers := func(other string) bool { return strings.Contains(strings.ToLower(keyword), strings.ToLower(other)) }
		return slices.ContainsFunc(others, covers)
	})
}

func quoted(items []string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = `"` + plain.Clip(item, 60) + `"`
	}
	return plain.List(texts, listedNames)
}

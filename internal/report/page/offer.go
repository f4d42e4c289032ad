package page

import (
	"slices"
	"sync"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/report/accept"
)

// An offer is a way to count a comment for a defect that was missed.
type offer struct {
	// Defect is an index.
	Defect int `json:"defect"`
	// Commands has one for each side that has a log.
	Commands [2]string `json:"commands"`
	// Unmet names the defect's conditions that the comment may fail in spite of the command.
	Unmet []string `json:"unmet,omitempty"`
}

// A storage says where a report's runs are stored. A baseline has no log.
type storage struct {
	dir  string
	logs [2]string
}

func storageOf(r *report.Report) storage {
	s := storage{dir: r.Dir}
	s.logs[after] = r.Log
	if r.Other != nil {
		s.logs[before] = r.Other.Log
	}
	return s
}

// offersIn returns the offers of an answer, by the index of their finding.
func (s storage) offersIn(f *fixture.Fixture, a *report.Answer) map[int][]offer {
	offers := map[int][]offer{}
	for _, o := range accept.Offers(f, &a.Result) {
		one := offer{Defect: o.Entry, Unmet: unmet(&f.MustFlag[o.Entry], a.Findings[o.Finding], a.Lacks)}
		for side, log := range s.logs {
			if log != "" {
				one.Commands[side] = accept.Command(s.dir, log, f, &a.Result, o)
			}
		}
		offers[o.Finding] = append(offers[o.Finding], one)
	}
	return offers
}

// kinds lacks a suite's aliases, which is why an offer only says "may".
var kinds = sync.OnceValue(func() *category.Table { return category.New(nil) })

// unmet returns the conditions, as expected.yaml has them, that no example makes up for.
func unmet(e *fixture.Entry, found match.Finding, lacks []string) (conditions []string) {
	if found.Severity < e.Severity && (found.Severity != 0 || !slices.Contains(lacks, "severity")) {
		conditions = append(conditions, "severity: "+e.Severity.String())
	}
	if e.Category == "" {
		return conditions
	}
	relation := kinds().Relate(found.Category, e.Category)
	if relation == category.Unrelated || relation == category.Unknown && !slices.Contains(lacks, "category") {
		conditions = append(conditions, "category: "+e.Category)
	}
	return conditions
}

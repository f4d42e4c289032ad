package page

import (
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
)

// A rate has its figures for drawing, and the text that every rendering shows for it. It
// has no count, so that the script cannot put one beside a percentage that it is not.
type rate struct {
	Text  string  `json:"text"`
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// rateOf returns nil where there was no chance.
func rateOf(r report.Rate) *rate {
	if r.Total == 0 {
		return nil
	}
	return &rate{r.String(), r.Value, r.Low, r.High}
}

type shift struct {
	Scope    gate.Scope     `json:"scope"`
	Name     string         `json:"name"`
	Entry    string         `json:"entry,omitempty"`
	Metric   gate.Metric    `json:"metric"`
	Measure  string         `json:"measure"`
	Before   *rate          `json:"before,omitempty"`
	After    *rate          `json:"after,omitempty"`
	Amount   *report.Amount `json:"amount,omitempty"`
	Fixtures []string       `json:"fixtures,omitempty"`
	Headline bool           `json:"headline"`
	Summary  string         `json:"summary"`
}

func shiftOf(s *report.Shift) shift {
	return shift{
		Scope: s.Scope, Name: s.Name, Entry: s.Entry, Metric: s.Metric, Measure: s.Measure(),
		Before: rateOf(s.BeforeRate), After: rateOf(s.AfterRate), Amount: s.Amount,
		Fixtures: s.Fixtures, Headline: s.Headline, Summary: s.Summary,
	}
}

type difference struct {
	Shift  shift   `json:"shift"`
	Delta  float64 `json:"delta"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Proven bool    `json:"proven"`
	Better bool    `json:"better"`
}

func differenceOf(d *report.Difference) difference {
	return difference{shiftOf(&d.Shift), d.Delta, d.Low, d.High, d.Proven, d.Better()}
}

type group struct {
	Scope     gate.Scope      `json:"scope"`
	Name      string          `json:"name"`
	Fixtures  int             `json:"fixtures"`
	Trials    int             `json:"trials"`
	Before    *rate           `json:"before,omitempty"`
	Recall    *rate           `json:"recall,omitempty"`
	Guessed   *report.Guessed `json:"guessed,omitempty"`
	Misplaced int             `json:"misplaced,omitempty"`
	Findings  score.Roles     `json:"findings"`
}

func groupOf(g *report.Group) group {
	return group{
		Scope: g.Scope, Name: g.Name, Fixtures: g.Fixtures, Trials: g.Trials,
		Before: rateOf(g.Before), Recall: rateOf(g.Recall), Guessed: g.Guessed,
		Misplaced: g.Misplaced, Findings: g.Findings,
	}
}

package stress

import (
	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// Estimate expects each fixture to be caught at once, unless the cache holds all of
// its screening and nothing more.
func (p *plan) Estimate() diagnose.Estimate {
	e := diagnose.Estimate{
		What:     plain.Count(p.tried(), "variant") + " of " + plain.Count(len(p.subjects), "fixture"),
		Fixtures: len(p.subjects),
	}
	var screening, pairing, confirming, bytes int
	for _, s := range p.subjects {
		unscreened := p.uncached(&s.screen, screenTrials)
		dropped := unscreened == 0 && p.uncached(&s.control, 1) > 0
		expect := func(s *trial.Sample, want int) int {
			calls := p.uncached(s, want)
			if !dropped {
				e.Calls, bytes = e.Calls+calls, bytes+calls*len(s.Fixture.Diff)
			}
			return calls
		}
		expect(&s.screen, 1)
		samples, want := p.pairs(s)
		for i := range samples {
			pairing += expect(samples[i], want[i])
		}
		screening += unscreened
		if p.options.Save {
			confirming += confirmTrials * (len(samples) - 1)
		}
	}
	// If very few fixtures are caught, each gets more trials.
	for few := 1; few < len(p.subjects) && p.trialsFor(few) > p.trials; few++ {
		pairing = max(pairing, few*p.trialsFor(few)*(controlFactor+p.tried()))
	}
	e.MostCalls = screening + pairing + confirming
	snap := p.source.Snapshot
	e.Price(p.price, len(snap.Prompt)+len(snap.UserPrompt)+bytes/max(1, e.Calls))
	return e
}

func (p *plan) uncached(s *trial.Sample, want int) int {
	trials, cached := p.source.Needed(s, want)
	return trials - cached
}

package stress

import (
	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// Estimate expects each fixture to be caught at once, unless the cache holds all of
// its screening and nothing more.
func (p *plan) Estimate() diagnose.Estimate {
	var likely run.Forecast
	var screening, pairing, confirming int
	for _, s := range p.subjects {
		unscreened := p.source.Forecast(s.screen, screenTrials).Calls
		dropped := unscreened == 0 && p.source.Forecast(s.control, 1).Calls > 0
		expect := func(s *trial.Sample, want int) int {
			f := p.source.Forecast(s, want)
			if !dropped {
				likely.Add(f)
			}
			return f.Calls
		}
		expect(s.screen, 1)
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
	likely.Most = screening + pairing + confirming
	e := diagnose.NewEstimate(p.session, p.reviewer, likely)
	e.What = plain.Count(p.tried(), "variant") + " of " + plain.Count(len(p.subjects), "fixture")
	e.Fixtures = len(p.subjects)
	return e
}

package call

import (
	"context"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
)

func TestPriced(t *testing.T) {
	today := config.Price{Input: 2, Output: 10}
	for name, c := range map[string]struct {
		stored          Usage
		price           config.Price
		repliesGiveCost bool
		want            float64
	}{
		"a corrected price":       {Usage{Input: 1e6, Output: 1e5, Cost: 90, CostFrom: fromPrice}, today, true, 3},
		"a removed price":         {Usage{Input: 1e6, Cost: 90, CostFrom: fromPrice}, config.Price{}, false, 0},
		"a new price":             {Usage{Input: 1e6}, today, true, 2},
		"cached input":            {Usage{Input: 1e6, Cached: 9e5}, today, false, 0.38},
		"the reply's cost":        {Usage{Input: 1e6, Cost: 7, CostFrom: fromReply}, today, false, 7},
		"first release, priced":   {Usage{Input: 1e6, Cost: 7}, today, false, 2},
		"first release, reported": {Usage{Input: 1e6, Cost: 7}, today, true, 7},
		"first release, no price": {Usage{Input: 1e6, Cost: 7}, config.Price{}, false, 7},
	} {
		if got := c.stored.Priced(c.price, c.repliesGiveCost).Cost; math.Abs(got-c.want) > rounding {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

func TestTheCapOnCostIsNotPassedUnnoticed(t *testing.T) {
	const timeOut = -1
	for name, c := range map[string]struct {
		price config.Price
		// costs are those of the first calls; the last repeats.
		costs   []float64
		made    int
		overrun string
	}{
		"every call times out":  {config.Price{Input: 1}, []float64{timeOut}, 1, "may have been passed"},
		"at a price a call":     {config.Price{Call: 0.25}, []float64{timeOut}, 4, ""},
		"later calls time out":  {config.Price{}, []float64{0.25, timeOut}, 4, ""},
		"one reply has no cost": {config.Price{}, []float64{0.25, 0, 0.25}, 4, ""},
		"a dear call":           {config.Price{}, []float64{0.6, 5}, 1, ""},
		"a dear first call":     {config.Price{}, []float64{5}, 1, "$5 was spent"},
	} {
		synctest.Test(t, func(t *testing.T) {
			budget := NewBudget(Limits{Cost: new(1.0)})
			r := NewRunner(time.Minute, c.price, 1, budget)
			crowd(t, r, 1, func(ctx context.Context) (Usage, error) {
				cost := c.costs[min(r.Made(), len(c.costs))-1]
				if cost == timeOut {
					<-ctx.Done()
					return Usage{}, ctx.Err()
				}
				return Usage{Cost: cost}, nil
			})
			if got := budget.Overrun(); r.Made() != c.made || !strings.Contains(got, c.overrun) ||
				(got == "") != (c.overrun == "") {
				t.Errorf("%s: %d calls were made, and the overrun is %q", name, r.Made(), got)
			}
		})
	}
}

package label

import (
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Ruling is what the judge made of an item in a run with --precision. It is only a
// suggestion. Its JSON names are public.
type Ruling struct {
	Merit  match.Merit `json:"merit" enum:"right,nit,wrong"`
	Reason string      `json:"reason,omitempty"`
	// As is the choice that accepts it.
	As Choice `json:"as" enum:"allowed,noise"`
}

// rulingOn returns the judge's ruling on an item's findings. It is nil if there is none, or
// if they call for different choices, since one key would then file some of them wrongly.
func rulingOn(remarks []*remark) *Ruling {
	var first *Ruling
	for _, r := range remarks {
		if r.ruling.Merit == "" {
			continue
		}
		as := Noise
		if r.ruling.Merit == match.Right {
			as = Allowed
		}
		if first == nil {
			first = &Ruling{r.ruling.Merit, r.ruling.Reason, as}
		}
		if first.As != as {
			return nil
		}
	}
	return first
}

func (r *Ruling) show(c *console.Console) {
	if r == nil {
		return
	}
	text := string(r.Merit) + ", so " + string(r.As)
	if r.Reason != "" {
		text += ": " + plain.Clip(r.Reason, messageLength)
	}
	c.Item(console.Yellow, "  judge:    ", text)
}

package call

// Usage is what a call consumed. Zero means not reported. It is stored, so its JSON names
// are permanent.
type Usage struct {
	// Input counts all prompt tokens, and Cached those of them that the provider read from
	// its cache.
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_input_tokens,omitempty"`
	// Output counts all generated tokens, reasoning included.
	Output int `json:"output_tokens"`
	// Cost is in US dollars.
	Cost float64 `json:"cost"`
	// CostFrom is "reply" or "price". It is "" in a sum, without a cost, and in what the first
	// release stored.
	CostFrom string `json:"cost_from,omitempty"`
}

const (
	fromReply = "reply"
	fromPrice = "price"
)

// cachedShare is what a cached input token costs, as a share of another. It holds for most
// current models of OpenAI, Anthropic and Google.
const cachedShare = 0.1

// A Price gives the cost in dollars of a call that used so many tokens.
type Price interface {
	Of(input, output int) float64
}

// Add adds v to the sum u.
func (u *Usage) Add(v Usage) {
	u.Input += v.Input
	u.Cached += v.Cached
	u.Output += v.Output
	u.Cost += v.Cost
}

// Priced returns the usage of one call with its cost under today's price. A cost that the
// reply gave stays.
//
// Where u does not say what its cost came from, repliesGiveCost decides. If that is false and
// today's price gives no cost, the stored one stays too.
func (u Usage) Priced(price Price, repliesGiveCost bool) Usage {
	if u.CostFrom == fromReply || u.CostFrom == "" && u.Cost > 0 && repliesGiveCost {
		u.CostFrom = fromReply
		return u
	}
	whole := price.Of(u.Input, u.Output)
	discount := (1 - cachedShare) * (whole - price.Of(u.Input-min(u.Cached, u.Input), u.Output))
	switch {
	case whole > 0:
		u.Cost, u.CostFrom = whole-discount, fromPrice
	case u.CostFrom == fromPrice:
		u.Cost, u.CostFrom = 0, ""
	}
	return u
}

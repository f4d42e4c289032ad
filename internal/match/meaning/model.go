package meaning

import (
	_ "embed"
	"encoding/json"
	"math"
	"strings"
	"sync"
)

//go:embed data/model.json
var modelFile []byte

// A Model is all that is fitted to data. The program tools/fitmeaning writes
// the one that Prepare uses.
type Model struct {
	// Pair and Examples are the weights of two logistic regressions.
	Pair     PairFeatures    `json:"pair"`
	Examples ExampleFeatures `json:"examples"`
	// Common holds, for a rarity in hundredths, the space-separated prose.Terms that
	// have it. Any other term has the rarity 1.
	Common map[int]string `json:"common"`
}

var shipped = sync.OnceValue(func() *Matcher {
	var m Model
	if err := json.Unmarshal(modelFile, &m); err != nil {
		panic("meaning: data/model.json: " + err.Error())
	}
	return New(m)
})

// A Matcher is a Model made ready for use.
type Matcher struct {
	pair     PairFeatures
	examples ExampleFeatures
	common   map[string]float64
}

// New returns a matcher with another model than the one that is built in.
func New(model Model) *Matcher {
	m := &Matcher{pair: model.Pair, examples: model.Examples, common: map[string]float64{}}
	for hundredths, terms := range model.Common {
		for key := range strings.FieldsSeq(terms) {
			m.common[key] = float64(hundredths) / 100
		}
	}
	return m
}

func (m *Matcher) rarity(key string) float64 {
	if r, ok := m.common[key]; ok {
		return r
	}
	return 1
}

// logit returns the log-odds that a regression gives.
func logit(weights, features []float64) float64 {
	sum := 0.0
	for i, w := range weights {
		// The conversion forbids a fused multiply-add, which rounds differently.
		sum += float64(w * features[i])
	}
	return sum
}

// probability is rounded, so that machines agree on verdicts.
func probability(logit float64) float64 {
	return math.Round(1e4/(1+math.Exp(-logit))) / 1e4
}

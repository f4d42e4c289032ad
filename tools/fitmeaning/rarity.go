package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

const (
	// minChanges keeps out the names of any one project.
	minChanges = 3
	smoothing  = 3
)

// commonTerms returns meaning.Model.Common: inverse document frequencies, scaled
// so that an unseen term has 1, over the comments in AACR-Bench's files.
func commonTerms(paths []string) (map[int]string, error) {
	comments, changes, total := map[string]int{}, map[string]map[string]bool{}, 0.0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var samples []struct {
			URL      string `json:"githubPrUrl"`
			Comments []struct{ Note string }
		}
		if err := json.Unmarshal(data, &samples); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, sample := range samples {
			for _, comment := range sample.Comments {
				total++
				for _, term := range prose.Terms(comment.Note) {
					comments[term]++
					if changes[term] == nil {
						changes[term] = map[string]bool{}
					}
					changes[term][sample.URL] = true
				}
			}
		}
	}
	common := map[int]string{}
	for _, term := range slices.Sorted(maps.Keys(comments)) {
		if len(changes[term]) >= minChanges {
			rarity := math.Log(total/float64(comments[term]+smoothing)) / math.Log(total/smoothing)
			hundredths := int(math.Round(100 * rarity))
			common[hundredths] = strings.TrimSpace(common[hundredths] + " " + term)
		}
	}
	return common, nil
}

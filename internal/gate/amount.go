package gate

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// This file scores the kinds of noise that count comments.

// commentMargin is the fewest extra comments that count as more noise.
const commentMargin = 2

// farMore is the least number of comments that is far more than the usual one.
func farMore(usual int) int {
	return usual + max(commentMargin, usual/2)
}

// usualUnlabelled is the median number of unlabelled findings in the baseline.
func usualUnlabelled(f *Fixture) int {
	counts := make([]int, 0, 16)
	for i := range f.Before {
		if !f.Before[i].Invalid {
			counts = append(counts, f.Before[i].Unlabelled)
		}
	}
	if len(counts) == 0 {
		return 0
	}
	slices.Sort(counts)
	return counts[len(counts)/2]
}

// rankUnlabelled replaces counts by their ranks among the distinct counts, or by
// zeros where no trial is buried next to another. It treats both sides alike: a
// bar taken from the baseline alone, as in cells, would bias the test.
func rankUnlabelled(counts []int, clean bool) {
	if len(counts) == 0 {
		return
	}
	if low := slices.Min(counts); slices.Max(counts)-low < commentMargin || clean && low == 0 {
		clear(counts)
		return
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(counts)))
	for i, c := range counts {
		counts[i], _ = slices.BinarySearch(distinct, c)
	}
}

// unwanted counts the comments that are neither a first catch nor allowed.
func (t *Trial) unwanted() int {
	return t.Unlabelled + t.Forbidden + t.Duplicates
}

// amounts sums up the unwanted comments in one side's valid answers.
type amounts struct {
	reviews, total, most int
}

func amountsOf(trials []Trial) (a amounts) {
	for i := range trials {
		if t := &trials[i]; !t.Invalid {
			a = amounts{a.reviews + 1, a.total + t.unwanted(), max(a.most, t.unwanted())}
		}
	}
	return a
}

func (a amounts) mean() float64 {
	return float64(a.total) / float64(max(a.reviews, 1))
}

// amountCell counts the reviews that have fewer unwanted comments than the bar.
func amountCell(f *Fixture, bar int) cell {
	return cell{under(f.Before, bar), under(f.After, bar)}
}

// amountBar is the number of unwanted comments that is far more than the quieter
// side has. Noisy reviews can become more frequent or longer, so it tries that
// side's mean and its maximum, and keeps the one that shows more change.
func amountBar(f *Fixture) int {
	quieter, after := amountsOf(f.Before), amountsOf(f.After)
	if after.mean() == quieter.mean() {
		return math.MaxInt
	}
	way := worse
	if after.mean() < quieter.mean() {
		quieter, way = after, better
	}
	byMean, byMost := farMore(int(math.Round(quieter.mean()))), farMore(quieter.most)
	if amountCell(f, byMost).toward(way).fall() > amountCell(f, byMean).toward(way).fall()+tiny {
		return byMost
	}
	return byMean
}

// under counts the valid answers with fewer unwanted comments than the bar.
func under(trials []Trial, bar int) (tally stats.Tally) {
	for i := range trials {
		if t := &trials[i]; !t.Invalid {
			tally.Trials++
			if t.unwanted() < bar {
				tally.Hits++
			}
		}
	}
	return tally
}

// scaleAmounts puts counts on a logarithmic scale, so that one very long review
// does not decide a test. Counts that hardly differ all become zero.
func scaleAmounts(counts []int) {
	if len(counts) == 0 || slices.Max(counts) < farMore(slices.Min(counts)) {
		clear(counts)
		return
	}
	for i, c := range counts {
		counts[i] = int(math.Round(2 * math.Log2(float64(1+c))))
	}
}

// amountOf averages the members that have valid answers on both sides.
func amountOf(members []member) Amount {
	var sum Amount
	fixtures := 0.0
	for _, of := range members {
		if before, after := amountsOf(of.Before), amountsOf(of.After); before.reviews > 0 && after.reviews > 0 {
			sum = Amount{sum.Before + before.mean(), sum.After + after.mean()}
			fixtures++
		}
	}
	return Amount{sum.Before / max(fixtures, 1), sum.After / max(fixtures, 1)}
}

package origin

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
)

// The share of all suspicion that a commit needs in order to be named, with and
// without direct evidence, and the share below which the second is not mentioned.
const (
	enoughDirect, enoughIndirect = 0.3, 0.45
	runnerUpShare                = 0.2
)

// maxAgeOfLastChange is the greatest age at which a commit is named merely for being the last
// to change a file of the fix.
const maxAgeOfLastChange = 7 * 24 * time.Hour

// choose names the most likely suspect, unless the evidence is spread too thin.
func (s *search) choose(ctx context.Context, o *Origin) error {
	// Ages count from about the time of the fixed code. A fix that was rebased or
	// reworded has a much later date, which would make all suspects seem equally old.
	parent, err := s.repo.Commit(ctx, s.fix.Parent())
	if err != nil {
		return err
	}
	const fortnight = 14 * 24 * time.Hour
	now := parent.Time.Add(min(max(s.fix.Time.Sub(parent.Time), 0), fortnight))
	suspects := slices.DeleteFunc(s.suspects, func(k *suspect) bool {
		return k.evidence == 0 && (!k.last || now.Sub(k.Time) > maxAgeOfLastChange)
	})
	newest, err := s.newestDirect(ctx, suspects)
	if err != nil {
		return err
	}
	topics, onlyAdds := message.Topics(message.Describe(s.fix.Story)), s.fix.OnlyAdds()
	regression := message.IsRegression(s.fix.Story)
	scores, total := map[*suspect]float64{}, 0.0
	for _, k := range suspects {
		// Squared, or a crowd of faint suspects would outweigh one clear one.
		scores[k] = math.Pow(k.evidenceScore(onlyAdds)*k.prior(s.fix, now, topics, regression, k == newest), 2)
		total += scores[k]
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int { return cmp.Compare(scores[b], scores[a]) })
	if len(suspects) == 0 {
		o.Doubts = append(o.Doubts, "No earlier commit could be tied to the fix.")
		return nil
	}
	best, runnerUp := suspects[0], suspects[min(1, len(suspects)-1)]
	share := scores[best] / total
	standsOut := share >= enoughIndirect || best.direct && share >= enoughDirect
	// Where none stands out, the last to write what the fix corrects is the best guess.
	if !standsOut && newest != nil && newest != best && scores[newest] >= scores[best]/2 {
		best, runnerUp = newest, best
	}
	switch {
	case best.Cut:
		o.Doubts = append(o.Doubts, shallowDoubt)
	case !standsOut && best != newest:
		o.Doubts = append(o.Doubts,
			fmt.Sprintf("Several commits could have introduced the defect; the likeliest are %s and %s.", best.Short(),
				runnerUp.Short()))
	default:
		o.Commit, o.Marks = best.Commit, best.marks
		if runnerUp != best && (!standsOut || scores[runnerUp]/total >= runnerUpShare) {
			o.Doubts = append(o.Doubts,
				fmt.Sprintf("Commit %s (%s) is a suspect too: make sure that the defect is in this diff.",
					runnerUp.Short(), runnerUp.Subject()))
		} else if !best.direct && len(best.marks) > 0 {
			o.Doubts = append(o.Doubts,
				"The commit was found from the code around the fix: make sure that the defect is in this diff.")
		}
	}
	return nil
}

// newestDirect returns the last of the suspects with direct evidence, or nil.
func (s *search) newestDirect(ctx context.Context, suspects []*suspect) (*suspect, error) {
	var newest *suspect
	for _, k := range suspects {
		switch {
		case !k.direct || k.Cut || k.evidence < touched:
		case newest == nil || k.Time.After(newest.Time):
			newest = k
		case k.Time.Equal(newest.Time): // as after a rebase
			base, err := s.repo.MergeBase(ctx, k.Hash, newest.Hash)
			if err != nil {
				return nil, err
			}
			if base == newest.Hash {
				newest = k
			}
		}
	}
	return newest, nil
}

// evidenceScore puts the evidence against a suspect on a scale on which having written
// a line that the fix corrects is 1.
func (k *suspect) evidenceScore(onlyAdds bool) float64 {
	// Many lines say little more than one: a fix rewrites correct code too.
	score := k.evidence
	if score > 1 {
		score = 1 + 0.35*math.Log(score)
	} else if onlyAdds {
		score = math.Pow(score, 0.7) // one new line can make an omission a defect
	}
	if k.last {
		return max(score, latest)
	}
	return score
}

// prior returns how likely a suspect is in itself.
func (k *suspect) prior(fix *repair.Fix, now time.Time, topics []string, regression, newest bool) float64 {
	// Each later change was a chance to notice, even one on the same day.
	age := 1 + max(now.Sub(k.Time).Hours()/24, 0) + float64(k.since)/2
	score := math.Pow(age, -0.35)
	if regression {
		score = math.Pow(age, -0.45) // it worked until lately
	}
	if k.Cut {
		score *= 0.6 // its lines are older than its date
	}
	if newest {
		score *= 1.4
	}
	if k.Author == fix.Author {
		score *= 1.2
	}
	own := message.Topics(k.Subject())
	shared := len(slices.DeleteFunc(slices.Clone(own), func(w string) bool { return !slices.Contains(topics, w) }))
	score *= 1 + 0.15*float64(min(shared, 3))
	const sweeping = 30
	if k.patch == nil || len(k.patch) > sweeping || len(k.Parents) > 1 {
		score *= 0.7
	}
	// A tidying that wrote what the fix corrects was more than it claimed.
	if !k.direct && slices.ContainsFunc(own, isCosmetic) {
		score *= 0.5
	}
	return score
}

func isCosmetic(word string) bool {
	switch word {
	case "reformat", "formatting", "style", "whitespace", "lint", "prettier", "gofmt", "rustfmt", "pep8",
		"pyupgrade", "rename", "cosmetic":
		return true
	}
	return false
}

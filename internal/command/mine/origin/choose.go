package origin

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
)

// The share of all suspicion that a commit needs in order to be named, with and
// without direct evidence.
const enoughDirect, enoughIndirect = 0.3, 0.45

// choose names the likeliest suspect whose change brought the defect in. If there
// is none, it names the likeliest of all, unless the evidence is spread too thin.
func (s *search) choose(ctx context.Context, o *Origin) error {
	// Ages count from about the time of the fixed code. A fix that was rebased or
	// reworded has a much later date, which would make all suspects seem equally old.
	parent, err := s.repo.Commit(ctx, s.fix.Commit.Parent())
	if err != nil {
		return err
	}
	const fortnight = 14 * 24 * time.Hour
	now := parent.Time.Add(min(max(s.fix.Commit.Time.Sub(parent.Time), 0), fortnight))
	suspects := slices.DeleteFunc(s.suspects, func(k *suspect) bool { return k.evidence == 0 })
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
		return nil
	}
	best := suspects[0]
	share := scores[best] / total
	standsOut := share >= enoughIndirect || best.direct && share >= enoughDirect
	// Where none stands out, the last to write what the fix corrects is the best guess.
	if !standsOut && newest != nil && newest != best && scores[newest] >= scores[best]/2 {
		best = newest
	}
	confirmed, err := s.firstConfirmed(ctx, append([]*suspect{best}, suspects...))
	if err != nil {
		return err
	}
	switch {
	case confirmed != nil:
		o.Commit, o.Marks, o.Confirmed = confirmed.commit, confirmed.marks, true
	case best.commit.Cut:
		o.Doubts = append(o.Doubts, shallowDoubt)
	case standsOut || best == newest:
		o.Commit, o.Marks = best.commit, best.marks
	}
	return nil
}

// newestDirect returns the last of the suspects with direct evidence, or nil.
func (s *search) newestDirect(ctx context.Context, suspects []*suspect) (*suspect, error) {
	var newest *suspect
	for _, k := range suspects {
		switch {
		case !k.direct || k.commit.Cut || k.evidence < touched:
		case newest == nil || k.commit.Time.After(newest.commit.Time):
			newest = k
		case k.commit.Time.Equal(newest.commit.Time): // as after a rebase
			base, err := s.repo.MergeBase(ctx, k.commit.Hash, newest.commit.Hash)
			if err != nil {
				return nil, err
			}
			if base == newest.commit.Hash {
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
	return score
}

// prior returns how likely a suspect is in itself.
func (k *suspect) prior(fix *repair.Fix, now time.Time, topics []string, regression, newest bool) float64 {
	// Each later change was a chance to notice, even one on the same day.
	age := 1 + max(now.Sub(k.commit.Time).Hours()/24, 0) + float64(k.since)/2
	score := math.Pow(age, -0.35)
	if regression {
		score = math.Pow(age, -0.45) // it worked until lately
	}
	if k.commit.Cut {
		score *= 0.6 // its lines are older than its date
	}
	if newest {
		score *= 1.4
	}
	if k.commit.Author == fix.Commit.Author {
		score *= 1.2
	}
	own := message.Topics(k.commit.Subject())
	shared := len(slices.DeleteFunc(slices.Clone(own), func(w string) bool { return !slices.Contains(topics, w) }))
	score *= 1 + 0.15*float64(min(shared, 3))
	const sweeping = 30
	if k.patch == nil || len(k.patch) > sweeping || len(k.commit.Parents) > 1 {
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

package calibrate

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Options say what to measure.
type Options struct {
	// Dir is the suite's folder. It need hold no suite if File is set.
	Dir string
	// File holds labelled reviews. Without it, the suite's examples are the labels.
	File   string
	Env    environ.Env
	Limits call.Limits
}

// A Result is the agreement of each way to match. Those that do not apply are nil.
type Result struct {
	Version int `json:"version"`
	// Matcher goes by descriptions and keywords, and WithExamples by examples too.
	Matcher      *Agreement `json:"matcher"`
	WithExamples *Agreement `json:"with_examples,omitempty"`
	// PerfectJudge is the most that a judge could make of the uncertain ones.
	PerfectJudge *Agreement `json:"perfect_judge"`
	Judge        *Judged    `json:"judge,omitempty"`
	Notes        []string   `json:"notes,omitempty"`
}

// Judged is the agreement with the judge deciding the uncertain ones. It leaves out the
// expectations that got no ruling.
type Judged struct {
	*Agreement
	*judge.Work
}

// Run measures. An error is one of usage or configuration: nothing was spent.
func Run(ctx context.Context, opts Options) (*Result, error) {
	cfg, err := config.Load(opts.Dir)
	if opts.File != "" && errors.Is(err, fs.ErrNotExist) {
		cfg, err = config.Defaults(opts.Dir), nil
	}
	if err != nil {
		return nil, err
	}
	taught, err := load(opts)
	if err != nil {
		return nil, err
	}
	outcomes := Match(withoutExamples(taught), meaning.Prepare)
	r := &Result{Version: 1, Matcher: Agree(outcomes)}
	if slices.ContainsFunc(taught, hasExamples) {
		better := Match(taught, meaning.Prepare)
		r.WithExamples = Agree(better)
		// A suite's runs do have its examples. A file's are only borrowed.
		if opts.File == "" {
			outcomes = better
		}
	}
	r.PerfectJudge = Agree(Settled(outcomes))
	if cfg.Judge == nil {
		return r, nil
	}
	r.Judge, err = consult(ctx, cfg, opts, outcomes)
	if err != nil {
		return nil, err
	}
	r.Notes = r.Judge.Notes
	return r, nil
}

func load(opts Options) ([]Case, error) {
	if opts.File != "" {
		cases, err := ReadFile(opts.File)
		return WithExamples(cases, OtherReviews), err
	}
	fixtures, err := fixture.Load(opts.Dir, fixture.Options{NoDiff: true})
	if err != nil {
		return nil, err
	}
	cases := FromFixtures(fixtures)
	if len(cases) == 0 {
		return nil, errors.New("the suite has no examples or counterexamples to measure against; add some with " +
			"reviewtest label, or name a file of labelled reviews")
	}
	return cases, nil
}

func hasExamples(c Case) bool {
	return slices.ContainsFunc(c.Expectations, func(e Expectation) bool {
		return len(e.Examples)+len(e.Counterexamples) > 0
	})
}

// consult puts the uncertain outcomes to the suite's judge.
func consult(ctx context.Context, cfg *config.Config, opts Options, outcomes []Outcome) (*Judged, error) {
	ruled := make([]bool, len(outcomes))
	ask := func(j *judge.Judge, i int) error {
		err := outcomes[i].decide(ctx, j)
		ruled[i] = err == nil
		return err
	}
	work, err := judge.Consult(cfg, store.Of(opts.Dir), opts.Env, opts.Limits, len(outcomes), ask)
	if err != nil {
		return nil, err
	}
	var decided []Outcome
	for i, o := range outcomes {
		if ruled[i] {
			decided = append(decided, o)
		}
	}
	return &Judged{Agree(decided), work}, nil
}

// decide has the judge rule on o's doubts. The likeliest match, or else the likeliest
// finding, is the one to show.
func (o *Outcome) decide(ctx context.Context, j *judge.Judge) error {
	if err := j.Decide(ctx, o.doubts); err != nil {
		return err
	}
	for i, pair := range o.doubts {
		ruling, _ := j.Ruling(j.Key(pair))
		if i == 0 || ruling.Match {
			o.Caught, o.Reason, o.Finding, o.Words = ruling.Match, ruling.Reason, pair.Message, nil
		}
		if ruling.Match {
			break
		}
	}
	return nil
}

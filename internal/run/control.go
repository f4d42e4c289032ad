package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/gate"
	gatecontrol "github.com/reviewtest/reviewtest/internal/gate/control"
	"github.com/reviewtest/reviewtest/internal/run/edits"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// A control is the baseline's reviewer, run beside a changed one. A loss is then proven
// on pairs of fresh answers, so that what befalls both at the provider cancels out.
type control struct {
	config *snapshot.Snapshot
	// variant is today's reviewer with every edit reverted, and watched lists the changed
	// files that it has to read from its copy.
	variant *mirror.Variant
	watched []string
	// source is nil until the first pair is wanted. Samples run parallel to the job's.
	source  *Source
	samples []*trial.Sample
	// restorer counts the trials that come from a log.
	restorer *trial.Sampler
}

// cannotControl returns why no earlier configuration of a reviewer could be run, or "".
func cannotControl(rv *Reviewer) string {
	switch kind := rv.Settings.Kind(); {
	case rv.custom != nil || kind == config.KindBuiltin:
		return "it is compiled into the program"
	case kind == config.KindURL:
		return "a url serves only today's reviewer"
	case kind == config.KindRecorded:
		return "its answers are recorded"
	}
	return ""
}

// Controls reports whether the suite asks for a control, and the reviewer can have one.
func (ss *Session) Controls(rv *Reviewer) bool {
	return ss.Suite.Config.Gate.Control && cannotControl(rv) == "" &&
		gatecontrol.Usable(gate.Settings{MaxTrials: ss.Suite.Config.Gate.MaxTrials})
}

// planControl gives a changed reviewer's job its control, if the suite asks for one and
// the baseline's reviewer can be rebuilt. It makes no call.
func (j *job) planControl(ctx context.Context) {
	if !j.session.Suite.Config.Gate.Control || j.baseline == nil || j.depth() != Decided {
		return
	}
	changed := func(s *snapshot.Snapshot) bool { return !j.reviewer.Snapshot.Is(s) }
	if !slices.ContainsFunc(j.baseline.Configs, changed) {
		return
	}
	c, why := j.rebuild(ctx)
	if why != "" {
		j.dropControl(why)
		return
	}
	j.useControl(c)
}

// rebuild returns the baseline's reviewer, or why it cannot serve.
func (j *job) rebuild(ctx context.Context) (c *control, why string) {
	old := j.baseline.Configs[0]
	why = cmp.Or(cannotControl(j.reviewer), cannotControl(&Reviewer{Settings: &old.Settings}))
	switch {
	case why != "":
		return nil, why
	case !j.baseline.IsOfOne():
		// No one reviewer stands for all its fixtures, even if the other one is today's.
		return nil, "the baseline is of several configurations; record all of it again"
	case !gatecontrol.Usable(j.series.evidence.Settings()):
		first := j.series.evidence.Settings().First()
		return nil, fmt.Sprintf("gate.max_trials leaves too few trials for it; raise that to %d or more", 2*first)
	}
	current := j.session.Current(j.reviewer)
	set, err := edits.Split(current, edits.FromBaseline(ctx, current, old))
	if err != nil {
		return nil, err.Error()
	}
	if len(set.Untried) > 0 {
		return nil, set.Untried[0]
	}
	c = &control{config: old, variant: set.Revert(set.All())}
	if like := configuredLike(j.session.Suite.Config, j.reviewer.Name, old); like != nil {
		c.variant.Settings.Price = cmp.Or(like.Price, c.variant.Settings.Price)
	}
	c.watched = slices.DeleteFunc(set.Watched(), func(name string) bool { return c.variant.Files[name].Absent })
	return c, ""
}

func (j *job) useControl(c *control) {
	// An old answer may be replayed only beside the new one that it was paired with.
	c.samples = j.session.Samples("control/"+j.reviewer.Snapshot.CacheKey, j.fixtures)
	for i, s := range c.samples {
		s.Against = j.series.samples[i].Against
		s.Series += s.Against
	}
	c.restorer = &trial.Sampler{
		Scorer: j.session.Scorer, Rules: j.reviewer.style.Rules(&c.config.Settings), Control: true,
		Price: storedPricer(j.session.Suite.Config, j.reviewer.Name, c.config),
	}
	j.control = c
	j.series.UseControl(c.samples)
}

// dropControl goes back to comparing with stored answers, and says so. The new reviewer's
// trials so far serve for that too.
func (j *job) dropControl(why string) {
	j.series.control = nil
	j.noControl = plain.Clip(j.session.Suite.Secrets.Text(why), 400)
	j.session.note("the baseline's reviewer could not be run beside this one, "+
		"so this run is compared with its stored answers: %s", j.noControl)
}

// logControl records what the verdict rests on, so that report reaches the same.
func (j *job) logControl() error {
	record := &runlog.Control{Unavailable: j.noControl}
	if j.control != nil {
		record.Config = j.control.config.ID
	}
	// A resumed log may tell of a control that the suite no longer asks for.
	if *record == (runlog.Control{}) && j.resumed == nil {
		return nil
	}
	_, err := j.source.sampler.Log.Append(runlog.Record{Control: record})
	return err
}

package edits

import (
	"cmp"
	"context"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
)

// Diffs returns how the prompts and the watched files of a reviewer of the suite differ
// between two snapshots. It shows no secret.
func Diffs(ctx context.Context, s *suite.Suite, before, after *snapshot.Snapshot) (diffs []report.FileDiff) {
	const contextLines = 3
	shown := map[string]bool{"": true}
	add := func(name, was, is, note string) {
		d := report.FileDiff{File: name, Note: note}
		if note == "" {
			d.Hunks = diff.Between(s.Secrets.Text(was), s.Secrets.Text(is), contextLines)
		}
		if len(d.Hunks) == 0 && note == "" {
			d.Note = "only a secret or the line endings changed"
		}
		diffs = append(diffs, d)
	}
	for _, p := range []struct{ name, was, is string }{
		{cmp.Or(after.Settings.Prompt, before.Settings.Prompt), before.Prompt, after.Prompt},
		{cmp.Or(after.Settings.UserPrompt, before.Settings.UserPrompt), before.UserPrompt, after.UserPrompt},
	} {
		if p.was != p.is && !shown[p.name] {
			add(p.name, p.was, p.is, "")
		}
		shown[p.name] = true
	}

	stored := newBlobs(ctx, s)
	for _, name := range differing(before.Files, after.Files) {
		if shown[name] {
			continue
		}
		was, hadOld := stored.text(name, before.Files[name])
		is, hasNew := stored.text(name, after.Files[name])
		switch {
		case snapshot.NamedLikeSecret(name) || redact.HoldsSecret(was) || redact.HoldsSecret(is):
			add(name, "", "", "not shown, since the file may hold secrets")
		case !hadOld || !hasNew:
			add(name, "", "", "not shown, since neither git nor .reviewtest has both versions")
		case !snapshot.IsText(was+is) || len(was+is) > maxSplit:
			add(name, "", "", "not shown, since the file is binary or large")
		default:
			add(name, was, is, "")
		}
	}
	return diffs
}

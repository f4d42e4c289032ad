package report

import (
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// Against says what a change did to the suite that judges it. It has no bearing
// on the verdict.
type Against struct {
	// Rev is as it was given, and MergeBase the commit that was compared with.
	Rev       string `json:"rev"`
	MergeBase string `json:"merge_base,omitempty"`
	// Unchecked is why no comparison could be made.
	Unchecked string `json:"unchecked,omitempty"`
	// Edits holds those that could make a pass easier: to the baseline, then to the
	// settings, then to the labels.
	Edits []Edit `json:"edits"`
}

// An Edit is one way in which the suite has changed.
type Edit struct {
	// File is a slash-separated path from the suite's folder. It may be a folder,
	// or be gone. Line is 0 where there is none to point at.
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Summary string `json:"summary"`
}

func (e Edit) String() string { return e.File + ": " + e.Summary }

// Warning returns the sentence that introduces the edits, or that says why they
// are unknown. It is "" if there is nothing to say, as for a nil Against.
func (a *Against) Warning() string {
	switch {
	case a == nil:
		return ""
	case a.Unchecked != "":
		return "Not checked for a changed baseline or weakened labels: " + a.Unchecked + "."
	case len(a.Edits) > 0:
		return "This change also edits the baseline or weakens the suite, and the verdict rests on those edits:"
	}
	return ""
}

func against(c *console.Console, a *Against) {
	if a.Warning() == "" {
		return
	}
	c.Item(console.Yellow, "warning: ", a.Warning())
	for _, e := range a.Edits[:min(len(a.Edits), listedProblems)] {
		c.Item(console.Plain, "  ", e.String())
	}
	more(c, "  ", len(a.Edits)-listedProblems)
	c.Gap()
}

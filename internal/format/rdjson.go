package format

import (
	"cmp"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

func isRDJSON(v *tree.Value) bool {
	list := v.Get("diagnostics")
	return list.Kind() == tree.List && (list.First() == nil || list.First().Has("location")) ||
		v.Get("source").Has("name") && len(v.Members()) <= 2 && !v.Has("message") && !holdsList(v)
}

func isDiagnostic(v *tree.Value) bool {
	at := v.Get("location")
	return v.Has("message") && !v.Has("category") && at.Has("path") && (at.Has("range") || len(at.Members()) == 1)
}

func readRDJSON(v *tree.Value) (r Review, err error) {
	if err := reportedError(v, false); err != nil {
		return r, err
	}
	r.lack(category)
	// Protocol Buffers leave out a list that is empty.
	if !v.Has("diagnostics") && v.Has("source") {
		return r, nil
	}
	fallback := rdSeverity(v.Get("severity"))
	r.Findings, err = readItems(v.Get("diagnostics"), "diagnostics", func(d *tree.Value) review.Finding {
		f := diagnostic(d)
		f.Severity = cmp.Or(f.Severity, fallback)
		return f
	})
	return r, err
}

func readRDJSONL(v *tree.Value) (Review, error) {
	f := diagnostic(v)
	if err := reportedError(v, false); err != nil || f.Message == "" {
		return Review{}, cmp.Or(err, wrongShape(v, `a diagnostic with a "message"`))
	}
	return Review{Findings: []review.Finding{f}, Lacks: []string{category}}, nil
}

func diagnostic(v *tree.Value) review.Finding {
	span := v.At("location", "range")
	f := review.Finding{
		Category:  v.Get("code").Str("value"),
		File:      v.Get("location").Str("path"),
		LineStart: span.At("start", "line").Int(),
		LineEnd:   span.At("end", "line").Int(),
		Message:   v.Str("message"),
		Severity:  rdSeverity(v.Get("severity")),
	}
	// The end is exclusive, so at column 1 it takes in nothing of its line.
	if span.At("end", "column").Int() == 1 && f.LineEnd > f.LineStart {
		f.LineEnd--
	}
	return f
}

func rdSeverity(v *tree.Value) review.Severity {
	if n := v.Int(); 1 <= n && n <= 3 {
		return []review.Severity{review.High, review.Medium, review.Info}[n-1]
	}
	return field.Severity(v.Text())
}

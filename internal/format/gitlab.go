package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

func isCodeQuality(v *tree.Value) bool {
	return v.First().Has("description") && v.First().Has("check_name", "fingerprint") && v.First().Has("location")
}

func readCodeQuality(v *tree.Value) (r Review, err error) {
	if err := reportedError(v, true); err != nil {
		return r, err
	}
	r.Findings, err = readItems(v, "Code Quality issues", func(issue *tree.Value) review.Finding {
		at, labels := issue.Get("location"), issue.Get("categories").Strings()
		f := review.Finding{
			Category: field.Join(", ", append(labels[:min(len(labels), 16)], issue.Str("check_name"))...),
			File:     at.Str("path"),
			Message:  issue.Str("description"),
			Severity: field.Severity(issue.Str("severity")),
		}
		f.LineStart, f.LineEnd = lineRange(at.Get("lines", "positions"))
		return f
	})
	r.lack(category)
	return r, err
}

// objects returns the objects in lists and beside them, as an API's pages hold them.
func objects(values []*tree.Value) []*tree.Value {
	var all []*tree.Value
	for _, v := range values {
		if v.Kind() == tree.List {
			all = append(all, objects(v.Items())...)
		} else {
			all = append(all, v)
		}
	}
	return all
}

func isGitLab(values []*tree.Value) bool {
	return slices.ContainsFunc(objects(values), func(v *tree.Value) bool {
		return v.Get("notes").First().Has("body") ||
			v.Has("body") && (v.Has("noteable_type", "system") || v.Get("position").Has("new_path"))
	})
}

func readGitLab(values []*tree.Value, _ int) (Review, error) {
	var c conversation
	for _, v := range objects(values) {
		// A discussion's later notes are replies.
		note := cmp.Or(v.Get("notes").First(), v)
		if !note.Has("body", "notes") {
			return Review{}, cmp.Or(reportedError(v, true), wrongShape(v, "a GitLab discussion or note"))
		}
		position := note.Get("position")
		switch path := position.Str("new_path", "old_path"); {
		case note.Get("system").Is(true):
		case path == "":
			c.general(note.Str("body"))
		default:
			c.inline(note.Str("body"), gitLabPlace(path, position))
		}
	}
	return c.review()
}

func gitLabPlace(path string, position *tree.Value) field.Place {
	edge := func(name string) int {
		v := position.At("line_range", name)
		if v.Str("type") == "old" {
			return 0
		}
		// A line code is HASH_OLD_NEW.
		code := v.Str("line_code")
		fromCode, _ := field.Lines(code[strings.LastIndexByte(code, '_')+1:])
		return cmp.Or(v.Get("new_line").Int(), fromCode)
	}
	end := cmp.Or(edge("end"), position.Get("new_line").Int())
	return field.Place{File: path, Start: cmp.Or(edge("start"), end), End: end}
}

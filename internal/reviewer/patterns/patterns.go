// Package patterns is a small reviewer made of regular expressions: the offline
// default, and the floor that a real reviewer has to beat. It is not a language
// model, sees only the diff, and always gives the same answer.
//
// The rules are data; rules.yaml describes their keys.
package patterns

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
)

//go:embed rules.yaml
var builtinText string

var builtinRules = sync.OnceValue(func() []*rule {
	rules, err := parseRules(Rules())
	if err != nil {
		panic("patterns: rules.yaml: " + err.Error())
	}
	return rules
})

// Rules returns the text of the built-in rules.
func Rules() []byte { return []byte(builtinText) }

// New returns the reviewer with the built-in rules, which it compiles when it
// is first asked.
func New() reviewer.Reviewer { return &ruleReviewer{rules: builtinRules} }

// Without returns the text of the built-in rules less those of one group, such as
// "security".
func Without(group string) []byte {
	const start = "\n- id:"
	return []byte(strings.Join(slices.DeleteFunc(strings.Split(builtinText, start), func(rule string) bool {
		return strings.Contains(rule, "\n  group: "+group+"\n")
	}), start))
}

// FromRules returns a reviewer with other rules, written as those of Rules.
func FromRules(data []byte) (reviewer.Reviewer, error) {
	rules, err := parseRules(data)
	if err != nil {
		return nil, fmt.Errorf("pattern rules: %w", err)
	}
	return &ruleReviewer{rules: func() []*rule { return rules }}, nil
}

type ruleReviewer struct{ rules func() []*rule }

func (r *ruleReviewer) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	findings, err := scan(ctx, r.rules(), diff.Parse(req.Diff))
	if err != nil {
		return reviewer.Answer{}, err
	}
	return reviewer.Answer{Text: format.Write(findings), Format: "native"}, nil
}

func (*ruleReviewer) Close() error { return nil }

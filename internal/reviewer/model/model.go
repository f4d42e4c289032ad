// Package model is the reviewer that is a prompt and a model API.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/review"
)

const defaultUser = "Review this diff:\n\n{{diff}}"

type model struct {
	client *llm.Client
	system string
	user   template
	schema json.RawMessage // Nil with "output: text".
}

// New reads the prompts and finds the key. It reports all that is wrong at once.
func New(suiteDir string, cfg *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	m := &model{}
	var systemErr, userErr, clientErr error
	if cfg.Prompt != "" {
		m.system, systemErr = readPrompt(suiteDir, "prompt", cfg.Prompt)
	}
	m.user, userErr = readTemplate(suiteDir, cfg.UserPrompt)
	m.client, clientErr = llm.New(cfg.Model, env.With(cfg.Env))
	if err := errors.Join(systemErr, userErr, clientErr); err != nil {
		return nil, err
	}
	if cfg.Output != "text" {
		m.schema = format.Schema()
	}
	return m, nil
}

func (m *model) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	reply, err := m.client.Complete(ctx,
		llm.Request{System: m.system, User: m.user.fill(req.Change), Schema: m.schema, SchemaName: "review"})
	if errors.Is(err, llm.ErrSchema) {
		err = call.Errorf(call.Fatal,
			"%w; set `output: text` to send no schema, and describe the answer's form in the prompt", err)
	}
	if err != nil {
		return reviewer.Answer{}, err
	}
	answer := reviewer.Answer{
		Text: reply.Text, Invalid: reply.Invalid, Model: reply.Model, Notes: m.client.Notes(), Usage: reply.Usage,
	}
	if m.schema != nil {
		answer.Format = "native"
	}
	return answer, nil
}

func (m *model) Close() error {
	m.client.Close()
	return nil
}

func readPrompt(suiteDir, key, path string) (string, error) {
	text, err := textfile.Read(config.Path(suiteDir, path), yamlfile.MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %s does not exist; create it, or correct the path, which is relative to %s", key,
			path, config.FileName)
	case err != nil:
		return "", fmt.Errorf("%s: %w", key, err)
	}
	return text, nil
}

// A template is the user message, cut up at its placeholders: text stands at
// even positions and the name of a placeholder at odd ones. Filling it is one
// pass, so braces inside a diff stay as they are.
type template []string

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *(diff|title|body) *\}\}`) })

// Shows reports whether the text of a user prompt has the named placeholder.
func Shows(userPrompt, name string) bool {
	return slices.ContainsFunc(placeholder().FindAllStringSubmatch(userPrompt, -1), func(m []string) bool {
		return m[1] == name
	})
}

// CheckUserPrompt says whether the text of the user prompt at path can be used.
func CheckUserPrompt(path, text string) error {
	if !Shows(text, "diff") {
		return fmt.Errorf("%s has no {{diff}}, so the model would never see the change; "+
			"write {{diff}} where it belongs", path)
	}
	return nil
}

func readTemplate(suiteDir, path string) (template, error) {
	text := defaultUser
	if path != "" {
		var err error
		text, err = readPrompt(suiteDir, "user_prompt", path)
		if err != nil {
			return nil, err
		}
	}
	if err := CheckUserPrompt(path, text); err != nil {
		return nil, fmt.Errorf("user_prompt: %w", err)
	}
	var t template
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		t, end = append(t, text[end:at[0]], text[at[2]:at[3]]), at[1]
	}
	return append(t, text[end:]), nil
}

func (t template) fill(change review.Change) string {
	parts := make([]string, len(t))
	for i, part := range t {
		switch {
		case i%2 == 0:
			parts[i] = part
		case part == "diff":
			parts[i] = change.Diff
		case part == "title":
			parts[i] = change.Title
		default:
			parts[i] = change.Body
		}
	}
	return strings.Join(parts, "")
}

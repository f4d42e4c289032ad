package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Describer asks a model to check labels, and to put defects into words.
type Describer struct {
	// name is written into fixtures, so it is never a command line, which may hold a key.
	name   string
	client *judge.Client
}

// NewDescriber uses the suite's judge or, without one, its model reviewer. It
// makes no call. The caller must call Close.
func NewDescriber(suite string, env environ.Env) (*Describer, error) {
	cfg, err := config.Load(suite)
	if err != nil {
		return nil, fmt.Errorf("--draft needs a model from %s: %w", config.FileName, err)
	}
	settings := cfg.Judge
	if settings == nil {
		_, reviewer, err := cfg.Pick("")
		if err != nil || reviewer.Model.Model == "" {
			return nil, fmt.Errorf("--draft needs a model; set judge.model, judge.command or reviewer.model in %s",
				config.FileName)
		}
		settings = &config.Judge{Model: reviewer.Model}
	}
	client, err := judge.NewClient(settings, suite, env, 1, call.NewBudget(call.Limits{}))
	if err != nil {
		return nil, fmt.Errorf("--draft: %w", err)
	}
	return &Describer{name: cmp.Or(settings.Model.Model, "the judge's command"), client: client}, nil
}

// Notes returns warnings about the model's settings.
func (m *Describer) Notes() []string { return m.client.Notes() }

// Close releases the connections.
func (m *Describer) Close() { m.client.Close() }

// ask puts one question.
func (m *Describer) ask(ctx context.Context, data string) (a answer, err error) {
	q := judge.Question{Instructions: describePrompt, Data: data, SchemaName: "description", Schema: describeSchema}
	err = m.client.Ask(ctx, q, func(reply string) (err error) {
		a, err = readAnswer(m.client.Hide(reply))
		return err
	})
	if err != nil && ctx.Err() == nil {
		err = errors.New(m.client.Hide(err.Error()))
	}
	return a, err
}

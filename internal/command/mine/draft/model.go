package draft

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A Describer asks a model to check labels, and to put defects into words.
type Describer struct {
	// name is the model's, or the command line.
	name string
	// model has the time limit, also for a program.
	model config.Model
	// program is run in place of a call if client is nil.
	client  *llm.Client
	program proc.Spec
	// schema is nil once the server has rejected it. The prompt gives the form too.
	schema json.RawMessage
}

// NewDescriber uses the suite's judge or, without one, its model reviewer. It
// makes no call. The caller must call Close.
func NewDescriber(suite string, env environ.Env) (*Describer, error) {
	cfg, err := config.Load(suite)
	if err != nil {
		return nil, fmt.Errorf("--draft needs a model from %s: %w", config.FileName, err)
	}
	m := &Describer{schema: json.RawMessage(describeSchema)}
	_, reviewer, err := cfg.Pick("")
	switch {
	case cfg.Judge != nil && !cfg.Judge.Command.IsZero():
		m.name, m.model = "the judge's command", cfg.Judge.Model
		m.program, err = judge.Program(cfg.Judge.Command, suite, env)
		if err != nil {
			return nil, fmt.Errorf("--draft: judge.%w", err)
		}
		return m, nil
	case cfg.Judge != nil:
		m.model = cfg.Judge.Model
	case err == nil && reviewer.Model.Model != "":
		m.model = reviewer.Model
	default:
		return nil, fmt.Errorf("--draft needs a model; set judge.model, judge.command or reviewer.model in %s",
			config.FileName)
	}
	m.name = m.model.Model
	m.client, err = llm.New(m.model, env)
	return m, err
}

// Close releases the connections.
func (m *Describer) Close() {
	if m.client != nil {
		m.client.Close()
	}
}

// ask puts one question.
func (m *Describer) ask(ctx context.Context, user string) (answer, error) {
	send := m.askServer
	if m.client == nil {
		send = m.askProgram
	}
	text, err := send(ctx, user)
	if err != nil {
		return answer{}, err
	}
	return readAnswer(text)
}

func (m *Describer) askProgram(ctx context.Context, user string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, m.model.Limit())
	defer cancel()
	result, err := proc.Run(ctx, m.program, describePrompt+"\n\n"+user)
	if err != nil {
		return "", err
	}
	return textfile.Decode(result.Stdout), result.Check(nil)
}

// askServer sends a schema unless the server has rejected it.
func (m *Describer) askServer(ctx context.Context, user string) (string, error) {
	reply, err := m.complete(ctx,
		llm.Request{System: describePrompt, User: user, Schema: m.schema, SchemaName: "description"})
	if errors.Is(err, llm.ErrSchema) && m.schema != nil {
		m.schema = nil
		return m.askServer(ctx, user)
	}
	if err != nil {
		return "", err
	}
	if reply.Invalid != "" {
		return "", errors.New(reply.Invalid)
	}
	if key := m.client.Key(); key != "" {
		return strings.ReplaceAll(reply.Text, key, "[key]"), nil
	}
	return reply.Text, nil
}

// complete makes up to three attempts.
func (m *Describer) complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, m.model.Limit())
		reply, err := m.client.Complete(limited, req)
		cancel()
		e, ok := errors.AsType[*call.Error](err)
		if !ok || attempt == 3 || e.Kind != call.Transient && e.Kind != call.Throttled || e.Wait > time.Minute {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-time.After(max(e.Wait, time.Duration(attempt)*time.Second/2)):
		}
	}
}

package judge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A backend reaches the judge.
type backend interface {
	// ask makes one request. A reply that is cut off or refused is an error. The usage is
	// valid even then.
	ask(context.Context, Question) (reply string, usage call.Usage, err error)
	notes() []string
	close()
}

// errAskAgain marks an error after which the same question will be put in another way.
var errAskAgain = errors.New("the server takes no schema")

func newBackend(cfg *config.Judge, suite string, env environ.Env) (backend, error) {
	if !cfg.Command.IsZero() {
		return newProgram(cfg.Command, suite, env)
	}
	client, err := llm.New(cfg.Model, env)
	if err != nil {
		return nil, err
	}
	return &model{client: client}, nil
}

type model struct {
	client *llm.Client
	// takesNoSchema is set once the server has rejected a reply's schema.
	takesNoSchema atomic.Bool
}

func (m *model) ask(ctx context.Context, q Question) (string, call.Usage, error) {
	req := llm.Request{System: q.Instructions, User: q.Data}
	if !m.takesNoSchema.Load() {
		req.Schema, req.SchemaName = json.RawMessage(q.Schema), q.SchemaName
	}
	reply, err := m.client.Complete(ctx, req)
	switch {
	case req.Schema != nil && errors.Is(err, llm.ErrSchema):
		m.takesNoSchema.Store(true)
		return "", reply.Usage, fmt.Errorf("%w: %w", errAskAgain, err)
	case err != nil:
		return "", reply.Usage, err
	case reply.Invalid != "":
		return "", reply.Usage, errors.New(reply.Invalid)
	}
	return reply.Text, reply.Usage, nil
}

func (m *model) notes() []string { return m.client.Notes() }

func (m *model) close() { m.client.Close() }

// A program is a judge that gets the question on stdin, and answers on stdout.
type program struct{ spec proc.Spec }

// newProgram checks that the command can be started.
func newProgram(command config.Command, suite string, env environ.Env) (backend, error) {
	suite, err := filepath.Abs(suite)
	if err != nil {
		return nil, err
	}
	env = append(slices.Clip(env), "REVIEWTEST_SUITE="+suite)
	command, err = proc.Resolve(command, suite, env)
	if err == nil {
		err = proc.CheckLine(command.Shell, suite, env)
	}
	if err != nil {
		return nil, fmt.Errorf("command: %w", err)
	}
	return &program{proc.Spec{Command: command, Dir: suite, Env: env}}, nil
}

func (p *program) ask(ctx context.Context, q Question) (string, call.Usage, error) {
	res, err := proc.Run(ctx, p.spec, q.Instructions+"\n\n"+q.Data)
	switch {
	case res.Overflow:
		return "", call.Usage{}, errors.New(call.TooLarge)
	case err != nil:
		return "", call.Usage{}, err
	}
	if err := res.Check(nil); err != nil {
		return "", call.Usage{}, err
	}
	reply := strings.ToValidUTF8(textfile.Decode(res.Stdout), "\uFFFD")
	if strings.TrimSpace(reply) == "" {
		return "", call.Usage{}, errors.New(strings.TrimSpace("the program printed no reply\n" + res.Exit.Stderr))
	}
	return reply, call.Usage{}, nil
}

func (p *program) notes() []string { return nil }

func (p *program) close() {}

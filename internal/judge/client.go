package judge

import (
	"context"
	"errors"
	"sync"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Question is one request to the judge. The instructions give the reply's form, so it
// can be asked without the schema too.
type Question struct {
	Instructions, Data string
	SchemaName, Schema string
}

// A Client puts questions to a judge's model or program, and stores nothing. It is safe for
// concurrent use.
type Client struct {
	backend backend
	runner  *call.Runner
	secrets *redact.Redactor

	mu    sync.Mutex
	usage call.Usage
}

// NewClient returns a client, which has to be closed. A program runs in the folder suite.
// It makes no call, so an error is one of configuration.
func NewClient(
	cfg *config.Judge, suite string, env environ.Env, concurrency int, budget *call.Budget,
) (*Client, error) {
	b, err := newBackend(cfg, suite, env)
	if err != nil {
		return nil, err
	}
	return &Client{
		backend: b, runner: call.NewRunner(cfg.Limit(), cfg.Price, concurrency, budget),
		secrets: redact.New(env, cfg.Reviewer()),
	}, nil
}

// Ask makes a call, with its retries, and has read take the reply. An error of read is the
// call's. The reply and the error may hold secrets: pass what is kept of them through Hide.
func (c *Client) Ask(ctx context.Context, q Question, read func(reply string) error) error {
	attempt := func(ctx context.Context) (call.Usage, error) {
		reply, usage, err := c.backend.ask(ctx, q)
		if err != nil {
			return usage, err
		}
		return usage, read(reply)
	}
	receipt, err := c.runner.Do(ctx, attempt)
	if errors.Is(err, errAskAgain) {
		receipt, err = c.runner.Do(ctx, attempt)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.Add(receipt.Usage)
	return err
}

// Hide returns text without the secrets that the client was given.
func (c *Client) Hide(text string) string { return c.secrets.Text(text) }

// Notes returns warnings about the settings, such as that the model will be shut down.
func (c *Client) Notes() []string { return c.backend.notes() }

// Spent returns the calls made so far, and what they used.
func (c *Client) Spent() (calls int, usage call.Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.runner.Made(), c.usage
}

// Close releases the connections.
func (c *Client) Close() { c.backend.close() }

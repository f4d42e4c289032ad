// Package llm calls model APIs, for the model reviewer and the judge. Each
// provider is one file that encodes a request and decodes a reply; errors.go
// sorts the failures of all of them.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Request is one exchange with a model.
type Request struct {
	// System may be empty.
	System string
	User   string
	// Schema, if set, is the JSON Schema that the reply is asked to follow.
	// Servers may ignore it, so the caller must still check the reply.
	Schema json.RawMessage
	// SchemaName is letters, digits, "_" and "-". It defaults to "answer".
	SchemaName string
}

// A Reply is what a model said.
type Reply struct {
	Text string
	// Model is the model's name as the provider reported it.
	Model string
	// Invalid, if set, is why Text does not count: the reply was cut off,
	// refused or empty.
	Invalid string
	Usage   call.Usage
}

// A Client calls one model. It is safe for concurrent use.
type Client struct {
	model   model
	key     string
	keyEnv  string // The variable that holds the key, or that would.
	address *httpcall.Address
	http    *httpcall.Client
}

// Check reports what is wrong with the settings, as far as can be told without
// the environment.
func Check(cfg config.Model) error {
	m, err := resolve(cfg)
	if err == nil && len(environ.References(cfg.BaseURL)) == 0 {
		_, err = m.address(nil)
	}
	return err
}

// New returns a client. It makes no call; an error is one of configuration.
func New(cfg config.Model, env environ.Env) (*Client, error) {
	m, err := resolve(cfg)
	if err != nil {
		return nil, err
	}
	c := &Client{model: m}
	c.address, err = m.address(env)
	if err != nil {
		return nil, err
	}
	if err := c.findKey(env); err != nil {
		return nil, err
	}
	c.address.Hide(c.key)
	header := http.Header{"Accept": {"application/json"}}
	m.provider.sign(header, c.key)
	c.http, err = httpcall.New(c.address, header, env)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Client) findKey(env environ.Env) error {
	m := c.model
	names := m.provider.keyEnvs
	if m.settings.APIKeyEnv != "" {
		names = []string{m.settings.APIKeyEnv}
	}
	c.keyEnv = names[0]
	for _, name := range names {
		// A key pasted into a CI setting often ends in a line break.
		if key := strings.TrimSpace(env.Get(name)); key != "" {
			c.key, c.keyEnv = key, name
			break
		}
	}
	switch {
	case !httpguts.ValidHeaderFieldValue(c.key):
		return fmt.Errorf("the key in %s holds a line break or a control character; set the variable to the key alone",
			c.keyEnv)
	case c.key != "":
	case m.settings.APIKeyEnv != "":
		return fmt.Errorf("%s needs a key, and %s is not set; export it, or name another variable with api_key_env",
			m.settings.Model, c.keyEnv)
	case m.provider.hosts(c.address.URL):
		return fmt.Errorf("%s needs a key, and %s is not set; "+
			"export it, name another variable with api_key_env, or set base_url to a server that needs none",
			m.settings.Model, c.keyEnv)
	}
	return nil
}

// Key returns the API key, so that the caller can keep it out of what it
// stores. It is "" if none is sent.
func (c *Client) Key() string { return c.key }

// Close closes the idle connections.
func (c *Client) Close() { c.http.Close() }

// Complete makes one attempt. The error is ctx's own if ctx is done; otherwise
// call.KindOf says whether to try again.
func (c *Client) Complete(ctx context.Context, req Request) (Reply, error) {
	if req.SchemaName == "" {
		req.SchemaName = "answer"
	}
	p := c.model.provider
	resp, err := c.http.Post(ctx, p.encode(&c.model, req))
	if err != nil {
		return Reply{}, err
	}
	if !resp.OK() {
		return c.failure(req, resp)
	}
	if why := resp.Oversize(); why != "" {
		return Reply{Invalid: why}, nil
	}
	reply, ok := p.decode(resp.Body)
	if !ok {
		return c.failure(req, resp)
	}
	if p.verify != nil {
		if err := p.verify(&c.model, req, reply); err != nil {
			return Reply{}, err
		}
	}
	if reply.Invalid == "" && strings.TrimSpace(reply.Text) == "" {
		reply.Invalid = "the reply is empty"
	}
	return reply, nil
}

// Why a reply does not count.
const (
	cutOff     = "the reply was cut off at the token limit; raise max_tokens"
	windowFull = "the reply was cut off at the end of the model's context window"
	refused    = "the model refused to answer"
	filtered   = "the provider's content filter blocked the reply"
	blocked    = "the provider's content filter blocked the prompt"
	toolCall   = "the model called a tool instead of answering"
	offSchema  = "the server found that the reply does not follow the schema"
	unfinished = "the model stopped before the end of its reply"
)

// because adds the provider's own word, if it gave one, to a reason.
func because(reason, detail string) string {
	if detail == "" {
		return reason
	}
	return reason + " (" + detail + ")"
}

// unmarshal decodes a reply. Compatible servers vary most in how they report
// usage, and an odd figure there is no reason to lose the answer.
func unmarshal(body []byte, v any) bool {
	err := json.Unmarshal(body, v)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return strings.HasPrefix(e.Field, "usage")
	}
	return err == nil
}

// A message is one turn of a chat, as most APIs write it.
type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func messages(req Request) []message {
	if req.System == "" {
		return []message{{"user", req.User}}
	}
	return []message{{"system", req.System}, {"user", req.User}}
}

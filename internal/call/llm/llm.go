// Package llm calls model APIs, for the model reviewer and the judge. Each
// provider is one file that encodes a request and decodes a reply; errors.go
// sorts the failures of all of them.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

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

	// counted says that the server gave the number of output tokens, even if that is 0.
	counted bool
}

// A Client calls one model. It is safe for concurrent use.
type Client struct {
	model   model
	key     string
	keyEnv  string // The variable that holds the key, or that would.
	notes   []string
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
	if name := cfg.URLEnv(); name != "" && strings.TrimSpace(env.Get(name)) != "" {
		m.settings.BaseURL = "${" + name + "}"
	}
	c := &Client{model: m}
	c.address, err = m.address(env)
	if err != nil {
		return nil, err
	}
	if err := c.findKey(env); err != nil {
		return nil, err
	}
	if err := c.checkRetirement(time.Now()); err != nil {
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
	// Google's SDK prefers the other one.
	if other := strings.TrimSpace(env.Get("GOOGLE_API_KEY")); len(names) > 1 && m.provider == &gemini &&
		other != "" && other != c.key {
		c.notes = append(c.notes, "GEMINI_API_KEY and GOOGLE_API_KEY differ; reviewtest uses the first, and Google's "+
			"SDK the second; choose one with api_key_env")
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

// Notes returns warnings about the settings, such as that the model will be shut down.
func (c *Client) Notes() []string { return c.notes }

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
	if p.join != nil && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		resp.Body = p.join(resp.Body)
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
	reply.Invalid = cmp.Or(reply.Invalid, notFromModel(reply))
	return reply, nil
}

// notFromModel returns why a reply that ended well is no answer, or "". Gateways put their
// own notices and error pages where the model's text belongs.
func notFromModel(reply Reply) string {
	// Some servers give 0 for all that they do not count. A notice of theirs is not JSON.
	uncounted := reply.Usage.Input == 0 && json.Valid([]byte(reply.Text))
	switch {
	case strings.TrimSpace(reply.Text) == "":
		return "the reply is empty"
	case httpcall.IsPage([]byte(reply.Text)):
		return "the reply is a web page"
	case reply.counted && reply.Usage.Output == 0 && !uncounted:
		return "the server counted no output tokens, so the reply is not the model's"
	}
	return ""
}

// A count is a number of tokens that a server may leave out.
type count struct {
	n     int
	given bool
}

// UnmarshalJSON takes what is not a whole number as left out.
func (c *count) UnmarshalJSON(data []byte) error {
	n, err := strconv.Atoi(string(data))
	c.n, c.given = n, err == nil
	return nil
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

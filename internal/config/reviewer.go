package config

import (
	"cmp"
	"strings"
	"time"
)

// Model says how to reach a model API.
type Model struct {
	Model           string   `yaml:"model" json:"model,omitempty" doc:"provider/name, such as openai/gpt-6.1-sol."`
	BaseURL         string   `yaml:"base_url" json:"base_url,omitempty" doc:"The API's address, if not the provider's own."`
	APIKeyEnv       string   `yaml:"api_key_env" json:"api_key_env,omitempty" doc:"The environment variable that holds the key."`
	Temperature     *float64 `yaml:"temperature" json:"temperature,omitempty" doc:"Sent only when set."`
	MaxTokens       int      `yaml:"max_tokens" json:"max_tokens,omitempty" doc:"The most tokens in a reply, reasoning included."`
	ReasoningEffort string   `yaml:"reasoning_effort" json:"reasoning_effort,omitempty" doc:"Sent only when set, such as low or high."`
	ContextWindow   int      `yaml:"context_window" json:"context_window,omitempty" doc:"Ollama only: the context size in tokens."`
	Timeout         Duration `yaml:"timeout" json:"-" doc:"How long one call may take, such as 90s or 5m. Default 5m, and at least 10m for Anthropic."`
	Price           Price    `yaml:"price" json:"-" doc:"Prices for reports and --max-cost, where the reply gives none."`
}

// Price is in US dollars.
type Price struct {
	Input  float64 `yaml:"input" json:"input,omitempty" doc:"Dollars for a million input tokens. A cached one counts a tenth."`
	Output float64 `yaml:"output" json:"output,omitempty" doc:"Dollars for a million output tokens."`
	Call   float64 `yaml:"call" json:"call,omitempty" doc:"Dollars for each call."`
}

// Reviewer is one reviewer's settings. Exactly one of Model, Command, Python,
// URL, GitHubBot, Hosted, Recorded and Builtin is set. Timeout and Price apply to all.
//
// The JSON form is what a baseline stores: all that can change an answer, less
// the values that may be secret.
type Reviewer struct {
	Model      `yaml:",inline"`
	Prompt     string `yaml:"prompt" json:"prompt,omitempty" doc:"The file with the system prompt."`
	UserPrompt string `yaml:"user_prompt" json:"user_prompt,omitempty" doc:"A file with the user message, holding {{diff}} and, if wanted, {{title}} and {{body}}."`
	Output     string `yaml:"output" json:"output,omitempty" enum:"json,text" doc:"text sends no schema. Default json."`

	Command     Command `yaml:"command" json:"command,omitzero" doc:"A program that gets the diff on stdin: a string for the shell, or a list."`
	Workspace   bool    `yaml:"workspace" json:"workspace,omitempty" doc:"Run the command in a scratch git repository with branches main and pr."`
	OKExitCodes []int   `yaml:"ok_exit_codes" json:"ok_exit_codes,omitempty" doc:"Exit codes that mean a review took place. Default [0]."`

	Python      string `yaml:"python" json:"python,omitempty" doc:"package.module:function, called with the diff text."`
	Interpreter string `yaml:"interpreter" json:"interpreter,omitempty" doc:"The Python program. Default: the active or the suite's virtual environment, else python3."`

	URL     string            `yaml:"url" json:"url,omitempty" doc:"An HTTP endpoint that is posted the diff, title and body as JSON."`
	Headers map[string]string `yaml:"headers" json:"-" doc:"Headers for url. ${NAME} is taken from the environment."`

	GitHubBot Command `yaml:"github_bot" json:"github_bot,omitzero" doc:"A program that reads a pull request and posts comments, run against a local stand-in for GitHub."`
	Recorded  string  `yaml:"recorded" json:"recorded,omitempty" doc:"A folder of saved answers."`
	Builtin   string  `yaml:"builtin" json:"builtin,omitempty" enum:"patterns" doc:"The bundled rule-based reviewer."`

	Hosted      string `yaml:"hosted" json:"hosted,omitempty" doc:"OWNER/REPO: a sandbox repository on GitHub in which a bot is installed. Each trial opens a pull request there."`
	Bot         string `yaml:"bot" json:"bot,omitempty" doc:"The login under which the hosted bot posts, such as coderabbitai[bot]."`
	Trigger     string `yaml:"trigger" json:"trigger,omitempty" doc:"The comment that asks the hosted bot for a review, if it needs one."`
	AllowPublic bool   `yaml:"allow_public" json:"-" doc:"Push fixtures to the sandbox even if it is public."`

	Format string            `yaml:"format" json:"format,omitempty" doc:"The format of the answers. Default auto."`
	Env    map[string]string `yaml:"env" json:"-" doc:"More environment variables for the program. ${NAME} is taken from the environment."`
	Watch  []string          `yaml:"watch" json:"watch,omitempty" doc:"The files, folders or globs that the reviewer depends on. A program or url is cached only if this is set."`
}

// Limit returns how long one call may take.
func (m *Model) Limit() time.Duration {
	usual := 5 * time.Minute
	if strings.HasPrefix(m.Model, "anthropic/") {
		// Anthropic's SDK waits ten minutes, and expects 128,000 tokens in an hour.
		usual = max(10*time.Minute, time.Hour/128_000*time.Duration(min(m.MaxTokens, 1_000_000)))
	}
	return cmp.Or(time.Duration(m.Timeout), usual)
}

// Of returns the cost in dollars of one call with the given tokens.
func (p Price) Of(input, output int) float64 {
	return p.Call + (p.Input*float64(input)+p.Output*float64(output))/1e6
}

// The kinds of reviewer, named by their keys.
const (
	KindModel     = "model"
	KindCommand   = "command"
	KindPython    = "python"
	KindURL       = "url"
	KindGitHubBot = "github_bot"
	KindHosted    = "hosted"
	KindRecorded  = "recorded"
	KindBuiltin   = "builtin"
)

// Kind returns the key that says how the reviewer is reached, or "".
func (r *Reviewer) Kind() string {
	if kinds := r.kinds(); len(kinds) > 0 {
		return kinds[0]
	}
	return ""
}

// Free reports whether the reviewer's answers cost no money.
func (r *Reviewer) Free() bool { return r.Recorded != "" || r.Builtin != "" }

func (r *Reviewer) kinds() []string {
	var kinds []string
	add := func(kind string, given bool) {
		if given {
			kinds = append(kinds, kind)
		}
	}
	add(KindModel, r.Model.Model != "")
	add(KindCommand, !r.Command.IsZero())
	add(KindPython, r.Python != "")
	add(KindURL, r.URL != "")
	add(KindGitHubBot, !r.GitHubBot.IsZero())
	add(KindHosted, r.Hosted != "")
	add(KindRecorded, r.Recorded != "")
	add(KindBuiltin, r.Builtin != "")
	return kinds
}

// Package config reads reviewtest.yaml.
//
// The yaml tags are the file's keys and the doc tags their descriptions in the
// JSON Schema. Paths are kept as written, relative to the suite's folder.
package config

import "path/filepath"

// FileName is the name of a suite's configuration file.
const FileName = "reviewtest.yaml"

// DefaultName names the reviewer under the key "reviewer".
const DefaultName = "default"

// Config is a suite's settings, with defaults filled in.
type Config struct {
	// Dir is the suite's folder.
	Dir string `yaml:"-"`

	Reviewer    *Reviewer            `yaml:"reviewer" doc:"The reviewer under test."`
	Reviewers   map[string]*Reviewer `yaml:"reviewers" doc:"Several reviewers by name; --reviewer picks one."`
	Judge       *Model               `yaml:"judge" doc:"A model that decides the matches that the offline matcher is unsure of."`
	Concurrency int                  `yaml:"concurrency" doc:"How many calls run at once. Default 8."`
	MinPassRate float64              `yaml:"min_pass_rate" doc:"Without a baseline, the share of trials in which each expectation must hold. Default 1."`
	Match       Match                `yaml:"match" doc:"How findings are matched with expectations."`
	Gate        Gate                 `yaml:"gate" doc:"How a run is compared with the baseline."`
}

// Model says how to reach a model API.
type Model struct {
	Model           string   `yaml:"model" json:"model,omitempty" doc:"provider/name, such as openai/gpt-4.1."`
	BaseURL         string   `yaml:"base_url" json:"base_url,omitempty" doc:"The API's address, if not the provider's own."`
	APIKeyEnv       string   `yaml:"api_key_env" json:"api_key_env,omitempty" doc:"The environment variable that holds the key."`
	Temperature     *float64 `yaml:"temperature" json:"temperature,omitempty" doc:"Sent only when set."`
	MaxTokens       int      `yaml:"max_tokens" json:"max_tokens,omitempty" doc:"The most tokens in a reply, reasoning included."`
	ReasoningEffort string   `yaml:"reasoning_effort" json:"reasoning_effort,omitempty" doc:"Sent only when set, such as low or high."`
	ContextWindow   int      `yaml:"context_window" json:"context_window,omitempty" doc:"Ollama only: the context size in tokens."`
	Timeout         Duration `yaml:"timeout" json:"-" doc:"How long one call may take, such as 90s or 5m. Default 5m."`
	Price           Price    `yaml:"price" json:"-" doc:"Prices for reports and --max-cost, where the reply gives none."`
}

// Price is in US dollars.
type Price struct {
	Input  float64 `yaml:"input" doc:"Dollars for a million input tokens."`
	Output float64 `yaml:"output" doc:"Dollars for a million output tokens."`
	Call   float64 `yaml:"call" doc:"Dollars for each call."`
}

// Reviewer is one reviewer's settings. Exactly one of Model, Command, Python,
// URL, GitHubBot, Recorded and Builtin is set. Timeout and Price apply to all.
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

	Format string            `yaml:"format" json:"format,omitempty" doc:"The format of the answers. Default auto."`
	Env    map[string]string `yaml:"env" json:"-" doc:"More environment variables for the program. ${NAME} is taken from the environment."`
	Watch  []string          `yaml:"watch" json:"watch,omitempty" doc:"The files, folders or globs that the reviewer depends on. A program or url is cached only if this is set."`
}

// Match tunes the matching of findings with expectations.
type Match struct {
	Ignore        []string            `yaml:"ignore" enum:"category,file,lines,line,severity" doc:"Fields that this reviewer never reports."`
	Aliases       map[string][]string `yaml:"aliases" doc:"For a category, the reviewer's names for it."`
	LineTolerance int                 `yaml:"line_tolerance" doc:"How many lines a finding may be off. Default 3."`
}

// Gate tunes the comparison with the baseline.
type Gate struct {
	FalseAlarm float64            `yaml:"false_alarm" doc:"The highest chance that an unchanged reviewer fails a run. Default 0.01."`
	Scopes     []string           `yaml:"scopes" enum:"fixture,category,tag,suite" doc:"The scopes in which a regression fails the run. Default: all."`
	MinRecall  map[string]float64 `yaml:"min_recall" doc:"For a category or tag, the recall below which the run fails whatever the baseline."`
	MaxTrials  int                `yaml:"max_trials" doc:"The most trials of a fixture under suspicion. Default 20."`
}

// Path returns a path of the configuration as the process can open it.
func Path(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

package config

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// A Command is a program to run: a line for the shell, or else its arguments.
type Command struct {
	Shell string   `json:"shell,omitempty"`
	Args  []string `json:"args,omitempty"`
}

// IsZero reports whether no program is named.
func (c Command) IsZero() bool { return c.Shell == "" && len(c.Args) == 0 }

// UnmarshalYAML reads a string or a list of strings.
func (c *Command) UnmarshalYAML(n *yaml.Node) error {
	wrong := errors.New("a command is a string or a list of strings; put text that holds ': ' or braces in quotes")
	if n.Kind == yaml.MappingNode {
		return wrong
	}
	c.Shell = strings.TrimSpace(n.Value)
	for _, arg := range n.Content {
		if arg = cmp.Or(arg.Alias, arg); arg.Kind != yaml.ScalarNode {
			return wrong
		}
		c.Args = append(c.Args, arg.Value)
	}
	return nil
}

// Duration is written as 90s, 5m or a number of seconds.
type Duration time.Duration

// UnmarshalText reads a duration above zero.
func (d *Duration) UnmarshalText(text []byte) error {
	s := strings.ReplaceAll(string(text), " ", "")
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	v, err := time.ParseDuration(s)
	if err != nil || v <= 0 {
		return fmt.Errorf("%q is not a length of time; write it as 90s or 5m", text)
	}
	*d = Duration(v)
	return nil
}

// Limit returns how long one call may take.
func (m *Model) Limit() time.Duration { return cmp.Or(time.Duration(m.Timeout), 5*time.Minute) }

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
	add(KindRecorded, r.Recorded != "")
	add(KindBuiltin, r.Builtin != "")
	return kinds
}

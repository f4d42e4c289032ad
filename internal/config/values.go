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
		arg = cmp.Or(arg.Alias, arg)
		if arg.Kind != yaml.ScalarNode {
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

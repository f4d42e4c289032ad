package llm

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
)

// defaultModels is the one place for the names that init writes and messages suggest.
// integration/providers holds them against the SDKs' lists.
var defaultModels = map[string]string{
	"openai":    "gpt-6.1-sol",
	"anthropic": "claude-sonnet-5-5",
	"gemini":    "gemini-3.8-flash",
	"ollama":    "qwen2.5-coder:7b",
}

// DefaultModel returns a current model of "openai", "anthropic", "gemini" or "ollama", without
// the provider's name.
func DefaultModel(maker string) string { return defaultModels[maker] }

//go:embed retired.txt
var retired string

// Retirement returns the day on which a maker shuts a model down, if it has announced one.
func Retirement(maker, name string) (day time.Time, listed bool) {
	for line := range strings.Lines(retired) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] == maker && slices.Contains(fields[2:], name) {
			day, err := time.Parse(time.DateOnly, fields[1])
			return day, err == nil
		}
	}
	return time.Time{}, false
}

func (m *model) maker() string { return strings.TrimSuffix(m.provider.name, "-responses") }

func (m *model) retirement() (day time.Time, listed bool) { return Retirement(m.maker(), m.name) }

// successor is the remedy for a retired model.
func (m *model) successor() string {
	if name := DefaultModel(m.maker()); name != "" && name != m.name {
		return "choose a current one, such as " + m.provider.name + "/" + name
	}
	return "choose a current one"
}

// checkRetirement refuses a model that its maker has shut down, and notes one that it will.
// Behind a base_url, the name may mean another model. Google has often moved its dates, so
// they only explain a failure.
func (c *Client) checkRetirement(now time.Time) error {
	m := &c.model
	day, listed := m.retirement()
	switch {
	case !listed || m.settings.BaseURL != "" || m.provider == &gemini:
	case now.After(day):
		return fmt.Errorf("%s was retired on %s; %s (to try it all the same, set base_url to %s)",
			m.settings.Model, day.Format(time.DateOnly), m.successor(), m.provider.baseURL)
	default:
		c.notes = append(c.notes,
			fmt.Sprintf("%s will be retired on %s; %s", m.settings.Model, day.Format(time.DateOnly), m.successor()))
	}
	return nil
}

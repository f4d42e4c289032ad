package review

import (
	"fmt"
	"slices"
	"strings"
)

// Severity ranks a finding; greater is worse. The zero value means that the
// reviewer gave none.
type Severity int

// The severities, in order.
const (
	Info Severity = iota + 1
	Low
	Medium
	High
	Critical
)

var severityNames = []string{"", "info", "low", "medium", "high", "critical"}

// String returns the lower-case name, or "" for a value that has none.
func (s Severity) String() string {
	if s < Info || s > Critical {
		return ""
	}
	return severityNames[s]
}

// MarshalText writes the name that String returns.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any case. Empty text is the zero value.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("unknown severity %q; use info, low, medium, high or critical", text)
	}
	*s = Severity(i)
	return nil
}

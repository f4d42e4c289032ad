package config

import (
	"testing"
	"time"
)

func TestLimit(t *testing.T) {
	for m, want := range map[Model]time.Duration{
		{Model: "openai/m"}:                                    5 * time.Minute,
		{Model: "anthropic/m"}:                                 10 * time.Minute,
		{Model: "anthropic/m", MaxTokens: 64_000}:              30 * time.Minute,
		{Model: "anthropic/m", Timeout: Duration(time.Minute)}: time.Minute,
	} {
		if got := m.Limit(); got != want {
			t.Errorf("%+v: got %s, want %s", m, got, want)
		}
	}
}

package python

import (
	"errors"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
)

// The worker needs Python, and is tested in integration/programs.

func TestExceptionKinds(t *testing.T) {
	status := func(code int, message string) exception {
		return exception{Classes: []string{"APIStatusError"}, Status: code, Message: message}
	}
	for name, tc := range map[string]struct {
		exception
		want call.Kind
	}{
		"a bug":         {exception{Classes: []string{"KeyError"}, Message: "usage_limit"}, call.Failed},
		"bad request":   {status(400, "context_length_exceeded"), call.Failed},
		"rejected key":  {status(401, ""), call.Fatal},
		"forbidden":     {status(403, ""), call.Fatal},
		"no credit":     {status(400, "Your credit balance is too low"), call.Fatal},
		"unknown model": {status(404, "{'code': 'model_not_found'}"), call.Fatal},
		"spent quota": {
			exception{Classes: []string{"RateLimitError"}, Status: 429, Body: "insufficient_quota"}, call.Fatal,
		},
		"rate limit":    {status(429, "Quota exceeded for requests per minute"), call.Throttled},
		"overloaded":    {status(529, ""), call.Transient},
		"reset":         {exception{Classes: []string{"ConnectionResetError", "ConnectionError"}}, call.Transient},
		"urllib's 404":  {exception{Classes: []string{"HTTPError", "URLError"}, Status: 404}, call.Failed},
		"a wrapped 401": {exception{Classes: []string{"RetryError"}, Cause: new(status(401, ""))}, call.Fatal},
	} {
		if _, err := tc.outcome(); err == nil || call.KindOf(err) != tc.want {
			t.Errorf("%s: %v is of kind %d, want %d", name, err, call.KindOf(err), tc.want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	_, err := (&exception{Classes: []string{"RateLimitError"}, Status: 429, RetryAfter: "1.5"}).outcome()
	if e, ok := errors.AsType[*call.Error](err); !ok || e.Wait != 1500*time.Millisecond {
		t.Errorf("error = %#v", err)
	}
}

func TestAWrappedParserErrorIsAnInvalidAnswer(t *testing.T) {
	parser := &exception{Classes: []string{"JSONDecodeError"}, Document: "{cut"}
	if answer, err := (&exception{Classes: []string{"ReviewError"}, Cause: parser}).outcome(); err != nil ||
		answer.Invalid == "" || answer.Text != "{cut" {
		t.Errorf("got %+v, %v", answer, err)
	}
	for _, outage := range []exception{
		{Classes: []string{"HTTPError"}, Status: 400, Cause: parser},
		{Classes: []string{"ConnectionError"}, Cause: parser},
		{Classes: []string{"ReviewError"}, Cause: &exception{Classes: []string{"JSONDecodeError"}}},
	} {
		if answer, err := outage.outcome(); err == nil {
			t.Errorf("%+v gave the answer %+v", outage, answer)
		}
	}
}

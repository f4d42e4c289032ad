package python

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/reviewer"
)

// An exception is what the function raised. It is known by the names of its
// classes, so that the worker need import no SDK.
type exception struct {
	// Classes lists its class, then the bases of that.
	Classes []string `json:"classes"`
	Message string   `json:"message"`
	// Frames is the end of the traceback.
	Frames string `json:"frames"`
	// Status, Body and RetryAfter are those of the HTTP response that it carries.
	Status     int    `json:"status"`
	Body       string `json:"body"`
	RetryAfter string `json:"retry_after"`
	// Document is the text that was not JSON.
	Document string `json:"document"`
	// Cause is the exception that it was raised from, or nil.
	Cause *exception `json:"cause"`
}

var (
	// badAnswer: the model answered, and the reviewer's own parser gave up. The
	// last two are how the openai package reports a cut-off or filtered reply.
	badAnswer = []string{
		"ValidationError", "JSONDecodeError", "LengthFinishReasonError", "ContentFilterFinishReasonError",
	}
	// lostConnection covers the standard library, the SDKs, httpx, requests and aiohttp.
	lostConnection = []string{
		"ConnectionError", "TimeoutError", "URLError", "APIConnectionError", "TransportError", "Timeout",
		"ClientConnectionError",
	}
	// everyCallFails holds the words of a spent quota or an unknown model, which
	// come with the same statuses as faults that pass.
	everyCallFails = []string{
		"insufficient_quota", "credit_balance", "credit balance", "spend_limit", "usage_limit", "PerDay",
		"model_not_found",
	}
)

func (e *exception) is(classes ...string) bool {
	return slices.ContainsFunc(e.Classes, func(class string) bool { return slices.Contains(classes, class) })
}

// outcome returns the result of the call that raised e.
func (e *exception) outcome() (reviewer.Answer, error) {
	if bad := e.parserError(); bad != nil {
		answer := reviewer.Answer{Invalid: "the function raised " + bad.summary()}
		if len(bad.Document) <= call.MaxAnswer {
			answer.Text = bad.Document
		}
		return answer, nil
	}
	err := &call.Error{Err: errors.New("the function raised " + e.summary() + e.trace())}
	for cause := e; cause != nil && err.Kind == call.Failed; cause = cause.Cause {
		err.Kind = cause.kind()
		if seconds, bad := strconv.ParseFloat(cause.RetryAfter, 64); bad == nil && seconds > 0 {
			err.Wait = time.Duration(min(seconds, 86400) * float64(time.Second))
		}
	}
	return reviewer.Answer{}, err
}

// parserError returns the badAnswer that e is or was raised from, or nil. A wrapper
// that tells of a failed request, or of no text to parse, is about an outage.
func (e *exception) parserError() *exception {
	switch cause := e.Cause; {
	case e.is(badAnswer...):
		return e
	case cause == nil, e.Status != 0, e.is(lostConnection...),
		cause.is("JSONDecodeError") && strings.TrimSpace(cause.Document) == "":
		return nil
	}
	return e.Cause.parserError()
}

func (e *exception) kind() call.Kind {
	says := func(word string) bool { return strings.Contains(e.Message, word) || strings.Contains(e.Body, word) }
	switch {
	case e.Status == 0 && e.is(lostConnection...):
		return call.Transient
	case e.Status == 0:
		return call.Failed
	case e.Status >= http.StatusUnauthorized && e.Status <= http.StatusForbidden,
		slices.ContainsFunc(everyCallFails, says):
		return call.Fatal
	case e.Status == http.StatusTooManyRequests:
		return call.Throttled
	case e.Status == http.StatusRequestTimeout, e.Status >= http.StatusInternalServerError:
		return call.Transient
	}
	return call.Failed
}

// summary returns the class and the start of the message, on one line.
func (e *exception) summary() string {
	words := strings.Fields(string(proc.Head([]byte(e.Message))))
	if len(words) == 0 {
		return e.Classes[0]
	}
	return e.Classes[0] + ": " + strings.Join(words, " ")
}

// trace returns the end of the traceback, to follow a message.
func (e *exception) trace() string {
	return strings.TrimRight("\n"+e.Frames, "\n")
}

// importRemedy says what to do about an exception in importing the target.
func (e *exception) importRemedy(target string) string {
	switch {
	case e.Frames != "" && e.is("ImportError"):
		return "install what it needs, or set interpreter to a Python that has it"
	case e.is("ModuleNotFoundError") && strings.Contains(target, ".py:"):
		return "leave .py out of the module's name"
	case e.is("ModuleNotFoundError"):
		return "the module must be installed, or be in the suite's folder or its src/; " +
			"for another folder, set PYTHONPATH under env"
	case e.Frames == "" && e.is("AttributeError", "TypeError"):
		return "put the name of a function after the colon, one whose only argument is the diff"
	}
	return "the module must import without error"
}

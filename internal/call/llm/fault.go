package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/httpcall"
)

// An errorField is true if the "error" of a reply holds anything.
type errorField bool

func (e *errorField) UnmarshalJSON(data []byte) error {
	*e = errorField(!slices.Contains([]string{"null", `""`, "{}", "false"}, string(data)))
	return nil
}

// A fault is a provider's account of a failure. The providers' error bodies
// are near enough alike, and so often passed on by each other's gateways, that
// one reader serves for all.
type fault struct {
	// status is the HTTP status, or for an error inside a 200 the status that
	// it stands for.
	status  int
	message string
	// codes are the type, code, status and reasons that the body gives, in
	// lower case.
	codes []string
	// param is the request's field that is at fault, if the body names one.
	param string
	wait  time.Duration
	// output is what the model wrote, where the server rejected that.
	output string
}

// errorObject is the union of the providers' error objects. Fields of another
// type than this expects stay empty.
type errorObject struct {
	Message string `json:"message"`
	Type    string `json:"type"`
	Param   string `json:"param"`
	Status  string `json:"status"`
	// Code is a word at OpenAI, and an HTTP status elsewhere.
	Code any `json:"code"`
	// Details is one object at Anthropic, and a list at Google.
	Details json.RawMessage `json:"details"`
	// Detail is a string or a list, from servers built on FastAPI.
	Detail any `json:"detail"`
	// Metadata is OpenRouter's.
	Metadata struct {
		Raw     string   `json:"raw"`
		Reasons []string `json:"reasons"`
	} `json:"metadata"`
	FailedGeneration string `json:"failed_generation"`
}

type errorDetail struct {
	ErrorCode  string `json:"error_code"`
	Reason     string `json:"reason"`
	RetryDelay string `json:"retryDelay"`
	Violations []struct {
		QuotaID string `json:"quotaId"`
	} `json:"violations"`
}

// readFault reads a response that brought no reply. It reports false for a
// success that holds no error either.
func readFault(resp *httpcall.Response) (fault, bool) {
	e, found := findError(resp.Body)
	f := fault{
		status:  resp.Status,
		message: cmp.Or(e.Message, validationMessage(e.Detail), resp.Text()),
		param:   e.Param,
		wait:    resp.Wait(),
		output:  e.FailedGeneration,
	}
	if e.Metadata.Raw != "" {
		f.message += ": " + e.Metadata.Raw
	}
	if len(e.Metadata.Reasons) > 0 {
		f.add("moderation")
	}
	code := ""
	if e.Code != nil {
		code = fmt.Sprint(e.Code)
	}
	f.add(code, e.Type, e.Status)
	for _, d := range oneOrMany[errorDetail](e.Details) {
		f.add(d.ErrorCode, d.Reason)
		if wait, err := time.ParseDuration(d.RetryDelay); err == nil {
			f.wait = max(f.wait, wait)
		}
		for _, v := range d.Violations {
			if strings.Contains(v.QuotaID, "PerDay") {
				f.add("daily_quota")
			}
		}
	}
	if resp.OK() {
		f.status = f.impliedStatus()
	}
	return f, found || !resp.OK()
}

// findError returns a body's error object. Without one it returns the body
// itself read as one, which is how some servers write an error.
func findError(body []byte) (e errorObject, found bool) {
	type holder struct {
		Error json.RawMessage `json:"error"`
	}
	type envelope struct {
		Error   json.RawMessage `json:"error"`
		Choices []holder        `json:"choices"`
	}
	for _, env := range oneOrMany[envelope](body) {
		for _, h := range append([]holder{{env.Error}}, env.Choices...) {
			if present := decodeLeniently[errorField](h.Error); !present {
				continue
			}
			if h.Error[0] == '{' {
				return decodeLeniently[errorObject](h.Error), true
			}
			e = decodeLeniently[errorObject](body)
			e.Message = strings.Trim(decodeLeniently[string](h.Error)+": "+e.Message, ": ")
			return e, true
		}
	}
	return decodeLeniently[errorObject](body), false
}

// decodeLeniently decodes as much of data as fits T.
func decodeLeniently[T any](data []byte) T {
	var v T
	_ = json.Unmarshal(data, &v) // What does not fit is left out on purpose.
	return v
}

func oneOrMany[T any](data []byte) []T {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		return decodeLeniently[[]T](data)
	}
	return []T{decodeLeniently[T](data)}
}

// validationMessage words FastAPI's "detail", less the input that it echoes.
func validationMessage(detail any) string {
	if text, ok := detail.(string); ok {
		return text
	}
	list, _ := detail.([]any)
	var parts []string
	for _, item := range list {
		if problem, ok := item.(map[string]any); ok {
			parts = append(parts, fmt.Sprintf("%v: %v", problem["loc"], problem["msg"]))
		}
	}
	return strings.Join(parts, "; ")
}

func (f *fault) add(codes ...string) {
	for _, code := range codes {
		if code != "" {
			f.codes = append(f.codes, strings.ToLower(code))
		}
	}
}

// is reports whether the fault has any of the codes.
func (f *fault) is(codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return slices.Contains(f.codes, code) })
}

// says reports whether the message or the parameter holds any of the phrases,
// which are in lower case.
func (f *fault) says(phrases ...string) bool {
	text := strings.ToLower(f.param + " " + f.message[:min(len(f.message), 2000)])
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (f *fault) impliedStatus() int {
	for _, code := range f.codes {
		if n, err := strconv.Atoi(code); err == nil && 400 <= n && n < 600 {
			return n
		}
	}
	switch {
	case f.is("invalid_api_key", "authentication_error", "unauthenticated"):
		return http.StatusUnauthorized
	case f.is("permission_error", "permission_denied", "data_residency_mismatch"):
		return http.StatusForbidden
	case f.is("model_not_found", "not_found_error", "not_found"):
		return http.StatusNotFound
	case f.is("rate_limit_exceeded", "rate_limit_error", "slow_down", "resource_exhausted"):
		return http.StatusTooManyRequests
	case f.is("invalid_request_error", "invalid_argument", "invalid_prompt", "context_length_exceeded"):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

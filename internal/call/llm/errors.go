package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
)

// ErrSchema is in the chain of the error for a server that will not take a
// JSON Schema. The message names no remedy, since that depends on the caller.
var ErrSchema = errors.New("the server rejected the JSON schema")

// failure makes sense of a response without a reply. The result is mostly an
// error, but a filter that answers with a status of failure is still a refusal.
func (c *Client) failure(req Request, resp *httpcall.Response) (Reply, error) {
	name := c.model.settings.Model
	f, ok := readFault(resp)
	if !ok {
		return Reply{}, call.Errorf(call.Transient,
			"%s: %s answered HTTP %d with no reply of the %s API (%s); if that persists, check base_url",
			name, c.address, resp.Status, c.model.provider.name,
			cmp.Or(c.address.Excerpt(resp.Text()), "an empty body"))
	}
	said := strings.TrimRight(c.address.Excerpt(f.message), ".")
	switch {
	case f.is("content_filter", "content_policy_violation", "cyber_policy", "bio_policy",
		"misalignment_policy_violation", "moderation"),
		f.is("invalid_prompt") && f.says("flagged", "policy", "safety"):
		return Reply{Text: said, Invalid: blocked}, nil
	case f.status == http.StatusBadRequest && f.says("output blocked by content filter"): // Anthropic's
		return Reply{Text: said, Invalid: filtered}, nil
	case f.status == http.StatusBadRequest && f.says("output limit was reached", "could not finish the message"):
		// OpenAI gives no usage here, but the reply has used all that it was allowed.
		return Reply{Text: said, Invalid: cutOff, Usage: call.Usage{Output: c.model.settings.MaxTokens}}, nil
	case f.is("json_validate_failed"):
		return Reply{Text: f.output, Invalid: offSchema}, nil
	}

	d := c.diagnose(req, &f, resp.Header)
	evidence := fmt.Sprintf("HTTP %d", resp.Status)
	if resp.OK() {
		evidence = "an error inside " + evidence
	}
	if len(f.codes) > 0 && f.codes[0] != fmt.Sprint(resp.Status) {
		evidence += " " + c.address.Excerpt(f.codes[0])
	}
	if said != "" {
		evidence += ": " + said
	}
	if d.remedy != "" {
		d.remedy = "; " + d.remedy
	}
	return Reply{}, &call.Error{
		Kind: d.kind,
		Wait: f.wait,
		Err:  fmt.Errorf("%s: %w (%s)%s", name, d.problem, evidence, d.remedy),
	}
}

// A diagnosis is what a fault means for the run and for the user.
type diagnosis struct {
	kind    call.Kind
	problem error
	remedy  string
}

// diagnose recognises the failures that the user can do something about, and
// leaves the rest to plainFailure.
func (c *Client) diagnose(req Request, f *fault, header http.Header) diagnosis {
	m := &c.model
	rejected := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	// Small servers let the check of a request end in a crash.
	rejectedOrCrashed := rejected || f.status == http.StatusInternalServerError || f.status == http.StatusNotImplemented

	switch {
	case f.outOfQuota():
		return diagnosis{
			call.Fatal, errors.New("the quota or credit is spent"), "check the account's billing and limits",
		}

	case f.status == http.StatusRequestEntityTooLarge,
		f.is("context_length_exceeded", "exceed_context_size_error", "string_above_max_length"),
		f.status == http.StatusTooManyRequests && f.says("request too large"),
		rejectedOrCrashed &&
			f.says("context length", "context window", "context size", "context limit", "prompt is too long",
				"prompt too long", "input is too long", "input token count"):
		remedy := "shorten the fixture's diff or the prompt"
		if m.provider == &ollama {
			remedy = "raise context_window, or " + remedy
		}
		return diagnosis{call.Failed, errors.New("the prompt is too long"), remedy}

	case f.status == http.StatusUnauthorized, f.is("invalid_api_key", "api_key_invalid"),
		rejected && f.says("api key not valid", "api key expired"):
		if c.key == "" {
			return diagnosis{
				call.Fatal,
				errors.New("the server wants an API key"),
				"export " + c.keyEnv + ", or name another variable with api_key_env",
			}
		}
		return diagnosis{call.Fatal, errors.New("the API key was rejected"), "check the key in " + c.keyEnv}

	case f.status == http.StatusForbidden, f.is("failed_precondition"):
		return diagnosis{
			call.Fatal,
			errors.New("access was denied"),
			"check that the key in " + c.keyEnv + " may use this model from here",
		}

	case f.status == http.StatusNotFound && f.says("requested parameters"):
		return m.unservedParameters(req)

	case req.Schema != nil && rejectedOrCrashed &&
		f.says("response_format", "json_schema", "json schema", "invalid schema", "structured output",
			"output format", "output_config.format", "output_config:", "text.format", "responsejsonschema",
			"json mode", "chatrequest.format"):
		return diagnosis{call.Fatal, ErrSchema, ""}

	case f.status == http.StatusNotFound, f.status == http.StatusMethodNotAllowed, f.status == http.StatusGone,
		f.is("model_not_found", "deploymentnotfound"),
		rejected && (f.param == "model" ||
			f.says("invalid model", "unknown model", "not a valid model", "model not found")):
		if day, listed := m.retirement(); listed && time.Now().After(day) ||
			f.says("deprecated", "retired", "no longer available", "decommissioned") {
			return diagnosis{call.Fatal, errors.New("the model is retired"), m.successor()}
		}
		return diagnosis{call.Fatal, errors.New("the model or the address is unknown"), c.whereToLook()}
	}
	if rejected {
		if setting := m.rejectedSetting(f); setting != "" {
			return diagnosis{
				call.Fatal,
				fmt.Errorf("the model does not accept this %s", setting),
				"change or remove " + setting + " in reviewtest.yaml",
			}
		}
		if f.is("unsupported_parameter", "unsupported_value", "unknown_parameter") {
			return diagnosis{call.Fatal, errors.New("the model does not accept the request"), "choose another model"}
		}
	}
	return plainFailure(f, header)
}

// unservedParameters is for OpenRouter, which does not say which parameter no host takes.
func (m *model) unservedParameters(req Request) diagnosis {
	var set []string
	if m.settings.Temperature != nil {
		set = append(set, "temperature")
	}
	if m.settings.ReasoningEffort != "" {
		set = append(set, "reasoning_effort")
	}
	const problem = "no host of the model takes all of the request's parameters"
	switch remedy := "remove " + strings.Join(set, " or ") + " in reviewtest.yaml"; {
	case set == nil && req.Schema != nil:
		return diagnosis{call.Fatal, ErrSchema, ""}
	case set == nil:
		return diagnosis{call.Fatal, errors.New(problem), "choose another model"}
	case req.Schema == nil:
		return diagnosis{call.Fatal, errors.New(problem), remedy}
	default:
		remedy += "; if that does not help, the JSON schema is the cause"
		return diagnosis{call.Fatal, errors.New(problem), remedy}
	}
}

// outOfQuota tells a limit that will not lift during the run from a rate
// limit. A 429's prose is no guide: Gemini speaks of billing for both.
func (f *fault) outOfQuota() bool {
	switch f.status {
	case http.StatusPaymentRequired:
		// OpenRouter asks for a pause while calls under way hold the credit.
		return f.wait == 0 || f.is("billing_error")
	case http.StatusBadRequest:
		if f.says("credit balance", "usage limit", "spend limit") {
			return true
		}
	}
	return f.says("free-models-per-day") ||
		f.is("insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached",
			"billing_not_active", "organization_spend_limit_exceeded", "project_spend_limit_exceeded",
			"organization_usage_limit_exceeded", "enforced_spend_limit_reached", "billing_error", "budget_exceeded",
			"daily_quota")
}

// rejectedSetting returns the setting that a rejection is about, or "".
func (m *model) rejectedSetting(f *fault) string {
	switch {
	case m.settings.Temperature != nil && f.says("temperature"):
		return "temperature"
	case f.says("max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"):
		return "max_tokens"
	case m.settings.ReasoningEffort != "" && f.says("effort", "reasoning", "think"):
		return "reasoning_effort"
	}
	return ""
}

func (c *Client) whereToLook() string {
	switch m := &c.model; {
	case m.provider == &ollama:
		return "run `ollama pull " + m.name + "`, or check base_url"
	case m.provider == &azure:
		return fmt.Sprintf("check that %s has a deployment named %q", c.address, m.name)
	case m.settings.BaseURL == "":
		return "check the model's name"
	case m.provider == &openAI || m.provider == &responses:
		return fmt.Sprintf("check the model's name, and base_url (%s), which for most servers ends in /v1", c.address)
	}
	return fmt.Sprintf("check the model's name, and base_url (%s)", c.address)
}

// plainFailure goes by the status, and by the header with which OpenAI and
// Anthropic overrule it.
func plainFailure(f *fault, header http.Header) diagnosis {
	kind, problem := httpcall.Kind(f.status), "the request was rejected"
	switch {
	case kind == call.Throttled || f.status == http.StatusPaymentRequired:
		kind, problem = call.Throttled, "rate limited"
	case kind == call.Transient:
		problem = "the server failed"
	}
	switch retry := header.Get("X-Should-Retry"); {
	case retry == "false" && kind != call.Fatal:
		kind = call.Failed
	case retry == "true" && kind != call.Throttled:
		kind = call.Transient
	}
	return diagnosis{kind: kind, problem: errors.New(problem)}
}

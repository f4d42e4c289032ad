package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// This file finds the signs, beside an empty list, that the review was never finished. Teams
// name such fields as they please, so a key is read as a subject and what it says of it:
// "review_state", "llmError", "meta": {"timed_out": true}.

// ownSubjects are the words by which a key speaks of the review itself, and not of the change,
// its tests or a setting.
var ownSubjects = []string{
	"is", "was", "has", "had", "review", "reviewer", "analysis", "scan", "run", "job", "task", "request", "call", "llm",
	"model", "api", "response", "result", "output", "parse", "rate", "meta", "metadata", "status", "state",
}

// unfinished returns an error if a field of v, or of an object in it, tells that the review failed
// or was cut off. It is only for an answer with no findings.
func unfinished(v *tree.Value) error {
	if isFinding(v) {
		return nil
	}
	return unfinishedIn(v, true, 0)
}

// unfinishedIn is unfinished for an object at some depth. own is false if the object may be about
// something else, so that its status does not count.
func unfinishedIn(v *tree.Value, own bool, depth int) error {
	for _, m := range v.Members() {
		words := keyWordsOf(m.Key())
		said := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			return slices.Contains(ownSubjects, word)
		})
		if err := failedField(m, strings.Join(said, " "), own); err != nil {
			return err
		}
		if len(words) > 0 && own && isStatusWord(words[len(words)-1]) && (len(said) == 0 || said[0] == "http") &&
			isFailedStatus(m) {
			return failure("its " + m.Key() + " is " + m.Text())
		}
		if m.Kind() == tree.Object && depth < maxNesting {
			if err := unfinishedIn(m, own && len(said) == 0, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func isStatusWord(word string) bool { return word == "status" || word == "state" }

// failedField returns the error that a field tells of. said is its key without ownSubjects.
func failedField(m *tree.Value, said string, own bool) error {
	switch said {
	case "finish reason", "stop reason", "done reason":
		reason := strings.Join(keyWordsOf(m.Text()), " ")
		if slices.Contains([]string{"length", "max tokens", "max output tokens", "content filter", "safety", "refusal"},
			reason) {
			return invalidf("the answer is cut off or withheld: its %s is %s", m.Key(), m.Text())
		}
		if isFailedStatus(m) {
			return failure("its " + m.Key() + " is " + m.Text())
		}
	case "error", "errors", "error message", "exception", "traceback", "failure", "failure reason":
		// A number is a count, and an item with a place is a finding.
		e := cmp.Or(m.First(), m)
		if text := errorText(e); !isNoReason(text) && !isLocated(e) && (own || said != "errors") {
			return failure(cmp.Or(e.Str("message"), m.Key()+": "+text))
		}
		if m.Is(true) {
			return failure("its " + m.Key() + " is true")
		}
	case "success", "succeeded", "ok", "completed", "finished":
		if own && m.Is(false) {
			return failure("its " + m.Key() + " is false")
		}
	default:
		isOneWord := !strings.Contains(said, " ")
		isPast := isOneWord && strings.HasSuffix(said, "ed") || slices.Contains([]string{"timeout", "incomplete"}, said)
		if m.Is(true) && (said == "timed out" || own && isPast && namesFailure(said)) {
			return failure("its " + m.Key() + " is true")
		}
	}
	return nil
}

// isNoReason accepts what programs print for a field that is not set, and the severity that a
// setting gives to errors.
func isNoReason(text string) bool {
	return slices.Contains([]string{"", "false", "none", "null", "nil", "<nil>", "n/a", "0"}, strings.ToLower(text)) ||
		field.Severity(text) != 0
}

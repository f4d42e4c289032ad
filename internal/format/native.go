package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

func readNative(values []*tree.Value, depth int) (Review, error) {
	// What stands beside a whole answer is a log, unless it reports an error.
	if slices.ContainsFunc(values, holdsList) {
		values = slices.DeleteFunc(slices.Clone(values), func(v *tree.Value) bool {
			return !holdsList(v) && !hasFindings(v) && reportedError(v, true) == nil && unfinished(v) == nil
		})
		return each(readDocument)(values, depth)
	}
	if v := values[0]; len(values) == 1 && !isFinding(v) || v.Has("time", "timestamp", "ts") && !isFinding(v) {
		return Review{},
			cmp.Or(reportedError(v, true), unfinished(v), wrongShape(v, `an object with a list of "findings"`))
	}
	return readJSONLines(values, depth)
}

func readJSONLines(values []*tree.Value, depth int) (Review, error) {
	n := 0
	return each(func(v *tree.Value) (r Review, err error) {
		n++
		if holdsList(v) {
			return readDocument(v)
		}
		if err := reportedError(v, true); err != nil && !v.Has(fileKeys()...) {
			return r, err
		}
		err = r.readItem(v, n, review.Finding{})
		return r, err
	})(values, depth)
}

func readDocument(v *tree.Value) (Review, error) {
	var r Review
	err := r.readLists(body(v), review.Finding{})
	empty := err != nil || len(r.Findings) == 0
	if failed := cmp.Or(reportedError(v, empty), reportedError(body(v), empty)); failed != nil {
		return Review{}, failed
	}
	if refusal := v.Str("refusal"); empty && refusal != "" {
		return Review{}, invalidf("the reviewer refused: %q", excerpt(refusal, 120))
	}
	if err != nil {
		return r, cmp.Or(unfinished(v), err)
	}
	return r, checkOutputTokens(r, v.Get("usage").Get("output_tokens", "completion_tokens"))
}

// readItem reads the nth item of a list: a finding, or a file with its own list
// of findings, whose fields are then passed down.
func (r *Review) readItem(v *tree.Value, n int, shared review.Finding) error {
	if v.Kind() != tree.Object {
		return invalidf("finding %d is %v; expected an object with a message", n, v.Kind())
	}
	f := field.Inherit(nativeFinding(v), shared)
	switch {
	case isReply(v) || isDropped(v):
		return nil
	case isFolder(v) || f.Message == "" && holdsList(v):
		f.File = cmp.Or(folderFile(v), f.File)
		return r.readLists(v, f)
	case f.Message == "" && v.Has(messageKeys()...):
		return invalidf("the message of finding %d is empty or not text", n)
	}
	places := nativePlaces(v)
	if f.LineStart == 0 && len(places) > 0 && !isOldSide(v) {
		places[0].Fill(&f)
	}
	if f.Message == "" && f.File != "" {
		f.Message = longestSentence(v)
	}
	if f.Message == "" {
		return invalidf("finding %d has no message; %s", n, keysOf(v))
	}
	r.Unsure = r.Unsure || mayBeDropped(v)
	r.add(f, field.Others(f, places))
	return nil
}

func isReply(v *tree.Value) bool {
	id := v.Get("in_reply_to_id", "in_reply_to", "reply_to")
	return id.Kind() == tree.Object || id.Text() != "" && id.Text() != "0"
}

func wrongShape(v *tree.Value, want string) error {
	if v.Kind() == tree.Object {
		return invalidf("the answer is not %s; %s", want, keysOf(v))
	}
	return invalidf("the answer is %v; expected %s", v.Kind(), want)
}

func keysOf(v *tree.Value) string {
	members := v.Members()
	if len(members) == 0 {
		return "it has no keys"
	}
	var keys []string
	for _, m := range members[:min(len(members), 8)] {
		keys = append(keys, strconv.Quote(excerpt(m.Key(), 40)))
	}
	if len(members) > len(keys) {
		keys = append(keys, fmt.Sprintf("and %d more", len(members)-len(keys)))
	}
	return "its keys are " + strings.Join(keys, ", ")
}

// readItems reads a tool's list of findings. The list must be there, and each
// item must have a message.
func readItems(list *tree.Value, name string, read func(*tree.Value) review.Finding) ([]review.Finding, error) {
	if list.Kind() != tree.List {
		return nil, invalidf("the answer has no list of %s", name)
	}
	if len(list.Items()) > MaxFindings {
		return nil, tooMany()
	}
	var findings []review.Finding
	for i, item := range list.Items() {
		f := read(item)
		if f.Message == "" {
			return nil, invalidf("item %d of the %s has no message; %s", i+1, name, keysOf(item))
		}
		findings = append(findings, f)
	}
	return findings, nil
}

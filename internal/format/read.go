package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/review"
)

// A reader reads one format.
type reader struct {
	name string
	// detect and read take the values of JSON or YAML: one document, or a
	// stream of them. detect is nil for a format that must be named.
	detect func(values []*tree.Value) bool
	read   func(values []*tree.Value, depth int) (Review, error)
	// detectText and readText are set if the tool also prints plain text.
	detectText func(text string) bool
	readText   func(text string) (Review, error)
	// silent is true if no output means no findings.
	silent bool
}

// readers lists the formats, each before those that would mistake it for their own.
// It is filled in init because wrappers read their contents through it.
var readers []reader

func init() {
	readers = []reader{
		{name: "sarif", detect: first(isSARIF), read: each(readSARIF)},
		{name: "claude-code", detect: isClaudeCode, read: readClaudeCode, detectText: isClaudeCodeError,
			readText: readClaudeCodeText},
		{name: "gemini-cli", detect: isGeminiCLI, read: readGeminiCLI, readText: readMarkdown},
		{name: "codex", detect: isCodex, read: readCodex, detectText: isCodexText, readText: readCodexText},
		{name: "coderabbit", detect: isCodeRabbit, read: readCodeRabbit, detectText: isCodeRabbitText,
			readText: readCodeRabbitText},
		{name: "claude-code-security-review", detect: first(isSecurityReview), read: each(readSecurityReview)},
		{name: "pr-agent", detect: first(isPRAgent), read: each(readPRAgent), detectText: isPRAgentText,
			readText: readPRAgentText},
		{name: "open-code-review", detect: first(isOpenCodeReview), read: each(readOpenCodeReview)},
		{name: "rdjson", detect: first(isRDJSON), read: each(readRDJSON)},
		{name: "rdjsonl", detect: first(isDiagnostic), read: each(readRDJSONL), silent: true},
		{name: "gitlab-code-quality", detect: first(isCodeQuality), read: each(readCodeQuality)},
		{name: "gitlab", detect: isGitLab, read: readGitLab},
		{name: "github", detect: isGitHub, read: readGitHub},
		{name: "native", detect: func([]*tree.Value) bool { return true }, read: readNative},
		{name: "jsonl", read: readJSONLines, silent: true},
		{name: "markdown", detectText: func(string) bool { return true }, readText: readMarkdown},
	}
}

// first detects a format by the first value.
func first(is func(*tree.Value) bool) func([]*tree.Value) bool {
	return func(values []*tree.Value) bool { return is(values[0]) }
}

// each reads a stream of documents as one review.
func each(read func(*tree.Value) (Review, error)) func([]*tree.Value, int) (Review, error) {
	return func(values []*tree.Value, _ int) (Review, error) {
		var all Review
		for _, v := range values {
			r, err := read(v)
			if err != nil {
				return Review{}, err
			}
			all.addAll(r)
			if len(all.Findings) > MaxFindings {
				return Review{}, tooMany()
			}
			all.Unsure = all.Unsure || r.Unsure
			all.lack(r.Lacks...)
			all.Usage.Add(r.Usage)
			all.Model = r.Model
		}
		for _, v := range values {
			if len(all.Findings) > 0 {
				break
			}
			if err := unfinished(v); err != nil {
				return Review{Usage: all.Usage, Model: all.Model}, err
			}
		}
		return all, nil
	}
}

// Names returns the names of the formats, after "auto".
func Names() []string {
	var names []string
	for _, r := range readers {
		names = append(names, r.name)
	}
	slices.Sort(names)
	return append([]string{"auto"}, names...)
}

// Read reads an answer in the named format; "" and "auto" detect it. The error
// is an *Invalid or a *Failure, unless there is no such format. With one of
// those, the Review has no findings, but still has what is known of its Format,
// Usage and Model.
func Read(raw, name string) (Review, error) {
	candidates := readers
	if name != "" && name != "auto" {
		i := slices.IndexFunc(candidates, func(r reader) bool { return r.name == name })
		if i < 0 {
			return Review{}, fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(Names(), ", "))
		}
		candidates = candidates[i : i+1]
	}
	if len(raw) > call.MaxAnswer {
		return Review{}, invalidf("the answer is over the limit of %d MiB", call.MaxAnswer>>20)
	}
	r, err := read(decode(raw), candidates, 0)
	if err == nil {
		err = cmp.Or(outageAsFinding(r.Findings), tidy(r.Findings))
	}
	if err != nil {
		return Review{Format: r.Format, Usage: r.Usage, Model: r.Model}, err
	}
	return r, nil
}

// maxWrappers is how deep one tool's output may stand inside another's.
const maxWrappers = 4

// readInner reads the model's text from inside a wrapper.
func readInner(text string, depth int) (Review, error) {
	if depth == maxWrappers {
		return Review{}, invalidf("the answer is wrapped more than %d times", maxWrappers)
	}
	return read(decode(text), readers, depth+1)
}

// readValues is readInner for a wrapper that holds JSON as it is.
func readValues(values []*tree.Value, depth int) (Review, error) {
	return dispatch(values, "", readers, depth)
}

func read(text string, candidates []reader, depth int) (Review, error) {
	named := len(candidates) == 1
	if text == "" && named && candidates[0].silent {
		return Review{Format: candidates[0].name}, nil
	}
	e, err := extract(text, named && candidates[0].readText == nil)
	if named && candidates[0].read == nil && (e.values != nil || err != nil) {
		if r, ok := readAroundJSON(e.text, candidates[0]); ok {
			return r, nil
		}
	}
	if err != nil {
		return Review{}, err
	}
	r, err := dispatch(e.values, e.text, candidates, depth)
	if err == nil && e.values != nil {
		err = loggedFailure(r, e.text)
	}
	if err == nil && (e.several || r.Unsure && r.Source == "") {
		r.markUnsure(cmp.Or(e.text, text))
	}
	return r, err
}

// readAroundJSON reads text that holds JSON where only prose is expected. ok is
// true if the prose has findings, so that the JSON is a quotation.
func readAroundJSON(text string, as reader) (r Review, ok bool) {
	if text == "" || opensJSON(text) || checkProse(len(text), strings.Count(text, "\n")) != nil {
		return Review{}, false
	}
	r, err := as.readText(text)
	r.Format = as.name
	return r, err == nil && len(r.Findings) > 0 && !strings.Contains(r.Findings[0].Message, `"findings"`)
}

// dispatch reads values, or else text, with the first of the candidates that
// detects it, or with the only one.
func dispatch(values []*tree.Value, text string, candidates []reader, depth int) (r Review, err error) {
	named := len(candidates) == 1
	for _, c := range candidates {
		switch {
		case values != nil && c.read != nil && (named || c.detect != nil && c.detect(values)):
			r, err = c.read(values, depth)
		case values == nil && c.readText != nil && (named || c.detectText != nil && c.detectText(text)):
			r, err = c.readText(text)
		default:
			continue
		}
		r.Format = c.name
		return r, err
	}
	if values != nil {
		return Review{}, invalidf("the answer is JSON or YAML, but its format is set to %s", candidates[0].name)
	}
	if prose.IsOutage(text) {
		return Review{}, failure(text)
	}
	return Review{}, invalidf("the answer holds no %s JSON: %q", candidates[0].name, excerpt(text, 120))
}

// decode returns the answer as valid UTF-8 with plain line endings, and without
// surrounding space or terminal codes. JSON cannot hold any of those unescaped.
func decode(raw string) string {
	if len(raw) > 1 && (raw[0] >= 0xEF || raw[0] == 0 || raw[1] == 0) {
		raw = textfile.Decode([]byte(raw))
	}
	raw = strings.ReplaceAll(plain.StripEscapes(raw), "\r\n", "\n")
	return strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(raw, "\r", "\n"), "\uFFFD"))
}

func tooMany() error { return invalidf("the answer is over the limit of %d findings", MaxFindings) }

// tooLong is for text that many findings share, such as a rule's message, and
// that would take far more room than the answer did.
func tooLong() error {
	return invalidf("the answer's findings are over the limit of %d MiB", maxText>>20)
}

const maxText = 2 * call.MaxAnswer

// tidy puts lines in order, and copies text so that findings do not keep the
// whole answer in memory.
func tidy(findings []review.Finding) error {
	if len(findings) > MaxFindings {
		return tooMany()
	}
	size := 0
	for i := range findings {
		f := &findings[i]
		size += len(f.Category) + len(f.File) + len(f.Message)
		if size > maxText {
			return tooLong()
		}
		f.Category, f.File, f.Message = strings.Clone(f.Category), strings.Clone(f.File), strings.Clone(f.Message)
		f.LineStart, f.LineEnd = orderLines(f.LineStart, f.LineEnd)
	}
	return nil
}

package judge

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

//go:embed split.txt
var splitInstructions string

const splitSchema = `{"type":"object","properties":{"findings":{"type":"array","items":{` +
	`"type":"object","properties":{"first":{"type":"string"},"last":{"type":"string"},` +
	`"places":{"type":"array","items":{"type":"object","properties":{` +
	`"file":{"type":"string"},"line_start":{"type":"integer"},"line_end":{"type":"integer"}},` +
	`"required":["file","line_start","line_end"],"additionalProperties":false}},` +
	`"severity":{"type":"string"},"category":{"type":"string"}},` +
	`"required":["first","last","places","severity","category"],"additionalProperties":false}}},` +
	`"required":["findings"],"additionalProperties":false}`

// maxAnswer is the size in bytes of the longest answer that the judge is given to read.
const maxAnswer = 128 << 10

func splitQuestion(answer string) Question {
	data := encode(map[string]string{"review": answer})
	return Question{Instructions: strings.TrimSpace(splitInstructions), Data: data, SchemaName: "findings",
		Schema: splitSchema}
}

// A quotation is a finding as the judge gives it.
type quotation struct {
	First    string         `json:"first"`
	Last     string         `json:"last"`
	Places   []format.Place `json:"places"`
	Severity string         `json:"severity"`
	Category string         `json:"category"`
}

// A passage is a finding as it is stored. It holds only what the answer itself says.
type passage struct {
	// Start and End are byte offsets in the answer.
	Start    int             `json:"start"`
	End      int             `json:"end"`
	Places   []format.Place  `json:"places,omitempty"`
	Severity review.Severity `json:"severity,omitempty"`
	Category string          `json:"category,omitempty"`
}

// readSplit checks a reply against the answer that it splits, and returns the reading to
// store: a JSON list of passages. A quotation that is not in the answer is an error. A
// place or a category that is not there is dropped.
func readSplit(reply, answer string) (string, error) {
	quotations, err := readList[quotation](reply, "findings", []string{answer})
	if err != nil {
		return "", err
	}
	text, passages := newLetters(answer), []passage{}
	from := 0
	for _, q := range quotations {
		first, last := newLetters(q.First).text, newLetters(q.Last).text
		start := text.find(first, from)
		if start < 0 {
			return "", fmt.Errorf("it quotes %q, which is not in the review", clip(q.First, 120))
		}
		p := passage{Start: text.starts[start], Places: placesIn(answer, q.Places)}
		if i := strings.Index(text.text[start:], last); i >= 0 && last != "" {
			p.End = text.ends[max(start+i+len(last), start+len(first))-1]
		} else {
			p.End = paragraphEnd(answer, text.ends[start+len(first)-1])
		}
		p.Start, p.End = widen(answer, p.Start, p.End)
		_ = p.Severity.UnmarshalText([]byte(q.Severity)) // An unknown name is no severity.
		if strings.Contains(strings.ToLower(answer), strings.ToLower(q.Category)) {
			p.Category = q.Category
		}
		if !slices.ContainsFunc(passages,
			func(other passage) bool { return other.Start == p.Start && other.End == p.End }) {
			passages = append(passages, p)
		}
		from = start + 1
	}
	return strings.TrimSpace(encode(passages)), nil
}

// letters is a text reduced to its letters and digits in lower case, since a model that
// quotes Markdown drops or adds marks and spaces.
type letters struct {
	text string
	// starts and ends give, for each byte of text, the bounds of its character in the original.
	starts, ends []int
}

func newLetters(original string) letters {
	var l letters
	var b strings.Builder
	for i, r := range original {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		size, _ := b.WriteRune(unicode.ToLower(r))
		for range size {
			l.starts = append(l.starts, i)
			l.ends = append(l.ends, i+len(string(r)))
		}
	}
	l.text = b.String()
	return l
}

// find returns where a quotation is, from the given offset on or else anywhere, or -1.
func (l letters) find(quote string, from int) int {
	if quote == "" {
		return -1
	}
	if i := strings.Index(l.text[from:], quote); i >= 0 {
		return from + i
	}
	return strings.Index(l.text, quote)
}

func paragraphEnd(text string, from int) int {
	paragraph, _, _ := strings.Cut(text[from:], "\n\n")
	return from + len(paragraph)
}

// widen takes in the marks that cling to either end of a passage, such as backticks and a
// full stop, and the fence that closes a block of code which the passage opens.
func widen(text string, start, end int) (int, int) {
	isMark := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	start = len(strings.TrimRightFunc(text[:start], isMark))
	end = len(text) - len(strings.TrimLeftFunc(text[end:], isMark))
	if i := strings.Index(text[end:], "```"); i >= 0 && strings.Count(text[start:end], "```")%2 == 1 {
		end += i + len("```")
	}
	return start, end
}

var number = regexp.MustCompile(`\d+`)

// placesIn returns the parts of places that the answer does give.
func placesIn(answer string, places []format.Place) []format.Place {
	numbers := number.FindAllString(answer, -1)
	var kept []format.Place
	for _, p := range places {
		if !strings.Contains(answer, p.File) {
			p.File = path.Base(p.File)
		}
		if !strings.Contains(answer, p.File) {
			p.File = ""
		}
		if p.LineStart <= 0 || !slices.Contains(numbers, strconv.Itoa(p.LineStart)) {
			p.LineStart, p.LineEnd = 0, 0
		}
		if p.LineEnd < p.LineStart || !slices.Contains(numbers, strconv.Itoa(p.LineEnd)) {
			p.LineEnd = p.LineStart
		}
		if p != (format.Place{}) {
			kept = append(kept, p)
		}
	}
	return kept
}

// applyReading returns the findings that a stored reading makes of its answer. It fails if
// the reading is damaged.
func applyReading(reading, answer string) (format.Review, bool) {
	var passages []passage
	if json.Unmarshal([]byte(reading), &passages) != nil {
		return format.Review{}, false
	}
	r := format.Review{OtherPlaces: map[int][]format.Place{}}
	for i, p := range passages {
		if p.Start < 0 || p.End < p.Start || p.End > len(answer) {
			return format.Review{}, false
		}
		f := review.Finding{Message: answer[p.Start:p.End], Severity: p.Severity, Category: p.Category}
		if len(p.Places) > 0 {
			f.File, f.LineStart, f.LineEnd = p.Places[0].File, p.Places[0].LineStart, p.Places[0].LineEnd
		}
		if len(p.Places) > 1 {
			r.OtherPlaces[i] = p.Places[1:]
		}
		r.Findings = append(r.Findings, f)
	}
	return r, true
}

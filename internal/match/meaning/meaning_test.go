package meaning

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func verdict(e Expectation, message string) Sense {
	return Prepare([]Expectation{e}).Compare([]string{message})[0][0]
}

// readPairs reads descriptions, with the messages that do and do not match each.
func readPairs(t *testing.T, path string) []Expectation {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var pairs []Expectation
	if err := yaml.Unmarshal(data, &pairs); err != nil {
		t.Fatal(err)
	}
	return pairs
}

// mistakes compares each message with its description alone.
func mistakes(pairs []Expectation) (wrong []string, all int) {
	for _, e := range pairs {
		for i, v := range Prepare([]Expectation{{Description: e.Description}}).Compare(slices.Concat(e.Examples,
			e.Counterexamples))[0] {
			all++
			if v.Match != (i < len(e.Examples)) {
				wrong = append(wrong, fmt.Sprintf("%.2f  %q  %q", v.Confidence, e.Description,
					slices.Concat(e.Examples, e.Counterexamples)[i]))
			}
		}
	}
	return wrong, all
}

func TestPromises(t *testing.T) {
	wrong, _ := mistakes(readPairs(t, "testdata/promises.yaml"))
	for _, w := range wrong {
		t.Error(w)
	}
}

func TestShortPairs(t *testing.T) {
	for _, path := range []string{"testdata/fit.yaml", "testdata/heldout.yaml"} {
		wrong, all := mistakes(readPairs(t, path))
		t.Logf("%s:\n%s", path, strings.Join(wrong, "\n"))
		if len(wrong)*100 > all*20 {
			t.Errorf("%s: %d of %d are wrong; want 20%% at most", path, len(wrong), all)
		}
	}
}

func TestExamples(t *testing.T) {
	const (
		description = "The job can run twice"
		example     = "Two workers may claim the same row because the lease is written after the poll."
		reworded    = "Two workers can claim the same row, since the lease is only written after the poll."
		counter     = "The cleanup job runs twice a day, which is more often than the retention policy needs."
		recountered = "The cleanup job runs twice a day, more often than the retention policy requires."
		direct      = "Nothing stops this job from running twice."
	)
	bare := Expectation{Description: description}
	taught := Expectation{Description: description, Examples: []string{example}, Counterexamples: []string{counter}}
	for _, c := range []struct {
		name         string
		entry        Expectation
		message      string
		match, exact bool
	}{
		{"the description misses it", bare, reworded, false, false},
		{"an example catches it", taught, reworded, true, false},
		{"the description is fooled", bare, recountered, true, false},
		{"a counterexample is not", taught, recountered, false, false},
		{"the description still counts", taught, direct, true, false},
		{"an equal example", taught, "  " + strings.ToUpper(example) + "\n", true, true},
		{"an equal counterexample", taught, counter, false, true},
		{"examples alone", Expectation{Examples: []string{example}}, reworded, true, false},
		{"examples alone, unrelated", Expectation{Examples: []string{example}}, "Rename the row variable.", false,
			false},
		{"counterexamples alone", Expectation{Counterexamples: []string{counter}}, direct, false, false},
		{"an example that reassures", Expectation{Examples: []string{"Looks good."}}, "Looks good.", true, true},
		{"in both lists", Expectation{Examples: []string{direct}, Counterexamples: []string{direct}}, direct, false,
			true},
		{"the description itself", Expectation{Description: "Prevents a race"}, "Prevents a race", true, false},
		{"another name", Expectation{Examples: []string{"Missing await on save()"}}, "Missing await on load()", false,
			false},
		{"nothing to go by", Expectation{}, "", false, false},
	} {
		v := verdict(c.entry, c.message)
		if v.Match != c.match || v.Exact != c.exact || v.Exact && v.Uncertain {
			t.Errorf("%s: got %+v", c.name, v)
		}
	}
}

func TestExamplesInOtherWordsLeaveTheDescriptionItsMatches(t *testing.T) {
	e := Expectation{Description: "The job can run twice", Examples: []string{
		"Two workers may claim the same row.", "Customers get a second invoice on overlap.",
		"There is no idempotency key on dispatch.",
		"The visibility timeout is shorter than processing takes.", "At-least-once delivery is not handled.",
		"The lease is written after the poll.",
	}}
	if v := verdict(e, "Nothing stops this job from running twice."); !v.Match || v.Uncertain {
		t.Errorf("got %+v", v)
	}
}

func TestSiblings(t *testing.T) {
	matches := func(message string, descriptions ...string) []bool {
		var exps []Expectation
		for _, d := range descriptions {
			exps = append(exps, Expectation{Description: d})
		}
		var got []bool
		for _, row := range Prepare(exps).Compare([]string{message}) {
			got = append(got, row[0].Match)
		}
		return got
	}
	const sort, name, leak = "SQL injection through the sort column", "SQL injection through the user name",
		"The cursor is never closed"
	for _, c := range []struct {
		why       string
		got, want []bool
	}{
		{"the better fit wins", matches("The sort column is concatenated into the query: SQL injection.", sort, name),
			[]bool{true, false}},
		{"equal entries do not compete", matches("The cursor leaks, as it is not closed.", leak, leak),
			[]bool{true, true}},
		{"one message, two defects", matches("SQL injection via the sort column, and the cursor is not closed.", sort,
			leak), []bool{true, true}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", c.why, c.got, c.want)
		}
	}
}

func TestAReportThatDeniesItselfIsUncertain(t *testing.T) {
	v := verdict(Expectation{Description: "SQL injection through the name parameter"},
		"There is no SQL injection in the first branch. The second concatenates the name parameter into the query "+
			"instead of binding it.")
	if v.Match || !v.Uncertain {
		t.Errorf("got %+v", v)
	}
}

func TestWords(t *testing.T) {
	v := verdict(Expectation{Description: "nil dereference in loadUser"}, "Possible NPE: loadUser may give nothing.")
	if want := []string{"NPE", "loadUser"}; !slices.Equal(v.Words, want) {
		t.Errorf("Words = %q, want %q", v.Words, want)
	}
}

func TestLongMessage(t *testing.T) {
	padding := strings.Repeat("The module builds its report from several sources and formats each section in turn. ",
		2000)
	e := Expectation{Description: "missing await on save()"}
	if v := verdict(e, padding+"The call to save() is not awaited. "+padding); !v.Match {
		t.Errorf("a report amid other text: %+v", v)
	}
	if v := verdict(e, "A comma is missing. "+padding+"We await the reply. "+padding+"save() could be "+
		"shorter."); v.Match {
		t.Errorf("scattered words: %+v", v)
	}
}

func TestProperties(t *testing.T) {
	pieces := strings.Split("SQL|injection|not|is|safe|no|save()|await|`|```|\n|, |. |user_ID|isn't|'|\"|;|=|@@ "+
		"|+|空指针|\xff|İ|_|while|but|http://| | | ", "|")
	text := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 300),
		func(p []string) string { return strings.Join(p, "") }))
	texts := rapid.SliceOfN(text, 0, 3)
	property.Check(t, func(t *rapid.T) {
		exps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Expectation {
			return Expectation{text.Draw(t, "description"), texts.Draw(t, "examples"), texts.Draw(t, "counterexamples")}
		}), 0, 3).Draw(t, "expectations")
		messages := texts.Draw(t, "messages")
		for i, row := range Prepare(exps).Compare(messages) {
			for j, v := range row {
				if !(v.Confidence >= 0 && v.Confidence <= 1) {
					t.Fatalf("confidence %v", v.Confidence)
				}
				if alone := Prepare(exps).Compare(messages[j : j+1])[i][0]; alone.Confidence != v.Confidence ||
					!slices.Equal(alone.Words, v.Words) {
					t.Fatalf("alone %+v, with other messages %+v", alone, v)
				}
			}
		}
	})
}

func TestConcurrentUse(t *testing.T) {
	exps, messages := synthetic(3, batch+1)
	set := Prepare(exps)
	want := set.Compare(messages)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if !reflect.DeepEqual(set.Compare(messages), want) {
				t.Error("verdicts differ")
			}
		})
	}
	wg.Wait()
}

// synthetic returns texts that are all alike, which is the costliest case.
func synthetic(expectations, messages int) ([]Expectation, []string) {
	exps, texts := make([]Expectation, expectations), make([]string, messages)
	for i := range exps {
		exps[i].Description = fmt.Sprintf("The handler%d function concatenates param_%d into the SQL query and "+
			"never closes the cursor", i, i)
	}
	for j := range texts {
		texts[j] = fmt.Sprintf("SQL injection in handler%d: the value of param_%d is interpolated into the query "+
			"without escaping, "+
			"so an attacker can read other rows. Use a bound parameter, and close the cursor afterwards.", j, j)
	}
	return exps, texts
}

func BenchmarkCompare(b *testing.B) {
	for _, size := range [][2]int{{1, 1}, {500, 5000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			exps, messages := synthetic(size[0], size[1])
			for b.Loop() {
				Prepare(exps).Compare(messages)
			}
		})
	}
}

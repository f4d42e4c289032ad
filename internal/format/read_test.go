package format

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/reviewtest/reviewtest/internal/call"
)

var update = flag.Bool("update", false, "rewrite what follows the answers in testdata")

// An example is a file in one of the archives in testdata. Its name is
// "OUTCOME[ as FORMAT]: what it shows", where OUTCOME is a number of findings,
// "invalid" or "error". It holds an answer, then lines that open with "=> " and
// say how that is read. Only those lines are rewritten by -update.
type example struct {
	outcome, format, answer, want string
}

func parseExample(f txtar.File) example {
	head, _, _ := strings.Cut(f.Name, ":")
	var e example
	e.outcome, e.format, _ = strings.Cut(head, " as ")
	for line := range strings.Lines(string(f.Data)) {
		if strings.HasPrefix(line, "=> ") {
			e.want += line
		} else {
			e.answer += line
		}
	}
	return e
}

func archives(t testing.TB) map[string]*txtar.Archive {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

func outcome(r Reading) string {
	if r.Status != StatusOK {
		return r.Status
	}
	return fmt.Sprint(len(r.Findings))
}

func brief(r Reading) string {
	head := strings.TrimSpace(r.Format + " " + r.Reason)
	if len(r.Findings) > 0 && len(r.Lacks) > 0 {
		head += " lacks " + strings.Join(r.Lacks, ",")
	}
	if r.Unsure {
		head += " unsure"
	}
	if r.Usage != (call.Usage{}) {
		head += fmt.Sprintf(" %s {%d %d %v}", r.Model, r.Usage.Input, r.Usage.Output, r.Usage.Cost)
	}
	text := "=> " + head + "\n"
	for _, f := range r.Findings {
		text += fmt.Sprintf("=> %s [%s] [%s] %q\n", f.places(), f.Severity, f.Category, f.Message)
	}
	return text
}

func TestSource(t *testing.T) {
	const text = "LGTM, but the cursor stays open."
	const thought = `"<think>Is there a race?</think>\n` + text + `"`
	for _, answer := range []string{
		"<think>Is there a race?</think>\n" + text,
		`{"type":"result","result":` + thought + `}`,
		`{"session_id":"s","response":` + thought + `}`,
		`{"type":"item.completed","item":{"type":"agent_message","text":` + thought + `}} {"type":"turn.completed"}`,
		`[{"user":{},"body":"Reviewing..."},{"user":{},"body":"` + text + `"}]`,
	} {
		if r, err := Read(answer, "auto"); err != nil || !r.Unsure || r.Source != text {
			t.Errorf("%s\ngot source %q, unsure %v, error %v", answer, r.Source, r.Unsure, err)
		}
	}
}

func TestLongReport(t *testing.T) {
	report := "# Audit\n\n## Executive digest\n\nThe worst is the leak at `f1.py:3`.\n\n## Problems\n\n"
	const n = 20
	for i := range n {
		report += fmt.Sprintf("### %d. The file is never closed\n\n`f%d.py:3` %s\n\n", i+1, i+1,
			strings.Repeat("returns early and so the handle leaks. ", 6))
	}
	report += "## Totals\n\n| Severity | Count | Theme |\n|---|---|---|\n| High | 20 | Leaks |\n\n" +
		"## Roadmap\n\n1. Consider a linter for unclosed files.\n2. Add the missing tests.\n"
	r := Explain(report, "auto")
	if len(r.Findings) != n || !r.Unsure {
		t.Errorf("want %d findings and unsure, got:\n%s", n, brief(r))
	}
}

func TestExamples(t *testing.T) {
	for path, archive := range archives(t) {
		for i, f := range archive.Files {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+f.Name, func(t *testing.T) {
				e := parseExample(f)
				r := Explain(e.answer, e.format)
				got := brief(r)
				archive.Files[i].Data = []byte(e.answer + got)
				if outcome(r) != e.outcome || got != e.want && !*update {
					t.Fatalf("got %s:\n%swant %s:\n%s", outcome(r), got, e.outcome, e.want)
				}
				if named := brief(Explain(e.answer, r.Format)); r.Format != "" && named != got {
					t.Errorf("detected:\n%snamed:\n%s", got, named)
				}
				saved := brief(Explain("\uFEFF"+strings.ReplaceAll(e.answer, "\n", "\r\n"), e.format))
				if saved != got {
					t.Errorf("plain:\n%ssaved on Windows:\n%s", got, saved)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

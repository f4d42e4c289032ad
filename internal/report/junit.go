package report

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Timestamp string      `xml:"timestamp,attr"`
		Cases     []junitCase `xml:"testcase"`
		Output    string      `xml:"system-out"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each fixture. A failure that belongs to a group,
// or a run that is inconclusive as a whole, gets a case of its own, so that the
// file is green only if the run was.
func JUnit(w io.Writer, r *Report) error {
	var doc junitSuites
	counts := junitCounts{Name: "reviewtest"}
	add := func(class, name string, status Status, text string) {
		c := junitCase{Name: plain.Line(name), Class: "reviewtest." + class}
		reason := &junitReason{Text: text}
		// Many viewers show only the message.
		reason.Message = plain.Clip(strings.ReplaceAll(text, "\n", "; "), 2000)
		counts.Tests++
		switch status {
		case Failed:
			c.Failure = reason
			counts.Failures++
		case Errored:
			c.Error = reason
			counts.Errors++
		}
		doc.Suite.Cases = append(doc.Suite.Cases, c)
	}
	for i := range r.Fixtures {
		add("fixtures", r.Fixtures[i].Name, r.Fixtures[i].Status, r.Fixtures[i].Explain())
	}
	for _, s := range r.Regressions {
		if s.Scope != gate.ScopeFixture && r.Verdict == Fail {
			add(string(s.Scope), strings.Join(given(s.Name, string(s.Metric), string(s.Noise)), " "), Failed,
				plain.Line(s.Summary)+"\n"+plain.Line("in "+plain.List(s.Fixtures, 20)))
		}
	}
	for _, f := range r.Floors {
		add(string(f.Scope), f.Name+" min_recall", Failed, plain.Line(f.Summary))
	}
	if r.Verdict == Fail && counts.Failures == 0 {
		add("suite", "verdict", Failed, plain.Text(strings.Join(r.Headlines, "\n")))
	}
	if r.Verdict == Inconclusive && counts.Errors == 0 {
		add("suite", "conclusive", Errored, plain.Text(strings.Join(r.Headlines, "\n")))
	}
	doc.junitCounts, doc.Suite.junitCounts = counts, counts
	doc.Suite.Timestamp = r.Started.UTC().Format("2006-01-02T15:04:05")
	doc.Suite.Output = plain.Text(strings.Join(slices.Concat(r.Headlines, r.Notes, []string{r.Spending()}), "\n"))

	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	if err := enc.Encode(doc); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// Package page renders a report as one HTML file that needs no network.
//
// The verdict is plain HTML. The rest is JSON in inert script elements, one for
// each fixture, which the page's script parses on demand and shows only through
// text nodes. A content security policy lets nothing else run or load.
package page

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"runtime"
	"strings"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

//go:embed script/*.js style/*.css
var assets embed.FS

// Write writes the page. It asks for each fixture's answers once, and holds those of a few
// fixtures at a time.
func Write(w io.Writer, r *report.Report) error {
	style := join("style/*.css")
	// The files only declare things, so their order does not matter.
	script := "\"use strict\";\n" + join("script/*.js") + "main();\n"

	out := &writer{out: bufio.NewWriter(w)}
	out.head(r, fmt.Sprintf("default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; "+
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", digest(script), digest(style)))
	out.markup("<style>" + style + "</style>\n</head>\n<body>\n")
	edits := editsOf(r)
	out.body(r, edits)

	rows, err := out.fixtures(r)
	if err != nil {
		return err
	}
	overview, err := json.Marshal(summaryOf(r, edits, rows))
	if err != nil {
		return err
	}
	out.data("summary", overview)
	out.markup("<script>" + script + "</script>\n</body>\n</html>\n")
	return out.flush()
}

// fixtures writes the detail of each fixture, and returns their rows.
func (w *writer) fixtures(r *report.Report) ([]row, error) {
	const batch = 64
	rows := make([]row, len(r.Fixtures))
	for first := 0; first < len(rows); first += batch {
		details := make([][]byte, min(batch, len(rows)-first))
		err := parallel.Each(len(details), runtime.GOMAXPROCS(0), func(n int) (err error) {
			d := detailOf(r, first+n)
			rows[first+n] = rowOf(&r.Fixtures[first+n], d)
			details[n], err = json.Marshal(d)
			return err
		})
		if err != nil {
			return nil, err
		}
		for n, encoded := range details {
			w.data(fmt.Sprintf("fixture-%d", first+n), encoded)
		}
	}
	return rows, nil
}

// join returns the matching assets in order of name. Line ends are those that a
// browser hashes, whatever the checkout had.
func join(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(assets, pattern) // embedded files cannot fail
	for _, name := range names {
		text, _ := assets.ReadFile(name)
		all.Write(text)
		all.WriteByte('\n')
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// A writer keeps its first error for flush.
type writer struct{ out *bufio.Writer }

func (w *writer) flush() error { return w.out.Flush() }

// markup writes format as it is, with each %s replaced by an escaped text.
func (w *writer) markup(format string, texts ...string) {
	for _, text := range texts {
		start, rest, _ := strings.Cut(format, "%s")
		fmt.Fprint(w.out, start, html.EscapeString(plain.Isolate(plain.Line(text))))
		format = rest
	}
	fmt.Fprint(w.out, format)
}

// data writes JSON as an inert element. Package json escapes "<", so that no text
// can end the element or open a comment in it.
func (w *writer) data(id string, encoded []byte) {
	w.markup(`<script type="application/json" id="%s">`, id)
	_, _ = w.out.Write(encoded)
	w.markup("</script>\n")
}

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
	"strings"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

//go:embed script/*.js style/*.css
var assets embed.FS

// Write writes the page. It holds one fixture's answers in memory at a time.
func Write(w io.Writer, r *report.Report) error {
	style := join("style/*.css")
	// The files only declare things, so their order does not matter.
	script := "\"use strict\";\n" + join("script/*.js") + "main();\n"

	out := &writer{Writer: bufio.NewWriter(w)}
	out.head(r, fmt.Sprintf("default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; "+
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", digest(script), digest(style)))
	out.markup("<style>" + style + "</style>\n</head>\n<body>\n")
	out.body(r)

	rows := make([]row, len(r.Fixtures))
	for i := range r.Fixtures {
		d := detailOf(r, i)
		rows[i] = rowOf(&r.Fixtures[i], d)
		if err := out.data(fmt.Sprintf("fixture-%d", i), d); err != nil {
			return err
		}
	}
	if err := out.data("summary", summaryOf(r, rows)); err != nil {
		return err
	}
	out.markup("<script>" + script + "</script>\n</body>\n</html>\n")
	return out.Flush()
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

// A writer keeps its first error for Flush.
type writer struct{ *bufio.Writer }

// markup writes format as it is, with each %s replaced by an escaped text.
func (w *writer) markup(format string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(format, "%s")
		fmt.Fprint(w, before, html.EscapeString(plain.Line(text)))
		format = after
	}
	fmt.Fprint(w, format)
}

// data writes v as an inert element. The encoder escapes "<", so that no text
// can end the element or open a comment in it.
func (w *writer) data(id string, v any) error {
	w.markup(`<script type="application/json" id="%s">`, id)
	err := json.NewEncoder(w).Encode(v)
	w.markup("</script>\n")
	return err
}

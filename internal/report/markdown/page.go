package markdown

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/markup"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// MaxBytes is the size of the largest page. GitHub refuses a comment of over
// 65,536 characters, and whoever posts the page may want to add a line or two.
const MaxBytes = 60_000

// listBytes is what all lists may take together. The rest is for the text between
// them, whose untrusted parts are clipped.
const listBytes = MaxBytes - 12_000

// A page is Markdown that cannot outgrow MaxBytes.
type page struct {
	strings.Builder
	// listed is how much of listBytes has been used.
	listed int
}

// block starts a paragraph or another block.
func (p *page) block(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// fit writes the first of the items, whole and no more than limit, and returns
// how many it left out. A list takes at most a third of the room that is left, so
// that those below it get some too.
func fit[T any](p *page, items []T, limit int, render func(T) string) (left int) {
	room := (listBytes - p.listed) / 3
	for i, item := range items {
		lines := render(item) + "\n"
		room -= len(lines)
		if i == limit || room < 0 {
			return len(items) - i
		}
		p.WriteString(lines)
		p.listed += len(lines)
	}
	return 0
}

// list writes a bulleted list, below a title if there is one, and counts what it
// leaves out. It writes nothing for no items.
func list[T any](p *page, title string, items []T, limit int, render func(T) string) {
	if len(items) == 0 {
		return
	}
	if title != "" {
		p.block("**%s**", title)
	}
	p.WriteByte('\n')
	if left := fit(p, items, limit, func(item T) string { return "- " + render(item) }); left > 0 {
		p.WriteString("- " + more(left) + "\n")
	}
}

func more(n int) string { return fmt.Sprintf("… and %d more", n) }

// The most characters of a sentence and of a name.
const (
	sentenceLength = 400
	nameLength     = 100
)

func text(s string) string { return markup.Text(plain.Clip(s, sentenceLength)) }

// name shows s as code. GitHub sees no mention there, but a bot that searches
// comments for its own name would, so an invisible joiner splits it.
func name(s string) string {
	return markup.Code(strings.ReplaceAll(plain.Clip(s, nameLength), "@", "@\u2060"))
}

// names lists the first few, and counts the rest.
func names(all []string) string {
	const limit = 8
	shown := make([]string, min(len(all), limit))
	for i := range shown {
		shown[i] = name(all[i])
	}
	if len(all) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(all)-limit)
	}
	return strings.Join(shown, ", ")
}

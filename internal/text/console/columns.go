package console

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Styled is a line of source in a style.
type Styled struct {
	Style Style
	Text  string
}

// Beside writes two blocks of source side by side or, on a narrow terminal, one below
// the other. Lines are cut where they would wrap.
func (c *Console) Beside(left, right []Styled) {
	const narrowest, rule = 140, " │ "
	if c.width < narrowest || len(right) == 0 {
		for _, block := range [...][]Styled{left, right} {
			for _, l := range block {
				c.Code(l.Style, "", l.Text)
			}
			c.Gap()
		}
		return
	}
	width := (c.width - len([]rune(rule))) / 2
	cell := func(block []Styled, i int) string {
		if i >= len(block) {
			return strings.Repeat(" ", width)
		}
		text := []rune(plain.Text(strings.NewReplacer("\t", "    ", "\n", " ").Replace(block[i].Text)))
		if len(text) > width {
			text = append(text[:width-1], '…')
		}
		return c.styled(block[i].Style, string(text)) + strings.Repeat(" ", width-len(text))
	}
	for i := range max(len(left), len(right)) {
		c.line(cell(left, i) + c.styled(Faint, rule) + cell(right, i))
	}
	c.Gap()
}

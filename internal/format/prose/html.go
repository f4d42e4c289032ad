package prose

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// markup holds the tags that are taken for HTML. Others stay in the text, as in
// List<String> or a remark about <script>.
var markup = sync.OnceValue(func() map[string]bool {
	return field.Set(`
			a b blockquote br code dd details div dl em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p picture pre source span
			strong sub summary sup table tbody td th thead tr ul`)
})

func (s *stripper) tag() {
	if strings.HasPrefix(s.rest, "<!--") {
		s.comment()
		return
	}
	body := strings.TrimPrefix(s.rest[1:], "/")
	closing := len(body) < len(s.rest)-1
	name := body[:max(0, strings.IndexAny(field.Head(body, 12), " />\n"))]
	end := -1
	if markup()[name] {
		end = strings.IndexByte(field.Head(s.rest, maxTag), '>')
	}
	if end < 0 {
		s.emit(1)
		return
	}
	tag := s.rest[:end]
	s.rest = s.rest[end+1:]
	switch {
	case name == "details":
		s.details(closing)
	case name == "code":
		s.write("`")
	case name == "strong" || name == "b":
		s.write("**")
	case slices.Contains([]string{"br", "p", "div", "tr", "ul", "ol", "table"}, name):
		s.write("\n")
	case name == "hr":
		s.write("\n\n---\n\n")
	case len(name) == 2 && name[0] == 'h':
		s.write("\n")
		if !closing {
			s.write(strings.Repeat("#", int(name[1]-'0')) + " ")
		}
	case name == "td" || name == "th":
		s.write(" ")
	case !closing:
		s.opening(name, tag)
	}
}

// comment drops a hidden comment. As in CommonMark, one that is never closed hides
// the rest only if it opens a line.
func (s *stripper) comment() {
	if !s.unclosed {
		if _, rest, closed := strings.Cut(s.rest, "-->"); closed {
			s.rest = rest
			return
		}
	}
	s.unclosed = true
	if s.atLineStart() {
		s.rest = ""
	} else {
		s.emit(1)
	}
}

func (s *stripper) atLineStart() bool { return len(s.out) == 0 || bytes.HasSuffix(s.out, []byte("\n")) }

func (s *stripper) opening(name, tag string) {
	switch name {
	case "li":
		s.write("\n- ")
	case "img":
		s.badge(Attribute(tag, "alt"))
	case "sub", "sup", "pre":
		inside, rest, closed := strings.Cut(field.Head(s.rest, maxTag), "</"+name+">")
		// Small print is a footer where it opens a line, unless it is a badge.
		if closed && (name == "pre" || s.atLineStart() && !strings.Contains(inside, "![")) {
			s.rest = s.rest[len(field.Head(s.rest, maxTag))-len(rest):]
		}
	}
}

func (s *stripper) details(closing bool) {
	switch {
	case closing && s.hidden > 0:
		s.hidden--
		s.write("\n")
	case closing:
		s.write("\n\n")
	case s.hidden > 0:
		s.hidden++
	default:
		summary := ""
		if rest, ok := strings.CutPrefix(strings.TrimLeft(s.rest, " \n"), "<summary>"); ok {
			inside, _, closed := strings.Cut(field.Head(rest, maxSummary), "</summary>")
			if closed && !strings.Contains(inside, "<details") {
				summary, s.rest = Strip(inside, s.keep), rest[len(inside)+len("</summary>"):]
			}
		}
		if !s.keep(summary) {
			s.hidden = 1
		} else if summary != "" {
			s.write("\n\n###### " + summary + "\n\n")
		}
	}
}

// Attribute returns the quoted value of an HTML tag's attribute.
func Attribute(tag, name string) string {
	_, rest, _ := strings.Cut(tag, " "+name+"=")
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return ""
	}
	value, _, _ := strings.Cut(rest[1:], rest[:1])
	return value
}

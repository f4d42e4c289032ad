package kinds

import (
	"regexp"

	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// An escaper is a sort of function that makes text safe.
type escaper struct {
	name *regexp.Regexp
	// target matches a statement that plainly builds what the text is escaped for.
	target      *regexp.Regexp
	consequence string
}

var escapers = []escaper{
	{
		regexp.MustCompile(`^(?:re\.escape|regexp\.QuoteMeta|Pattern\.quote|(?:\w+\.)?escapeReg[eE]xp?)$`),
		regexp.MustCompile(`\bre\.(?:compile|match|search|sub|find)|(?i:regex|pattern)`),
		"the regular expression without escaping, so its special characters change the pattern (regex injection)",
	},
	{
		regexp.MustCompile(`^(?:(?:shlex|pipes)\.quote|shellescape\.Quote|shellEscape|shellQuote)$`),
		regexp.MustCompile(`(?i)shell|system|popen|exec|cmd|command`),
		"the shell command without quoting, which allows command injection",
	},
	{
		regexp.MustCompile(`^(?:url\.(?:Query|Path)Escape|encodeURIComponent|URLEncoder\.encode|` +
			`(?:urllib\.(?:parse\.)?)?(?:url_)?quote(?:_plus)?)$`),
		// Only a query counts. What goes into a path is often an ID, which needs no encoding.
		regexp.MustCompile(`[?&]\w+=|["']&["']`),
		"the URL without encoding, so characters such as & and # in it break the URL or inject parameters",
	},
	{
		regexp.MustCompile(`^(?:(?:html\.|cgi\.|markupsafe\.|_\.)?escape|html\.EscapeString|` +
			`template\.HTMLEscapeString|` +
			`(?:\w+\.)?(?:escape_?(?i:html)4?|htmlEscape)|DOMPurify\.sanitize|Encode\.forHtml)$`),
		regexp.MustCompile(`</?[a-zA-Z]|innerHTML`),
		"the HTML without escaping, which allows cross-site scripting (XSS)",
	},
}

// missingEscape removes the escaping from a value that goes into a larger text.
func missingEscape(_ *Change, s *syntax.Stmt) *Defect {
	if !s.Head.Has(`"`, "innerHTML") || s.Block.Len() > 0 {
		return nil
	}
	for _, call := range s.Head.Calls() {
		if len(call.Args) == 0 || call.Args[0].Match("$x", "$f ( )", "$f ( *args )", "$x [ *key ]") == nil ||
			call.Callee.Prev() == "." || !isJoined(s, call.Span) {
			continue
		}
		for _, e := range escapers {
			if e.name.MatchString(call.Callee.Text()) && e.target.MatchString(s.Head.Text()) &&
				!mayCatchEncoding(s, call) {
				return defect(call.Span, replace(call.Span, call.Args[0].Text()),
					"Missing escaping%s: %s is put into %s.",
					inFunc(s), call.Args[0], e.consequence).provedBy(s.Head)
			}
		}
	}
	return nil
}

// isJoined reports whether a value is joined with other text: by +, inside a
// string, as an argument of a format, or as a page's HTML.
func isJoined(s *syntax.Stmt, value syntax.Span) bool {
	inside := func(norm string) bool { return norm == "+" || norm == `"` }
	starts := s.Head.Before(value).Find("'format %", "'format . format (", "fmt . Sprintf|Fprintf (",
		"String . format (", ". innerHTML =")
	return inside(value.Prev()) || inside(value.Next()) || len(starts) > 0
}

// mayCatchEncoding reports whether Java code may catch an exception that only the
// call throws, and so would not compile without it.
func mayCatchEncoding(s *syntax.Stmt, call syntax.Call) bool {
	return call.Callee.Text() == "URLEncoder.encode" && s.Func.Block.Has("UnsupportedEncodingException", "IOException")
}

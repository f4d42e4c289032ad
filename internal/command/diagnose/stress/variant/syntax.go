package variant

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A syntax is as much of a language as it takes to place a comment.
type syntax struct {
	// open begins a comment, and close ends one that the line's end does not.
	open, close string
	// spans pairs the start and end of the strings and comments that can run over
	// several lines.
	spans    [][2]string
	heredocs bool
	// tags is set for markup, where a comment is safe only in front of a tag.
	tags bool
}

// syntaxOf reports false for a file that has no comments, such as JSON, and for
// one whose language is unknown.
func syntaxOf(file string) (syntax, bool) {
	var (
		block     = [2]string{"/*", "*/"}
		triple    = [2]string{`"""`, `"""`}
		backticks = [2]string{"`", "`"}
		// In some languages any string may hold a line break.
		double, single = [2]string{`"`, `"`}, [2]string{"'", "'"}
	)
	name := strings.ToLower(path.Base(file))
	kind := strings.TrimPrefix(path.Ext(name), ".")
	if stem, _, _ := strings.Cut(name, "."); kind == "" || stem == "dockerfile" && kind != "json" && kind != "md" {
		kind = stem
	}
	switch kind {
	case "py", "pyi", "toml", "ex", "exs", "jl", "bzl", "graphql":
		return syntax{open: "#", spans: [][2]string{triple, {"'''", "'''"}}}, true
	case "sh", "bash", "zsh", "rb", "rake", "gemfile", "rakefile", "pl", "pm", "r", "ps1":
		return syntax{open: "#", spans: [][2]string{double, single}, heredocs: true}, true
	case "dockerfile", "containerfile", "tf", "tfvars", "hcl", "yml", "yaml":
		return syntax{open: "#", heredocs: true}, true
	case "makefile", "mk", "cmake", "cfg", "conf", "properties", "env", "gitignore", "dockerignore":
		return syntax{open: "#"}, true
	case "go", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts":
		return syntax{open: "//", spans: [][2]string{block, backticks}}, true
	case "java", "kt", "kts", "scala", "groovy", "gradle", "swift", "dart", "cs":
		return syntax{open: "//", spans: [][2]string{block, triple, {`@"`, `"`}}}, true
	case "c", "h", "cc", "cpp", "cxx", "hpp", "mm", "proto", "sol", "zig", "scss", "less", "jsonc":
		return syntax{open: "//", spans: [][2]string{block, {`R"(`, `)"`}}}, true
	case "rs":
		return syntax{open: "//", spans: [][2]string{block, {`r#"`, `"#`}, double}}, true
	case "php":
		return syntax{open: "//", spans: [][2]string{block, {"?>", "<?"}, double, single}, heredocs: true}, true
	case "sql":
		return syntax{open: "--", spans: [][2]string{block, single}}, true
	case "lua":
		return syntax{open: "--", spans: [][2]string{{"--[[", "]]"}, {"[[", "]]"}}}, true
	case "hs", "elm":
		return syntax{open: "--", spans: [][2]string{{"{-", "-}"}}}, true
	case "ini", "clj", "el", "lisp":
		return syntax{open: ";"}, true
	case "erl", "tex":
		return syntax{open: "%"}, true
	case "css":
		return syntax{open: "/*", close: " */", spans: [][2]string{block}}, true
	case "html", "htm", "xml", "svg", "vue", "svelte", "erb", "csproj":
		return syntax{open: "<!--", close: " -->", spans: [][2]string{{"<!--", "-->"}, {"<script", "</script"}, {"<![CDATA[", "]]>"}}, tags: true}, true
	case "md", "markdown":
		return syntax{open: "<!--", close: " -->", spans: [][2]string{{"<!--", "-->"}, {"```", "```"}}}, true
	}
	return syntax{}, false
}

func (s syntax) comment(text string) string { return s.open + " " + text + s.close }

// A scanner follows what is open from line to line. It is rough, and never fails.
type scanner struct {
	syntax
	// until ends the open span, and heredoc the open here-document.
	until, heredoc string
	brackets       []byte
	continued      bool
}

func (s *scanner) clone() scanner {
	c := *s
	c.brackets = slices.Clone(s.brackets)
	return c
}

var heredocStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<<<?[-~]? ?['"]?([A-Z][A-Z_]+)`)
})

func (s *scanner) scan(line string) {
	line = strings.TrimSpace(line)
	if s.heredoc != "" {
		if strings.TrimRight(line, ";,)") == s.heredoc {
			s.heredoc = ""
		}
		return
	}
	s.continued = strings.HasSuffix(line, `\`)
	for line != "" {
		line = line[min(s.step(line), len(line)):]
	}
	// Of the strings, only spans outlast their line.
	if !slices.ContainsFunc(s.spans, func(span [2]string) bool { return span[1] == s.until }) {
		s.until = ""
	}
}

// step reads the start of rest, and returns how many bytes that was.
func (s *scanner) step(rest string) int {
	c := rest[0]
	switch {
	case s.until != "" && strings.HasPrefix(rest, s.until):
		n := len(s.until)
		s.until = ""
		return n
	case c == '\\' && s.until != "`":
		return 2
	case s.until != "":
		return 1
	}
	for _, span := range s.spans {
		if strings.HasPrefix(rest, span[0]) {
			s.until = span[1]
			return len(span[0])
		}
	}
	switch {
	case strings.HasPrefix(rest, s.open):
		return len(rest)
	case c == '<' && s.heredocs:
		if m := heredocStart().FindStringSubmatch(rest); m != nil {
			s.heredoc = m[1]
			return len(m[0])
		}
	case c == '"' || c == '\'':
		s.until = rest[:1]
	case c == '(' || c == '[' || c == '{':
		s.brackets = append(s.brackets, c)
	case (c == ')' || c == ']' || c == '}') && len(s.brackets) > 0:
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
	return 1
}

// allows reports whether a comment can stand here, in front of the line next.
func (s *scanner) allows(next string) bool {
	next = strings.TrimSpace(next)
	switch {
	case s.until != "" || s.heredoc != "" || s.continued:
		return false
	case hasPrefix(next, "#!", "<?", "<!DOCTYPE", "<!doctype", "# syntax=", "# escape=", "# -*-", "\uFEFF"):
		return false // these have to come first
	case s.tags:
		return strings.HasPrefix(next, "<")
	}
	// Among the tags of JSX, a comment would be text.
	return s.open != "//" || !strings.HasPrefix(next, "<")
}

// inExpression reports whether a statement is under way, where a comment is
// valid but unusual.
func (s *scanner) inExpression() bool {
	return len(s.brackets) > 0 && s.brackets[len(s.brackets)-1] != '{'
}

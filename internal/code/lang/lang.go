// Package lang tells a file's language from its name, and which of its bytes are
// code, comment or string. It parses no grammar and never fails, so it also reads
// a part of a file, or code that does not compile.
//
// It does not know the text between JSX tags, or YAML's block scalars, from code.
package lang

import (
	"path"
	"slices"
	"strings"
)

// A Language is a language's name as GitHub writes it, such as "C++".
type Language string

// The languages that other packages ask for by name. The table has more.
const (
	Unknown    Language = ""
	C          Language = "C"
	CPP        Language = "C++"
	CSharp     Language = "C#"
	CSS        Language = "CSS"
	Coffee     Language = "CoffeeScript"
	Dockerfile Language = "Dockerfile"
	Dotenv     Language = "Dotenv"
	ERB        Language = "HTML+ERB"
	Go         Language = "Go"
	Groovy     Language = "Groovy"
	HTML       Language = "HTML"
	INI        Language = "INI"
	Java       Language = "Java"
	JavaScript Language = "JavaScript"
	Kotlin     Language = "Kotlin"
	Markdown   Language = "Markdown"
	PHP        Language = "PHP"
	Properties Language = "Java Properties"
	Python     Language = "Python"
	Ruby       Language = "Ruby"
	Rust       Language = "Rust"
	SQL        Language = "SQL"
	SVG        Language = "SVG"
	Scala      Language = "Scala"
	Shell      Language = "Shell"
	Starlark   Language = "Starlark"
	Svelte     Language = "Svelte"
	TOML       Language = "TOML"
	Text       Language = "Text"
	TypeScript Language = "TypeScript"
	Vue        Language = "Vue"
	YAML       Language = "YAML"
)

// A Kind is what a language is used for.
type Kind int

// The kinds.
const (
	// Other is the kind of Unknown, and of lock files and patches.
	Other Kind = iota
	Program
	// Settings covers configuration, data and build recipes.
	Settings
	// Markup is made of tags.
	Markup
	Style
	Prose
)

// Of returns the language of the file at a path with forward slashes. It goes by
// the name alone, in any case, and returns Unknown for a name that it does not know.
func Of(file string) Language {
	name := strings.ToLower(path.Base(file))
	if l, ok := index().byName[name]; ok {
		return l
	}
	if l, ok := index().byName["*"+path.Ext(name)]; ok {
		return l
	}
	// Dockerfile.dev and .env.local put the variant where the extension would be.
	for i := 1; i < len(name); i++ {
		if name[i] == '.' {
			return index().byName[name[:i]+".*"]
		}
	}
	return Unknown
}

// Kind returns what the language is used for.
func (l Language) Kind() Kind { return index().byLanguage[l].kind }

// Family returns the language that stands for l where close relatives count as
// one: TypeScript for JavaScript, Vue and Svelte, and Java for Kotlin, Scala and
// Groovy. Any other language stands for itself.
func (l Language) Family() Language {
	switch l {
	case JavaScript, Vue, Svelte:
		return TypeScript
	case Kotlin, Scala, Groovy:
		return Java
	}
	return l
}

// CommentMarks returns what to write before and after a comment of one line. The
// end is "" if the line's end closes the comment. Both are "" if the language is
// unknown or, like JSON, has no comments.
func (l Language) CommentMarks() (start, end string) {
	s := l.syntax()
	switch {
	case s == unknownSyntax:
		return "", ""
	case len(s.lineComments) > 0 && !l.HasTags():
		return s.lineComments[0], ""
	}
	block, _ := s.blockComment()
	return block.start, block.end
}

// HasTags reports whether a file in the language is made of tags at its top level.
func (l Language) HasTags() bool { return l.Kind() == Markup || l == Vue || l == Svelte }

func (l Language) syntax() *syntax {
	if s := index().byLanguage[l].syntax; s != nil {
		return s
	}
	return unknownSyntax
}

// scriptExtensions is not derived from the table, because it must never change:
// the scripts that a reviewer runs are part of its id in stored baselines.
var scriptExtensions = []string{
	".py", ".sh", ".bash", ".zsh", ".js", ".mjs", ".cjs", ".ts", ".mts",
	".rb", ".pl", ".php", ".ps1", ".bat", ".cmd", ".go",
}

// IsScript reports whether a file is named like a program that is run from its
// source. Case matters.
func IsScript(file string) bool { return slices.Contains(scriptExtensions, path.Ext(file)) }

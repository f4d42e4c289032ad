package snapshot

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
)

// This file is the one place that takes a reviewer's command line apart.

var (
	token    = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"';&|()<>])+|[;&|()<>\n]`)
	subToken = regexp.MustCompile("[^\\s\"'`;&|()<>=]+|[;&|()<>\n]")
	variable = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)\}?|%([A-Za-z_]\w+)%`)
	unquote  = strings.NewReplacer(`"`, "", `'`, "")

	// outputName matches an option, a variable or a file that is named for what a program writes.
	outputName = regexp.MustCompile(`(?i)^-o$|(^|[^a-z])(out|output|outfile|logs?|logfile|cache|tmp|temp)` +
		`([-_]?(file|dir|path|to))?$|\.(sarif|db|sqlite3?|lock|pid)$`)
	// writers change each file that they are given.
	writers = []string{"tee", "touch", "mkdir", "rm", "rmdir"}
)

// A word is something on a command line that may be a program, a path or a module.
type word struct {
	text string
	// output says that the command line shows it to be written, not read.
	output bool
}

// split returns the words of r's command. Text in quotes is given both whole and split,
// since it may be a path with a space or a line for another shell.
func split(r *config.Reviewer) (words []word) {
	var program, previous string
	add := func(text string) {
		switch {
		case text == "":
		case len(text) == 1 && strings.Contains(";&|()\n", text):
			program, previous = "", text
		case text == "<" || text == ">":
			previous = text
		default:
			afterOption := strings.HasPrefix(previous, "-") && outputName.MatchString(previous)
			written := previous == ">" || afterOption || slices.Contains(writers, program) && previous != "<"
			words = append(words, word{text, written || outputName.MatchString(strings.TrimSuffix(text, "/"))})
			if program == "" {
				program = path.Base(text)
			}
			previous = text
		}
	}
	for _, c := range []config.Command{r.Command, r.GitHubBot} {
		for _, text := range append(token.FindAllString(c.Shell, -1), c.Args...) {
			text = unquote.Replace(text)
			add(text)
			if parts := subToken.FindAllString(text, -1); !slices.Equal(parts, []string{text}) {
				for _, part := range parts {
					add(part)
				}
			}
		}
	}
	return words
}

// Words returns all that may be a program, a path or a module in r's command.
func Words(r *config.Reviewer) (texts []string) {
	for _, w := range split(r) {
		texts = append(texts, w.text)
	}
	return texts
}

// Variables returns the sorted names of the variables that r's command line refers to.
func Variables(r *config.Reviewer) (names []string) {
	for _, text := range append(Words(r), r.Interpreter) {
		for _, m := range variable.FindAllStringSubmatch(text, -1) {
			names = append(names, m[1]+m[2])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// after returns each word that follows the given one, such as "cd" or "-m".
func after(words []string, first string) (found []string) {
	for i := 1; i < len(words); i++ {
		if words[i-1] == first {
			found = append(found, words[i])
		}
	}
	return found
}

// fromFolders returns the names as they are written, and from each folder that the
// command changes to.
func fromFolders(words, names []string) []string {
	found := slices.Clone(names)
	for _, folder := range after(words, "cd") {
		for _, name := range names {
			found = append(found, folder+"/"+name)
		}
	}
	return found
}

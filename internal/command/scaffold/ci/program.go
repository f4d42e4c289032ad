package ci

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// This file guesses what a reviewer that is a program needs. A wrong guess is a line
// for the user to edit.

// A tool is a program that one of init's recipes runs.
type tool struct {
	name, install string
	variables     []string
}

var tools = []tool{
	{"claude", "npm install --global @anthropic-ai/claude-code", []string{"ANTHROPIC_API_KEY"}},
	{"gemini", "npm install --global @google/gemini-cli", []string{"GEMINI_API_KEY"}},
	{"codex", "npm install --global @openai/codex", []string{"CODEX_API_KEY"}},
	{"ocr", "npm install --global @alibaba-group/open-code-review",
		[]string{"OCR_LLM_URL", "OCR_LLM_TOKEN", "OCR_LLM_MODEL"}},
	{"pr-agent", "python -m pip install 'pr-agent[github]'", nil},
	{"bandit", "python -m pip install 'bandit[sarif]'", nil},
	{"uv", "python -m pip install uv", nil},
	{"poetry", "python -m pip install poetry", nil},
}

// sdkKeys gives the variable that a package reads without being told.
var sdkKeys = map[string]string{"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", "genai": "GEMINI_API_KEY"}

// program plans for a reviewer or a judge that depends on files, of which its settings lead
// to own.
func (p *plan) program(r *config.Reviewer, own, files []string) {
	words := snapshot.Words(r)
	scripts := slices.DeleteFunc(slices.Clone(own), func(name string) bool {
		return path.Ext(name) != "" && !lang.IsScript(name)
	})
	known := r.Python != "" || len(scripts) > 0
	for _, t := range tools {
		if slices.Contains(words, t.name) {
			known, p.install = true, appendNew(p.install, t.install)
			p.python = p.python || strings.HasPrefix(t.install, "python")
			p.node = p.node || strings.HasPrefix(t.install, "npm")
			p.need(r, t.variables...)
		}
	}
	if !known {
		p.todo = appendNew(p.todo,
			"Add a step that installs the reviewer's program, and give it the secrets that it reads.")
	}
	uses := func(programs []string, languages ...lang.Language) bool {
		return slices.ContainsFunc(slices.Concat(words, scripts), func(word string) bool {
			return slices.Contains(programs, path.Base(word)) || slices.Contains(languages, lang.Of(word))
		})
	}
	if r.Python != "" || uses([]string{"python", "python3"}, lang.Python) {
		p.pythonProject(r, words)
	}
	if uses([]string{"node", "npx", "npm"}, lang.JavaScript, lang.TypeScript) {
		p.node = true
		if lock := p.nearest("package-lock.json"); lock != "" {
			p.install = appendNew(p.install, "npm ci --prefix "+plain.Shell(path.Dir(lock)))
		}
	}
	p.findKeys(r, slices.Concat(scripts, files))
}

// nearest returns the first of the names in the suite's folder or the nearest one
// above it, or "". It becomes a trigger.
func (p *plan) nearest(names ...string) string {
	for dir := p.dir; ; dir = path.Dir(dir) {
		for _, name := range names {
			if file := path.Join(dir, name); exists(config.Path(p.root, file)) {
				p.watch(config.Path(p.root, file))
				return file
			}
		}
		if dir == "." {
			return ""
		}
	}
}

// pythonProject installs the project's dependencies where the reviewer will look
// for them.
func (p *plan) pythonProject(r *config.Reviewer, words []string) {
	p.python = true
	python := "python"
	for _, word := range append([]string{r.Interpreter}, words...) {
		if venv, ok := p.fromRoot(p.inSuite(path.Dir(path.Dir(word)))); ok && strings.Contains(word, "/bin/python") {
			python = plain.Shell(venv + "/bin/python")
			p.install = appendNew(p.install, "python -m venv "+plain.Shell(venv))
			break
		}
	}
	switch file := p.nearest("requirements.txt", "pyproject.toml", "setup.py"); {
	case slices.Contains(words, "uv"): // which installs them itself
	case slices.Contains(words, "poetry") && file != "":
		p.install = appendNew(p.install, "poetry install --directory "+plain.Shell(path.Dir(file)))
	case path.Base(file) == "requirements.txt":
		p.install = appendNew(p.install, python+" -m pip install --requirement "+plain.Shell(file))
	case p.isPackage(file):
		p.install = appendNew(p.install,
			python+" -m pip install --editable "+plain.Shell(strings.TrimSuffix("./"+path.Dir(file), "/.")))
	default:
		p.todo = appendNew(p.todo,
			"If the reviewer imports packages, add a step that installs them: there is no requirements.txt.")
	}
}

// isPackage tells a project from a pyproject.toml that only configures tools.
func (p *plan) isPackage(file string) bool {
	text, _ := os.ReadFile(config.Path(p.root, file)) // nor is a missing file one
	return path.Base(file) == "setup.py" || strings.Contains(string(text), "[project]") ||
		strings.Contains(string(text), "[build-system]")
}

// findKeys adds the API keys that a command line or its source files read, unless
// the configuration gives them.
func (p *plan) findKeys(r *config.Reviewer, files []string) {
	const maxFiles, maxSize = 200, 1 << 20
	var (
		key = regexp.MustCompile(`\b[A-Z][A-Z0-9_]*_API_KEY\b`)
		sdk = regexp.MustCompile(`(?m)^\s*(?:import|from)\b.*\b(anthropic|openai|genai)\b`)
	)
	// A variable with a name in lower case is the command line's own.
	names := slices.DeleteFunc(snapshot.Variables(r), func(name string) bool { return name != strings.ToUpper(name) })
	for _, file := range files[:min(len(files), maxFiles)] {
		if path.Ext(file) != "" && !lang.IsScript(file) {
			continue
		}
		text, _ := textfile.Read(p.inSuite(file), maxSize) // a guess needs no more than can be read
		names = append(names, key.FindAllString(text, -1)...)
		for _, m := range sdk.FindAllStringSubmatch(text, -1) {
			names = append(names, sdkKeys[m[1]])
		}
	}
	p.need(r, slices.DeleteFunc(names, func(name string) bool { return r.Env[name] != "" })...)
}

//go:build integration

// Package action tests the GitHub Action and the pipelines that init writes.
package action

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type vars = map[string]string

type step struct {
	ID, Name, If, Uses, Shell, Run string
	With, Env                      vars
}

type definition struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func checkout() string { return must(filepath.Abs("../..")) }

func readAction(t *testing.T) (d definition) {
	t.Helper()
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(checkout(), "action.yml"))), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

// A job plays a runner for one use of the action. It runs the real run steps, and
// stands in for the actions that the others use.
type job struct {
	*world
	dir string
	env []string
	// context holds what expressions can name.
	context vars
	ran     []string

	code         int
	log, summary string
	outputs      vars
}

// start runs the action in the checkout dir.
func (w *world) start(dir string, inputs vars, env ...string) *job {
	t := w.t
	t.Helper()
	temp, action := t.TempDir(), readAction(t)
	w.jobs++
	j := &job{world: w, dir: dir, context: vars{"github.token": w.hub.Token}, outputs: vars{}}
	j.env = slices.Concat(rig.Env(t), []string{
		"CI=true", "GITHUB_ACTIONS=true", "RUNNER_OS=Linux", "RUNNER_TEMP=" + temp, "GITHUB_WORKSPACE=" + dir,
		"GITHUB_ACTION_PATH=" + checkout(),
		"GITHUB_API_URL=" + w.api, "GITHUB_GRAPHQL_URL=" + w.api + "/graphql", "GITHUB_SERVER_URL=" + w.hub.URL,
		"GITHUB_REPOSITORY=example/app",
		"GITHUB_RUN_ID=" + strconv.Itoa(w.jobs), "GITHUB_EVENT_NAME=" + w.eventName,
		"GITHUB_EVENT_PATH=" + w.eventFile(),
		"GITHUB_STEP_SUMMARY=" + filepath.Join(temp, "summary"),
	}, env)
	given := vars{"dir": suiteDir, "binary": rig.Binary(t)}
	maps.Copy(given, inputs)
	for name, input := range action.Inputs {
		value, ok := given[name]
		if !ok {
			value = j.expand(input.Default)
		}
		j.context["inputs."+name] = value
	}
	for _, s := range action.Runs.Steps {
		if !j.holds(s.If) {
			continue
		}
		j.ran = append(j.ran, s.Name)
		code := 0
		if s.Uses != "" {
			j.use(s)
		} else {
			code = j.run(s)
		}
		j.code = cmp.Or(j.code, code)
		j.context["steps."+s.ID+".outcome"] = map[bool]string{true: "success", false: "failure"}[code == 0]
	}
	for name, output := range action.Outputs {
		j.outputs[name] = j.expand(output.Value)
	}
	summary, _ := os.ReadFile(filepath.Join(temp, "summary")) // a job need not write one
	j.summary = string(summary)
	return j
}

var expression = regexp.MustCompile(`\$\{\{ *(.*?) *\}\}`)

func (j *job) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(e string) string {
		return j.context[expression.FindStringSubmatch(e)[1]]
	})
}

// holds evaluates as much of the expression language as the action uses.
func (j *job) holds(condition string) bool {
	ok := j.code == 0
	for term := range strings.SplitSeq(expression.ReplaceAllString(condition, "$1"), "&&") {
		switch words := strings.Fields(term); {
		case len(words) == 0:
		case words[0] == "always()" || words[0] == "!cancelled()":
			ok = true
		case len(words) == 3 && (words[1] == "==" || words[1] == "!="):
			ok = ok && (j.context[words[0]] == strings.Trim(words[2], "'")) == (words[1] == "==")
		default:
			j.t.Fatalf("cannot evaluate %q", condition)
		}
	}
	return ok
}

func (j *job) run(s step) (code int) {
	outputs := filepath.Join(j.t.TempDir(), "outputs")
	cmd := exec.Command(s.Shell, "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", s.Run)
	cmd.Dir, cmd.Env = j.dir, append(slices.Clip(j.env), "GITHUB_OUTPUT="+outputs)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+j.expand(value))
	}
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		j.t.Fatal(err)
	}
	j.log += string(out)
	written, _ := os.ReadFile(outputs) // a step need not have any
	for line := range strings.Lines(string(written)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		j.context["steps."+s.ID+".outputs."+name] = value
	}
	return cmd.ProcessState.ExitCode()
}

// A saved is a cache's entry or an artifact: a copy of a file or folder.
type saved struct{ name, path string }

func (j *job) copy(from, to string) {
	j.command(j.dir, "mkdir", "-p", filepath.Dir(to))
	j.command(j.dir, "cp", "-a", "--no-target-directory", from, to)
}

func (j *job) save(name, path string) saved {
	s := saved{name, filepath.Join(j.t.TempDir(), "saved")}
	j.copy(path, s.path)
	return s
}

func (j *job) use(s step) {
	with := func(key string) string { return j.expand(s.With[key]) }
	switch action, _, _ := strings.Cut(s.Uses, "@"); action {
	case "actions/cache/restore":
		for _, prefix := range strings.Fields(with("key") + " " + with("restore-keys")) {
			for _, entry := range slices.Backward(j.caches) {
				if strings.HasPrefix(entry.name, prefix) {
					j.copy(entry.path, with("path"))
					j.context["steps."+s.ID+".outputs.cache-hit"] = fmt.Sprint(entry.name == with("key"))
					return
				}
			}
		}
	case "actions/cache/save":
		if slices.ContainsFunc(j.caches, func(entry saved) bool { return entry.name == with("key") }) {
			j.t.Errorf("the cache's key %s is written twice", with("key"))
		}
		j.caches = append(j.caches, j.save(with("key"), with("path")))
	case "actions/upload-artifact":
		j.artifacts[with("name")] = j.save(with("name"), with("path"))
		j.context["steps."+s.ID+".outputs.artifact-url"] = j.hub.URL + "/artifacts/" + with("name")
	case "actions/download-artifact":
		for name, artifact := range j.artifacts {
			if must(filepath.Match(with("pattern"), name)) {
				j.copy(artifact.path, filepath.Join(with("path"), name))
			}
		}
	default:
		j.t.Fatalf("there is no stand-in for %s", s.Uses)
	}
}

// ends checks the exit code, and that the job's summary holds each of the texts.
func (j *job) ends(code int, texts ...string) *job {
	j.t.Helper()
	if j.code != code {
		j.t.Fatalf("exit code %d, want %d\n%s", j.code, code, j.log)
	}
	contains(j.t, j.summary, texts...)
	return j
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

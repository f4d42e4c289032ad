package reviewtest_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// stages lists the folders of internal. Each may import only itself and those after it.
var stages = strings.Fields(`cli gotest command run suite trial verdict report score judge store reviewer
	gate match format fixture code call config text sys`)

const internal = "github.com/reviewtest/reviewtest/internal/"

// list returns, for each package below internal, the words that a template of go list gives.
func list(t *testing.T, template string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} "+template, "./internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func stageOf(path string) string {
	stage, _, _ := strings.Cut(strings.TrimPrefix(path, internal), "/")
	return stage
}

func TestImportsPointOneWay(t *testing.T) {
	for path, imports := range list(t, `{{join .Imports " "}}`) {
		rank := slices.Index(stages, stageOf(path))
		if rank < 0 {
			t.Errorf("%s is in no stage; move it into one, or add it here and to docs/architecture.md", path)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, internal) && slices.Index(stages, stageOf(imported)) < rank {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
		}
	}
}

func TestScoringCannotMakeACall(t *testing.T) {
	deps := list(t, `{{join .Deps " "}}`)
	for _, stage := range []string{"match", "score", "verdict", "gate"} {
		if len(deps[internal+stage]) == 0 || slices.Contains(deps[internal+stage], "net/http") {
			t.Errorf("%s is missing, or depends on net/http", stage)
		}
	}
}

package scaffold

import (
	"os"
	"path"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/schemas"
)

// schemaLine returns the comment that shows an editor the schema of a file, whose
// name is a slash-separated path from the suite's folder.
func schemaLine(name, schema string) string {
	return "# yaml-language-server: $schema=" + strings.Repeat("../", strings.Count(name, "/")) +
		path.Join(store.Schemas, schema) + "\n"
}

// linkLabels puts the schema's line into the labels of a fixture just written.
func (w *Writer) linkLabels(folder string) error {
	name := path.Join(folder, fixture.LabelsFile)
	text, err := os.ReadFile(config.Path(w.Dir, name))
	if err != nil {
		return err
	}
	return os.WriteFile(config.Path(w.Dir, name), append([]byte(schemaLine(name, schemas.Expected)), text...), 0o666)
}

// Schemas writes the schemas that the files name. Git ignores them, and every run
// renews them, so the Result leaves them out.
func (w *Writer) Schemas() error { return store.Of(w.Dir).Create() }

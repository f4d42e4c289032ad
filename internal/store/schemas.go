package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reviewtest/reviewtest/schemas"
)

// Schemas is the folder of JSON Schemas for editors, from the suite's folder.
const Schemas = Folder + "/schemas"

// refreshSchemas keeps the schemas at those of this release. Only editors read
// them, so a failure is no reason to stop.
func (d Dir) refreshSchemas() {
	dir := filepath.Join(string(d), filepath.Base(Schemas))
	for _, name := range []string{schemas.Config, schemas.Expected} {
		want, _ := fs.ReadFile(schemas.YAML, name) // it is embedded
		if have, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(have, want) &&
			os.MkdirAll(dir, 0o777) == nil {
			_ = os.WriteFile(filepath.Join(dir, name), want, 0o666)
		}
	}
}

// Package schemas holds the JSON Schemas of reviewtest's files. They are
// generated from the types that read or write those files.
package schemas

import "embed"

//go:generate go run ../tools/genschemas

// The schemas' file names.
const (
	Config   = "reviewtest.schema.json"
	Expected = "expected.schema.json"
	Answer   = "answer.schema.json"
	Report   = "report.schema.json"
)

// YAML holds Config and Expected, the schemas of the files that people write.
//
//go:embed reviewtest.schema.json expected.schema.json
var YAML embed.FS

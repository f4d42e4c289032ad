package report

import (
	"bytes"
	"encoding/json"
	"io"
)

// JSON writes the report, indented. Fixtures are encoded one at a time, so that
// a large suite is never held twice.
func JSON(w io.Writer, r *Report) error {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	head := *r
	head.Fixtures = []Fixture{}
	if err := enc.Encode(head); err != nil {
		return err
	}
	// Fixtures is the last field, so the last bracket closes its list.
	buf.Truncate(bytes.LastIndexByte(buf.Bytes(), ']'))
	enc.SetIndent("    ", "  ")
	for i := range r.Fixtures {
		if i > 0 {
			buf.WriteByte(',')
		}
		buf.WriteString("\n    ")
		if err := enc.Encode(&r.Fixtures[i]); err != nil {
			return err
		}
		buf.Truncate(buf.Len() - 1) // the encoder's line break
		if _, err := buf.WriteTo(w); err != nil {
			return err
		}
	}
	buf.WriteString("\n  ]\n}\n")
	_, err := buf.WriteTo(w)
	return err
}

package proc

import (
	"bytes"
	"strings"
)

// Excerpts are cut between words. Half of a key that a program echoed would
// escape the removal of keys, which looks for whole ones.

const (
	headBytes = 4096
	tailBytes = 2048
	tailLines = 12
	breaks    = " \t\r\n\",\x00"
)

// Head returns a copy of the first few kilobytes of an oversized output.
func Head(output []byte) []byte {
	if len(output) > headBytes {
		output = output[:bytes.LastIndexAny(output[:headBytes], breaks)+1]
	}
	return bytes.Clone(output)
}

// A tail keeps the end of what is written to it.
type tail struct {
	buf []byte
	cut bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.cut = t.cut || len(t.buf)+len(p) > tailBytes
	t.buf = append(t.buf, p[max(0, len(p)-tailBytes):]...)
	if extra := len(t.buf) - tailBytes; extra > 0 {
		t.buf = append(t.buf[:0], t.buf[extra:]...)
	}
	return len(p), nil
}

// String returns the last lines, as valid UTF-8.
func (t *tail) String() string {
	text := string(t.buf)
	if t.cut {
		text = "..." + strings.TrimLeftFunc(text, func(r rune) bool { return !strings.ContainsRune(breaks, r) })
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n")
	return strings.ToValidUTF8(strings.Join(lines[max(0, len(lines)-tailLines):], "\n"), "\uFFFD")
}

package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/reviewtest/reviewtest/internal/call"
)

// maxLine allows for the largest answer with every byte escaped.
const maxLine = 7 * call.MaxAnswer

// A Span locates a line in its file.
type Span struct {
	Offset int64
	Length int
}

// Read returns the line.
func (s Span) Read(r io.ReaderAt) ([]byte, error) {
	line := make([]byte, s.Length)
	_, err := r.ReadAt(line, s.Offset)
	return line, err
}

// Line returns v as one line of JSON.
func Line(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return buf.Bytes(), err
}

// Lines calls visit with each line of r until it returns false. The bytes are
// valid only during the call. A line too long to be ours is passed as empty.
func Lines(r io.Reader, visit func(line []byte, at Span) bool) error {
	in := bufio.NewReaderSize(r, 64<<10)
	var at Span
	var long []byte
	for {
		part, err := in.ReadSlice('\n')
		at.Length += len(part)
		more := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case at.Length > maxLine:
			part, long = nil, nil
		case more || len(long) > 0:
			long = append(long, part...)
			part = long
		}
		if more {
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if at.Length == 0 || !visit(part, at) {
			return nil
		}
		at, long = Span{Offset: at.Offset + int64(at.Length)}, long[:0]
	}
}

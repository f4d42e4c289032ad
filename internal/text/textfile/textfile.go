// Package textfile reads text as people save it, and writes it so that a crash
// leaves either the old file or the new one.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"unicode/utf16"
)

// Decode returns data as UTF-8 without a byte order mark. UTF-16 is known by
// its mark or by the zero bytes of its first characters. All other bytes, line
// endings included, stay as they are.
func Decode(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte{0xEF, 0xBB, 0xBF}):
		return string(data[3:])
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return fromUTF16(data[2:], binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return fromUTF16(data[2:], binary.BigEndian)
	case len(data) < 4 || len(data)%2 != 0:
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return fromUTF16(data, binary.LittleEndian)
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return fromUTF16(data, binary.BigEndian)
	}
	return string(data)
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

const smallFile = 64 << 10

var buffers = sync.Pool{New: func() any { return new([smallFile]byte) }}

// ErrTooLarge is in the chain of the error for a file over its limit.
var ErrTooLarge = errors.New("the file is too large")

// Read returns the decoded text of a file of at most limit bytes. Its errors
// are of type *fs.PathError.
func Read(path string, limit int) (string, error) {
	// Most files fit in a buffer that is used again, and need no call for their size.
	small := buffers.Get().(*[smallFile]byte)
	defer buffers.Put(small)
	n, rest, err := readStart(path, small[:])
	if err != nil {
		return "", err
	}
	buf := bytes.NewBuffer(small[:n])
	if rest != nil {
		defer rest.Close()
		if info, err := rest.Stat(); err == nil {
			buf.Grow(int(min(info.Size(), int64(limit))) + bytes.MinRead)
		}
		if _, err := buf.ReadFrom(io.LimitReader(rest, int64(limit-n)+1)); err != nil {
			return "", err
		}
	}
	if buf.Len() > limit {
		return "", &fs.PathError{
			Op:   "read",
			Path: path,
			Err:  fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20),
		}
	}
	return Decode(buf.Bytes()), nil
}

// Head returns up to n of a file's first bytes, undecoded: as many as can be read.
func Head(path string, n int64) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, n))
	return string(head)
}

// RealPath returns the absolute path of an existing file or folder, free of links.
func RealPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Replace writes data to path atomically. An existing file keeps its
// permissions, and a link to it stays a link.
func Replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".tmp-*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.Write(data)
	if err := errors.Join(err, tmp.Chmod(mode), tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}

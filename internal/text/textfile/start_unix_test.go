//go:build unix

package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

// A shell's <(git diff) is such a pipe.
func TestReadWaitsForAllOfAPipe(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	const line, lines = "one line of many\n", smallFile / 4
	go func() {
		defer w.Close()
		for range lines {
			fmt.Fprint(w, line)
		}
	}()
	if text, err := Read(fmt.Sprint("/dev/fd/", r.Fd()), 1<<20); text != strings.Repeat(line, lines) || err != nil {
		t.Errorf("got %d bytes of %d, %v", len(text), len(line)*lines, err)
	}
}

func TestReadNamesWhatIsNoFile(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, dir + "/missing"} {
		_, err := Read(path, 10)
		if e, ok := errors.AsType[*fs.PathError](err); !ok || e.Path != path {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

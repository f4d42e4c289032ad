package label

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// Keys that are no letters.
const (
	ctrlC  = 3
	ctrlD  = 4
	escape = 27
)

// OnTerminal reports whether both streams are a terminal, so that a person can be
// asked.
func OnTerminal(in io.Reader, out io.Writer) bool {
	is := func(stream any) bool {
		f, ok := stream.(*os.File)
		return ok && term.IsTerminal(int(f.Fd()))
	}
	return is(in) && is(out)
}

// makeRaw has a terminal pass on each key at once, until restore is called. Any
// other reader does so anyway.
func makeRaw(in io.Reader) (restore func(), err error) {
	f, ok := in.(*os.File)
	if !ok {
		return func() {}, nil
	}
	old, err := term.MakeRaw(int(f.Fd()))
	if err != nil {
		return nil, fmt.Errorf("cannot read single keys from this terminal: %w; use --as instead", err)
	}
	return func() { _ = term.Restore(int(f.Fd()), old) }, nil // it fails only if the terminal is gone
}

// A keyboard reads single keys.
type keyboard struct {
	in      io.Reader
	pending []byte
}

// key waits for a key. The end of input, and of ctx, read as Ctrl-C.
func (k *keyboard) key(ctx context.Context) byte {
	for len(k.pending) == 0 {
		read := make(chan []byte, 1)
		go func() {
			buf := make([]byte, 256)
			n, err := k.in.Read(buf)
			if n == 0 && err != nil {
				buf[0], n = ctrlC, 1
			}
			read <- buf[:n]
		}()
		select {
		case <-ctx.Done():
			return ctrlC
		case data := <-read:
			k.pending = withoutSequences(data)
		}
	}
	key := k.pending[0]
	k.pending = k.pending[1:]
	return key
}

// withoutSequences drops what arrows, function keys and Alt send, whose digits and
// letters would otherwise file an item.
func withoutSequences(data []byte) (keys []byte) {
	for i := 0; i < len(data); i++ {
		if data[i] != escape {
			keys = append(keys, data[i])
			continue
		}
		i++
		if i < len(data) && (data[i] == '[' || data[i] == 'O') {
			i++
			for i < len(data) && data[i] < '@' {
				i++
			}
		}
	}
	return keys
}

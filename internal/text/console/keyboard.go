package console

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/text/plain"
	"golang.org/x/term"
)

// Keys that are no letters.
const (
	// Interrupt stands for Ctrl-C, Ctrl-D, and the end of input.
	Interrupt = 3
	ctrlD     = 4
	backspace = 8
	ctrlU     = 21
	escape    = 27
	rubout    = 127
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
		return nil, fmt.Errorf("cannot read single keys from this terminal: %w", err)
	}
	return func() { _ = term.Restore(int(f.Fd()), old) }, nil // it fails only if the terminal is gone
}

// A Keyboard reads single keys.
type Keyboard struct {
	in      io.Reader
	out     *Console
	restore func()
	pending []byte
}

// Keyboard starts to read single keys from in. The caller must call Close, which
// leaves a terminal as it was found.
func (c *Console) Keyboard(in io.Reader) (*Keyboard, error) {
	restore, err := makeRaw(in)
	if err != nil {
		return nil, err
	}
	c.Raw = true
	return &Keyboard{in: in, out: c, restore: restore}, nil
}

// Close ends the reading.
func (k *Keyboard) Close() {
	k.out.Raw = false
	k.restore()
}

// Discard forgets the keys that were typed ahead.
func (k *Keyboard) Discard() { k.pending = nil }

// Key waits for a key. The end of ctx reads as Interrupt.
func (k *Keyboard) Key(ctx context.Context) byte {
	for len(k.pending) == 0 {
		read := make(chan []byte, 1)
		go func() {
			buf := make([]byte, 256)
			n, err := k.in.Read(buf)
			if n == 0 && err != nil {
				buf[0], n = Interrupt, 1
			}
			read <- buf[:n]
		}()
		select {
		case <-ctx.Done():
			return Interrupt
		case data := <-read:
			k.pending = withoutSequences(data)
		}
	}
	key := k.pending[0]
	k.pending = k.pending[1:]
	if key == ctrlD {
		return Interrupt
	}
	return key
}

// Line reads text up to Enter, after a prompt of our own. Backspace and Ctrl-U erase.
// It returns "" after Interrupt.
func (k *Keyboard) Line(ctx context.Context, prompt string) string {
	var text []byte
	defer k.out.line("")
	for {
		// Only the end of a long text is shown, so that it stays on one line.
		shown := []rune(plain.Text(strings.ToValidUTF8(string(text), "")))
		room := max(cmp.Or(k.out.width, 80)-len(prompt)-1, 1)
		fmt.Fprintf(k.out.out, "\r%s%s\x1b[K", k.out.styled(Bold, prompt), string(shown[max(len(shown)-room, 0):]))
		if k.out.Flush() != nil {
			return ""
		}
		switch key := k.Key(ctx); {
		case key == Interrupt:
			return ""
		case key == '\r' || key == '\n':
			return plain.Line(string(text))
		case key == backspace || key == rubout:
			_, size := utf8.DecodeLastRune(text)
			text = text[:len(text)-size]
		case key == ctrlU:
			text = nil
		case key >= ' ':
			text = append(text, key)
		}
	}
}

// withoutSequences drops what arrows, function keys and Alt send, whose digits and
// letters would otherwise count as answers.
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

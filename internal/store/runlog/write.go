package runlog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/reviewtest/reviewtest/internal/store"
)

// A Writer appends to a log. It is safe for concurrent use.
type Writer struct {
	Log *Log
	// lock tells other processes that the run is still going.
	lock *flock.Flock

	mu   sync.Mutex
	file *os.File
	size int64
	err  error
}

// ErrBusy is in the chain of the error for a log that another process is writing.
var ErrBusy = errors.New("another process is still writing it")

// Create starts a log in the folder dir.
func Create(dir string, h Header) (*Writer, error) {
	h.Version = Version
	w, err := open(&Log{Path: filepath.Join(dir, store.NewID(h.Started)+extension), Header: h}, os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, err
	}
	if _, err := w.write(h); err != nil {
		return nil, errors.Join(err, w.Close(), os.Remove(w.Log.Path))
	}
	return w, nil
}

// Resume takes up a log where it stopped.
func Resume(l *Log) (*Writer, error) {
	w, err := open(l, 0)
	if err != nil {
		return nil, err
	}
	if err := w.dropPartialLine(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	if _, err := w.Append(Record{Resumed: time.Now().UTC()}); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func open(l *Log, flags int) (*Writer, error) {
	w := &Writer{Log: l, lock: flock.New(l.Path + lockExtension)}
	// A file system without locks is no reason not to run.
	if locked, err := w.lock.TryLock(); err == nil && !locked {
		return nil, fmt.Errorf("%s: %w", l.Path, ErrBusy)
	}
	var err error
	w.file, err = os.OpenFile(l.Path, os.O_RDWR|flags, 0o666)
	if err != nil {
		w.unlock()
		return nil, err
	}
	return w, nil
}

// dropPartialLine sets size to the end of the last whole line, and cuts the rest.
func (w *Writer) dropPartialLine() error {
	err := store.Lines(w.file, func(line []byte, at store.Span) bool {
		if len(line) == 0 || line[len(line)-1] == '\n' {
			w.size = at.Offset + int64(at.Length)
		}
		return true
	})
	if err != nil {
		return err
	}
	return w.file.Truncate(w.size)
}

// Append writes a record, and returns where it is. After one error, every later
// call fails too.
func (w *Writer) Append(r Record) (store.Span, error) { return w.write(r) }

func (w *Writer) write(v any) (store.Span, error) {
	line, err := store.Line(v)
	if err != nil {
		return store.Span{}, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	at := store.Span{Offset: w.size, Length: len(line)}
	if w.err == nil {
		if _, err := w.file.WriteAt(line, w.size); err != nil {
			w.err = fmt.Errorf("cannot write the run log: %w; make room, then add --resume", err)
		}
		w.size += int64(len(line))
	}
	return at, w.err
}

// Close ends the writing. The Log can still be read.
func (w *Writer) Close() error {
	defer w.unlock()
	return w.file.Close()
}

func (w *Writer) unlock() {
	// A lock that stays is freed with the process, and its file by Prune.
	_ = w.lock.Close()
	_ = os.Remove(w.lock.Path())
}

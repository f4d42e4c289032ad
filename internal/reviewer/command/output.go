package command

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
)

var errTooLarge = errors.New("the output file is too large")

// readOutput returns the output file if the program made one, and else stdout.
// An empty file is still the answer: stdout then holds only logs.
func readOutput(path string, stdout []byte) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return stdout, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("the program made $REVIEWTEST_OUTPUT something other than a file; " +
			"write the answer to that path itself")
	case info.Size() > call.MaxAnswer:
		return nil, errTooLarge
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, info.Size()))
}

// limitSize returns a context that ends with errTooLarge once the file is over
// the limit, so that a program that writes for ever cannot fill the disk.
func limitSize(ctx context.Context, path string) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for tick := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
				if info, err := os.Stat(path); err == nil && info.Size() > call.MaxAnswer {
					cancel(errTooLarge)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

package python

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/review"
)

//go:embed worker.py
var source string

// marker opens each reply. A wrapper script or a sitecustomize may print before
// the worker can claim stdout.
const marker = "reviewtest-reply:"

// maxReply allows for an answer in which JSON escapes every byte.
const maxReply = 7 * call.MaxAnswer

// workerArgs runs the source, which arrives on stdin ahead of the requests.
func workerArgs(interpreter, target string) []string {
	boot := fmt.Sprintf("import sys; exec(compile(sys.stdin.buffer.read(%d), '<reviewtest>', 'exec'))", len(source))
	return []string{interpreter, "-u", "-c", boot, target, marker, strconv.Itoa(call.MaxAnswer)}
}

// A reply is the outcome of the import, or of one call.
type reply struct {
	Text      string     `json:"text"`
	Invalid   string     `json:"invalid"`
	Exception *exception `json:"exception"`
}

// A worker is one Python process. It serves one caller at a time.
type worker struct {
	process *proc.Process
	// replies is closed when no more can come.
	replies chan reply
	// imported says that the first reply has been received.
	imported bool
}

func startWorker(spec proc.Spec) (*worker, error) {
	p, err := proc.Start(spec)
	if err != nil {
		return nil, err
	}
	w := &worker{process: p, replies: make(chan reply, 1)}
	go func() { _, _ = io.WriteString(p.Stdin, source) }() // a failure shows as the worker's end
	go w.read()
	go func() {
		// A forked child may hold the pipe open, and hide a crash from read.
		<-p.Exited()
		time.Sleep(time.Second)
		p.Stop()
	}()
	return w, nil
}

func (w *worker) read() {
	defer close(w.replies)
	lines := bufio.NewScanner(w.process.Stdout)
	lines.Buffer(nil, maxReply)
	for lines.Scan() {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte(marker))
		if !ok {
			continue
		}
		var r reply
		if json.Unmarshal(data, &r) != nil {
			return
		}
		select {
		case w.replies <- r:
		default: // unasked for, so no later reply could be trusted
			return
		}
	}
}

// send asks for a review. It does not wait for the worker to read.
func (w *worker) send(change review.Change) {
	go func() { _ = json.NewEncoder(w.process.Stdin).Encode(change) }() // as above
}

// receive waits for the next reply. Its error is that of ctx, or else says how
// the worker ended.
func (w *worker) receive(ctx context.Context) (reply, error) {
	select {
	case <-ctx.Done():
		return reply{}, ctx.Err()
	case r, ok := <-w.replies:
		if ok {
			return r, nil
		}
	}
	exit := w.finish()
	if exit.Stderr == "" {
		return reply{}, fmt.Errorf("the Python process ended with %s", exit.Status)
	}
	return reply{}, fmt.Errorf("the Python process ended with %s; its last output:\n%s", exit.Status, exit.Stderr)
}

// finish lets the worker exit by itself, so that its atexit handlers run, and
// ends it if it will not.
func (w *worker) finish() proc.Exit {
	_ = w.process.Stdin.Close()
	select {
	case <-w.process.Exited():
	case <-time.After(2 * time.Second):
	}
	return w.process.Stop()
}

func (w *worker) alive() bool {
	select {
	case <-w.process.Exited():
		return false
	default:
		return true
	}
}

package console

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Progress shows how far the trials are: on a terminal as one line that is
// redrawn, and in CI as a plain line now and then. It is safe for concurrent use.
type Progress struct {
	out   io.Writer
	width int
	start time.Time
	stop  func()

	mu                  sync.Mutex
	done, total, errors int
}

// StartProgress shows progress on w until Stop. A quick run shows none.
func StartProgress(w io.Writer, env environ.Env) *Progress {
	p := &Progress{out: w, width: widthOf(w, env), start: time.Now()}
	every := 100 * time.Millisecond
	if p.width == 0 || env.Get("CI") != "" {
		p.width, every = 0, 10*time.Second
	}
	quit := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for drawn := false; ; {
			select {
			case <-ticker.C:
				drawn = p.draw() || drawn
			case <-quit:
				if drawn && p.width > 0 {
					fmt.Fprint(w, "\r", strings.Repeat(" ", p.width-1), "\r")
				}
				return
			}
		}
	})
	p.stop = sync.OnceFunc(func() {
		close(quit)
		running.Wait()
	})
	return p
}

// Set records the counts of trials. The total may grow.
func (p *Progress) Set(done, total, errors int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total, p.errors = done, total, errors
}

// Stop ends the showing, and clears the line.
func (p *Progress) Stop() { p.stop() }

func (p *Progress) draw() bool {
	p.mu.Lock()
	done, total, errors := p.done, p.total, p.errors
	p.mu.Unlock()
	if total == 0 {
		return false
	}
	text := fmt.Sprintf("%d/%d trials, %s", done, total, time.Since(p.start).Round(time.Second))
	if errors > 0 {
		text += ", " + plain.Count(errors, "error")
	}
	if p.width == 0 {
		fmt.Fprintln(p.out, text)
		return true
	}
	size := min(30, max(0, p.width-len(text)-3))
	full := size * min(done, total) / total
	fmt.Fprintf(p.out, "\r%-*s", p.width-1, strings.Repeat("█", full)+strings.Repeat("░", size-full)+" "+text)
	return true
}

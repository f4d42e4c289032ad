package mine

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// A Dialogue is how mine talks with its user.
type Dialogue struct {
	Out *console.Console
	In  io.Reader
	// Status gets the progress and the question.
	Status io.Writer
	// Person says that In and Out are a terminal, on which each change can be shown.
	Person bool
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (d Dialogue) progress(read int) {
	const logEvery = 25_000
	if isTerminal(d.Status) {
		fmt.Fprintf(d.Status, "\rRead %d commits", read)
	} else if read%logEvery == 0 {
		fmt.Fprintf(d.Status, "Read %d commits\n", read)
	}
}

// working says on a terminal which fix is being made into a fixture, until endProgress.
func (d Dialogue) working(hash string) {
	if isTerminal(d.Status) {
		fmt.Fprintf(d.Status, "\rTracing fix %.10s", hash)
	}
}

func (d Dialogue) endProgress() {
	if isTerminal(d.Status) {
		fmt.Fprintf(d.Status, "\r%30s\r", "")
	}
}

// pipeWait is how long an answer may take to come down a pipe. In CI, standard
// input may be a pipe that is never written to or closed.
const pipeWait = 500 * time.Millisecond

// choose reads which candidates a script wants added.
func (d Dialogue) choose(ctx context.Context, candidates []rank.Candidate) ([]rank.Candidate, error) {
	if err := d.Out.Flush(); err != nil || len(candidates) == 0 {
		return nil, err
	}
	// Someone who sends the list to a file or a pager may still type an answer.
	var patience <-chan time.Time
	if isTerminal(d.In) {
		fmt.Fprint(d.Status, "Add which? (numbers such as 1 3-5, all, or Enter for none) ")
	} else {
		patience = time.After(pipeWait)
	}
	answer := make(chan string, 1)
	go func() {
		lines := bufio.NewScanner(d.In)
		lines.Scan() // the end of input reads as no choice
		answer <- lines.Text()
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-patience:
		return nil, nil
	case text := <-answer:
		return rank.Pick(candidates, text)
	}
}

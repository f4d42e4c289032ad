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
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Dialogue is how mine talks with its user.
type Dialogue struct {
	Out *console.Console
	In  io.Reader
	// Status gets the progress and the question.
	Status io.Writer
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

func (d Dialogue) endProgress() {
	if isTerminal(d.Status) {
		fmt.Fprintf(d.Status, "\r%30s\r", "")
	}
}

// pipeWait is how long an answer may take to come down a pipe. In CI, standard
// input may be a pipe that is never written to or closed.
const pipeWait = 500 * time.Millisecond

// choose asks which candidates to add. A person is asked again after a slip.
func (d Dialogue) choose(ctx context.Context, candidates []rank.Candidate) ([]rank.Candidate, error) {
	if err := d.Out.Flush(); err != nil || len(candidates) == 0 {
		return nil, err
	}
	person, lines := isTerminal(d.In), bufio.NewScanner(d.In)
	for {
		var patience <-chan time.Time
		if person {
			fmt.Fprint(d.Status, "Add which? (numbers such as 1 3-5, all, or Enter for none) ")
		} else {
			patience = time.After(pipeWait)
		}
		answer := make(chan string, 1)
		go func() {
			lines.Scan() // the end of input reads as no choice
			answer <- lines.Text()
		}()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-patience:
			return nil, nil
		case text := <-answer:
			chosen, err := rank.Pick(candidates, text)
			if err == nil || !person {
				return chosen, err
			}
			fmt.Fprintln(d.Status, plain.Line(err.Error()))
		}
	}
}

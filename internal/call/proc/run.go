package proc

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
)

// An Exit is how a program ended.
type Exit struct {
	// Code is the exit code, or -1 after a signal.
	Code int
	// Status is "exit status 3" or "signal: killed".
	Status string
	// Stderr is the last few lines of the standard error.
	Stderr string
}

// A Result is what a program did.
type Result struct {
	Exit Exit
	// Stdout is the standard output. After an overflow it is only the start.
	Stdout []byte
	// Overflow says that the program printed more than call.MaxAnswer bytes, and
	// was ended for it.
	Overflow bool
}

// Run runs a program to its end. The program need not read stdin.
//
// An error means that it could not be started (see Start), or wraps ctx.Err().
// Whether it did well is for Result.Check to say.
func Run(ctx context.Context, spec Spec, stdin string) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	p, err := Start(spec)
	if err != nil {
		return Result{}, err
	}
	go func() {
		_, _ = io.WriteString(p.Stdin, stdin) // it may exit without reading
		_ = p.Stdin.Close()
	}()
	var res Result
	read := make(chan struct{})
	go func() {
		defer close(read)
		res.Stdout, _ = io.ReadAll(io.LimitReader(p.Stdout, call.MaxAnswer+1)) // Stop may close the pipe
		if len(res.Stdout) > call.MaxAnswer {
			res.Stdout, res.Overflow = Head(res.Stdout), true
			p.Stop()
		}
	}()

	select {
	case <-p.Exited():
		// A child may still be passing the output on, as under exec > >(tee log).
		waitAtMost(grace, read, p.stderrDone)
	case <-ctx.Done():
		err = ctx.Err()
	}
	exit := p.Stop()
	<-read
	if err != nil {
		return Result{}, fmt.Errorf("%w%s", err, quote("the program's last output", exit.Stderr))
	}
	res.Exit = exit
	return res, nil
}

// Check returns nil if the exit code is one of ok, which defaults to 0 alone.
// Otherwise it returns a *call.Error with the program's last words. That is
// Fatal for the codes with which a shell says that it found nothing to run.
func (r Result) Check(ok []int) error {
	if r.Overflow {
		return call.Errorf(call.Failed, "the program printed more than %d MiB and was ended", call.MaxAnswer>>20)
	}
	if r.Exit.Code == 0 && len(ok) == 0 || slices.Contains(ok, r.Exit.Code) {
		return nil
	}
	var stdout tail
	_, _ = stdout.Write(r.Stdout)
	said := quote("stderr", r.Exit.Stderr) + quote("stdout", stdout.String())
	switch {
	case slices.Contains(notRunCodes, r.Exit.Code):
		return call.Errorf(call.Fatal,
			"a program is missing or not executable (%s); install it, or correct its path or permissions%s",
			r.Exit.Status, said)
	case r.Exit.Code >= 0 && len(r.Stdout) > 0:
		return call.Errorf(call.Failed,
			"the program ended with %s; if it does so after a review, add %d to ok_exit_codes%s", r.Exit.Status,
			r.Exit.Code, said)
	}
	return call.Errorf(call.Failed, "the program ended with %s%s", r.Exit.Status, said)
}

// quote sets a program's text off below an error message. A report may join
// the lines.
func quote(label, text string) string {
	if text == "" {
		return ""
	}
	return ";\n" + label + ": " + strings.ReplaceAll(text, "\n", "\n  ")
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/report/annotations"
	"github.com/reviewtest/reviewtest/internal/report/markdown"
	"github.com/reviewtest/reviewtest/internal/report/page"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// A rendering is a file that a report can be written to.
type rendering struct {
	flag, what string
	write      func(io.Writer, *report.Report) error
}

var renderings = []rendering{
	{"json", "JSON", report.JSON},
	{"junit", "JUnit XML", report.JUnit},
	{"markdown", "Markdown", markdown.Write},
	{"html", "a web page", page.Write},
}

// outputs holds the path that was given for each of the renderings, or "".
type outputs []string

// outputFlags adds a flag for each rendering but those named.
func outputFlags(cmd *cobra.Command, except ...string) outputs {
	paths := make(outputs, len(renderings))
	for i, r := range renderings {
		if !slices.Contains(except, r.flag) {
			cmd.Flags().StringVar(&paths[i], r.flag, "", "write the result as "+r.what+" to `file` (- for stdout)")
		}
	}
	cmd.PreRunE = func(*cobra.Command, []string) error { return paths.check() }
	return paths
}

// path returns what was given for a flag.
func (o outputs) path(flag string) string { return o[renderingOf(flag)] }

func renderingOf(flag string) int {
	return slices.IndexFunc(renderings, func(r rendering) bool { return r.flag == flag })
}

// check finds, before anything is spent, the paths that could not be written.
func (o outputs) check() error {
	for i, path := range o {
		if first := slices.Index(o, path); path != "" && first < i {
			return fmt.Errorf("--%s and --%s both name %s; give each its own file", renderings[first].flag,
				renderings[i].flag, path)
		}
		if err := checkWritable(path); err != nil {
			return fmt.Errorf("--%s: %w", renderings[i].flag, err)
		}
	}
	return nil
}

// save writes the files that were asked for.
func (a *app) save(r *report.Report, o outputs) error {
	var errs []error
	for i, path := range o {
		errs = append(errs, a.write(path, func(w io.Writer) error { return renderings[i].write(w, r) }))
	}
	return errors.Join(errs...)
}

// deliver prints and saves a report, and returns its exit code. A result that
// could not be delivered is no pass.
func (a *app) deliver(r *report.Report, o outputs) error {
	err := annotations.Write(a.text(o...), r, a.env)
	c := console.New(a.text(o...), a.env)
	report.Terminal(c, r)
	err = errors.Join(err, a.save(r, o), c.Flush())
	if err != nil {
		fmt.Fprintln(a.stderr, err)
	}
	switch {
	case r.Verdict == report.Fail:
		return exitFailed
	case r.Verdict == report.Inconclusive || err != nil:
		return exitInconclusive
	}
	return nil
}

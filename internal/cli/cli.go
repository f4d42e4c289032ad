// Package cli turns flags into calls and errors into exit codes. It holds one
// file for each command, and no logic of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// An exitCode is an error that ends the process with that code, silently.
type exitCode int

const (
	exitFailed       exitCode = 1 // the reviewer failed the suite, or regressed
	exitUsage        exitCode = 2 // wrong usage, configuration or fixture
	exitInconclusive exitCode = 3 // too little was measured
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// The groups of commands in the help text.
const (
	groupDaily    = "daily"
	groupFixtures = "fixtures"
	groupWhy      = "why"
)

// version is set by the release build.
var version string

// An app is what every command knows of its process.
type app struct {
	dir            string // the suite's folder, from -C
	env            environ.Env
	stdin          io.Reader
	stdout, stderr io.Writer
}

// Main runs the command line and returns its exit code. An error other than an
// exitCode is printed, and means wrong usage.
func Main(ctx context.Context, args, env []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{env: env, stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(stderr, err)
	if ctx.Err() != nil {
		return int(exitInconclusive)
	}
	return int(exitUsage)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "reviewtest",
		Short: "A test suite for AI code reviewers",
		Long: `reviewtest runs an AI code reviewer on diffs with known defects, and fails when it
stops catching them. To see it work, with no key: reviewtest demo`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&a.dir, "dir", "C", ".", "the suite's `folder`")
	root.AddGroup(
		&cobra.Group{ID: groupDaily, Title: "Every day:"},
		&cobra.Group{ID: groupFixtures, Title: "Fixtures:"},
		&cobra.Group{ID: groupWhy, Title: "Finding out why:"},
	)
	root.AddCommand(
		a.demoCommand(), a.initCommand(), a.runCommand(), a.baselineCommand(), a.reportCommand(),
		a.injectCommand(), a.addCommand(), a.mineCommand(), a.feedbackCommand(), a.importCommand(),
		a.lintCommand(), a.labelCommand(),
		a.compareCommand(), a.blameCommand(), a.auditCommand(), a.stressCommand(), a.parseCommand(), a.calibrateCommand(),
	)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.1.0-dev"
}

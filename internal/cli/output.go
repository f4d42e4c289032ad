package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
)

// jsonFlag adds --json to cmd.
func jsonFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "json", "", "write the result as JSON to `file` (- for stdout)")
}

// text returns where output for people goes: stdout, unless one of the output
// files has claimed it.
func (a *app) text(paths ...string) io.Writer {
	if slices.Contains(paths, "-") {
		return a.stderr
	}
	return a.stdout
}

// notify tells the user something that is no part of a command's result.
func (a *app) notify(notice string) { fmt.Fprintln(a.stderr, notice) }

// writeJSON writes v to path, as write does.
func (a *app) writeJSON(path string, v any) error {
	return a.write(path, func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetEscapeHTML(false)
		enc.SetIndent("", "  ")
		return enc.Encode(v)
	})
}

// write renders to the file at path, making its folder. The path "-" is stdout,
// and "" is nowhere. Like any path on the command line, it is relative to the
// current folder and not to -C.
func (a *app) write(path string, render func(io.Writer) error) (err error) {
	if path == "" {
		return nil
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write %s: %w", path, err)
		}
	}()
	out := a.stdout
	if path != "-" {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		f, openErr := os.Create(path)
		if openErr != nil {
			return openErr
		}
		defer func() {
			if closeErr := f.Close(); err == nil {
				err = closeErr
			}
		}()
		out = f
	}
	w := bufio.NewWriter(out)
	if err := render(w); err != nil {
		return err
	}
	return w.Flush()
}

// checkWritable returns an error if write is bound to fail for path.
func checkWritable(path string) error {
	if path == "" || path == "-" {
		return nil
	}
	for at := path; ; at = filepath.Dir(at) {
		info, err := os.Stat(at)
		switch {
		case err != nil && at != filepath.Dir(at):
			continue
		case err != nil:
			return err
		case at == path && info.IsDir():
			return fmt.Errorf("%s is a folder; name a file", path)
		case at != path && !info.IsDir():
			return fmt.Errorf("cannot write %s, since %s is not a folder", path, at)
		}
		return nil
	}
}

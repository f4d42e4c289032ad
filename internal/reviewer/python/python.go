// Package python reaches a reviewer that is a Python function.
//
// Importing a model's SDK takes longer than many a review, so the function is
// called in long-lived worker processes. There are as many as there have been
// calls at once, and one that crashes or times out is replaced.
package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// probeTime is how long New waits for the import. It cannot be interrupted, so
// a slower import is left to the first call.
const probeTime = 10 * time.Second

type pool struct {
	target      string
	interpreter string
	spec        proc.Spec

	mu   sync.Mutex
	idle []*worker
}

// Check says whether target has the form of a function's name.
func Check(target string) error {
	module, function, _ := strings.Cut(target, ":")
	if module == "" || function == "" || strings.ContainsAny(module, `/\`) {
		return fmt.Errorf("%q does not name a function; write package.module:function", target)
	}
	return nil
}

// New starts the first worker, so that a function that cannot be imported is an
// error before any call is made.
func New(suiteDir string, cfg *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	if err := Check(cfg.Python); err != nil {
		return nil, fmt.Errorf("python: %w", err)
	}
	suite, err := filepath.Abs(suiteDir)
	if err != nil {
		return nil, err
	}
	env = append(slices.Clip(env), "REVIEWTEST_SUITE="+suite).With(cfg.Env)
	interpreter, err := findInterpreter(env.Expand(cfg.Interpreter), suite, env)
	if err != nil {
		return nil, err
	}
	p := &pool{target: cfg.Python, interpreter: interpreter}
	p.spec = proc.Spec{Command: config.Command{Args: workerArgs(interpreter, cfg.Python)}, Dir: suite, Env: env}
	if err := p.probe(time.Duration(cfg.Timeout)); err != nil {
		return nil, fmt.Errorf("python: %w", err)
	}
	return p, nil
}

func (p *pool) probe(timeout time.Duration) error {
	if timeout <= 0 || timeout > probeTime {
		timeout = probeTime
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	w, err := p.take()
	if err != nil {
		return err
	}
	if err := p.awaitImport(ctx, w); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		w.process.Stop()
		return err
	}
	p.put(w)
	return nil
}

// findInterpreter returns the configured Python, or else the one that a test
// runner names as its own, or else that of the active or the suite's virtual
// environment, or else the one on PATH.
func findInterpreter(configured, suite string, env environ.Env) (string, error) {
	resolve := func(name string) (string, error) {
		command, err := proc.Resolve(config.Command{Args: []string{name}}, suite, env)
		return command.Args[0], err
	}
	configured = cmp.Or(configured, env.Get("REVIEWTEST_PYTHON"))
	if configured != "" {
		path, err := resolve(configured)
		if err != nil {
			return "", fmt.Errorf("interpreter: %w", err)
		}
		return path, nil
	}
	inVenv, onPath := "bin/python", []string{"python3", "python"}
	if runtime.GOOS == "windows" { // where python3 is often only a link to the store
		inVenv, onPath = "Scripts/python.exe", []string{"python", "python3"}
	}
	for _, venv := range []string{env.Get("VIRTUAL_ENV"), ".venv", "venv"} {
		path := config.Path(config.Path(suite, venv), inVenv)
		if _, err := os.Stat(path); err == nil && venv != "" {
			return path, nil
		}
	}
	for _, name := range onPath {
		if path, err := resolve(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("python: there is no python3 or python on PATH; install Python, or set interpreter")
}

func (p *pool) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	if err := ctx.Err(); err != nil {
		return reviewer.Answer{}, err
	}
	w, err := p.take()
	if err != nil {
		return reviewer.Answer{}, err
	}
	var r reply
	err = p.awaitImport(ctx, w)
	if err == nil {
		w.send(req.Change)
		r, err = w.receive(ctx)
	}
	if err != nil {
		w.process.Stop()
		return reviewer.Answer{}, err
	}
	p.put(w)
	if r.Exception != nil {
		return r.Exception.outcome()
	}
	if len(r.Text) > call.MaxAnswer {
		return reviewer.Answer{Text: string(proc.Head([]byte(r.Text))), Invalid: call.TooLarge}, nil
	}
	return reviewer.Answer{Text: r.Text, Invalid: r.Invalid}, nil
}

// awaitImport returns once the worker has the function. Its error is that of
// ctx, or else Fatal.
func (p *pool) awaitImport(ctx context.Context, w *worker) error {
	if w.imported {
		return nil
	}
	r, err := w.receive(ctx)
	switch {
	case err != nil && ctx.Err() != nil:
		return fmt.Errorf("still importing %s: %w", p.target, ctx.Err())
	case err != nil:
		return call.Errorf(call.Fatal, "cannot import %s with %s, which must be Python 3.8 or later: %w", p.target,
			p.interpreter, err)
	case r.Exception != nil:
		return call.Errorf(call.Fatal, "cannot import %s with %s: %s; %s%s",
			p.target, p.interpreter, r.Exception.summary(), r.Exception.importRemedy(p.target), r.Exception.trace())
	}
	w.imported = true
	return nil
}

// take returns an idle worker, or a new one.
func (p *pool) take() (*worker, error) {
	p.mu.Lock()
	var w *worker
	if n := len(p.idle); n > 0 {
		w, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	p.mu.Unlock()
	if w != nil {
		if w.alive() {
			return w, nil
		}
		w.process.Stop()
	}
	return startWorker(p.spec)
}

func (p *pool) put(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

// Close must follow the last call.
func (p *pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var wg sync.WaitGroup
	for _, w := range p.idle {
		wg.Go(func() { w.finish() })
	}
	wg.Wait()
	p.idle = nil
	return nil
}

//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// rivals prints reviewtest beside the others.
func (b *bench) rivals() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	promptfoo := filepath.Join(b.tools, "node_modules", ".bin", "promptfoo")
	pytest := filepath.Join(b.tools, "env", "bin", "pytest")
	// Without its database promptfoo is quicker, though it then keeps no history.
	eval := []string{promptfoo, "eval", "--no-table", "--no-progress-bar", "--no-write", "-j", fmt.Sprint(concurrency)}

	fmt.Println("| | reviewtest | promptfoo | Times faster | pytest | Bare HTTP loop |\n|---|--:|--:|--:|--:|--:|")
	row := func(name string, t task, columns [4][]string) error {
		if b.tools == "" {
			columns[1], columns[2] = nil, nil
		}
		var tasks []task
		for _, t.args = range columns {
			tasks = append(tasks, t)
		}
		costs, err := b.measure(tasks...)
		if err != nil {
			return err
		}
		ratio := "-"
		if costs[1].wall > 0 {
			ratio = fmt.Sprintf("%.0f", costs[1].wall.Seconds()/costs[0].wall.Seconds())
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", name, costs[0], costs[1], ratio, costs[2], costs[3])
		return nil
	}
	if err := row("Start-up", task{dir: b.dir},
		[4][]string{b.reviewtest("--version"), {promptfoo, "--version"}, {pytest, "--version"}}); err != nil {
		return err
	}
	var dir string
	for _, n := range []int{b.size / 10, b.size} {
		dir, err = b.suite(n)
		if err != nil {
			return err
		}
		err = row(fmt.Sprintf("%d fixtures", n), task{dir: dir, calls: n, cold: true}, [4][]string{
			b.reviewtest("run"), slices.Concat(eval, []string{"--no-cache"}),
			{pytest, "-q", "-p", "no:cacheprovider", "plain_suite.py"}, {self, "-floor", b.mock.url},
		})
		if err != nil {
			return err
		}
	}
	_, err = b.once(task{dir: dir, args: b.reviewtest("run"), calls: b.size, cold: true})
	if err == nil && b.tools != "" {
		_, err = b.once(task{dir: dir, args: eval, calls: b.size})
	}
	if err != nil {
		return err
	}
	return row(fmt.Sprintf("%d from cache", b.size), task{dir: dir}, [4][]string{b.reviewtest("run"), eval})
}

// latency prints how close a run comes to the time that the model alone takes.
func (b *bench) latency() error {
	const n, delay = 1008, 200 * time.Millisecond // whole rounds of calls
	dir, err := b.suite(n)
	if err != nil {
		return err
	}
	b.mock.delay.Store(int64(delay))
	defer b.mock.delay.Store(0)
	costs, err := b.measure(task{dir: dir, args: b.reviewtest("run"), calls: n, cold: true})
	if err != nil {
		return err
	}
	c, ideal := costs[0], n*delay/concurrency
	fmt.Printf("%d calls of %s, %d at once: %.2f s, which is %.1f%% over the ideal %s.\n",
		n, delay, concurrency, c.wall.Seconds(), 100*(c.wall.Seconds()/ideal.Seconds()-1), ideal)
	return nil
}

// scale prints how time grows with the suite.
func (b *bench) scale() error {
	var tasks []task
	for _, n := range []int{10_000, 100_000} {
		dir, err := b.suite(n)
		if err != nil {
			return err
		}
		tasks = append(tasks, task{dir: dir, args: b.reviewtest("run"), calls: n, cold: true})
	}
	costs, err := b.measure(tasks...)
	if err != nil {
		return err
	}
	fmt.Printf("10,000 fixtures: %s. 100,000: %s, which is %.1f times as long.\n", costs[0], costs[1],
		costs[1].wall.Seconds()/costs[0].wall.Seconds())
	return nil
}

// limits prints the cost of large input, and of refusing what is too large, with
// the process's memory and time capped.
func (b *bench) limits() error {
	const mb, caps = 1 << 20, `ulimit -d 1048576; ulimit -t 30; exec "$@"`
	small := diffOf(0, 2048)
	fmt.Println("| Input | Exit code | Cost |\n|---|--:|--:|")
	row := func(name string, exit int, diff, labels, answer string) error {
		dir, err := b.oneFixture(diff, labels, answer)
		if err != nil {
			return err
		}
		releaseMemory()
		costs, err := b.measure(task{
			dir:  dir,
			args: append([]string{"/bin/sh", "-c", caps, "sh"}, b.reviewtest("run")...),
			exit: exit,
			cold: true,
		})
		if err == nil {
			fmt.Printf("| %s | %d | %s |\n", name, exit, costs[0])
		}
		return err
	}
	errs := []error{
		row("A diff of 1 MB", 0, diffOf(0, mb), labels, answer),
		row("A diff of 10 MB", 0, diffOf(0, 10*mb), labels, answer),
	}
	for _, evidence := range [][2]string{
		{"keywords", "keywords: handle_%d is"},
		{"descriptions", "description: The file handle_%d leaks as it is never closed"},
	} {
		for _, size := range [][2]int{{50, 500}, {50, 5000}, {500, 5000}} {
			labels, answer := manyFindings(size[0], size[1], evidence[1])
			errs = append(errs,
				row(fmt.Sprintf("%d findings against %d entries with %s", size[1], size[0], evidence[0]), 0, small,
					labels, answer))
		}
	}
	bomb := "may_flag:\n  - &e {keywords: &k [" + strings.Repeat("word,", 9000) + "]}\n" +
		strings.Repeat("  - *e\n", 9000)
	_, many := manyFindings(0, 60_000, "")
	return errors.Join(append(errs,
		row("A diff of 40 MB", 2, diffOf(0, 40*mb), labels, answer),
		row("YAML of 5 MB", 2, small, strings.Repeat("# comment\n", mb/2), answer),
		row("YAML with a million brackets", 2, small, "tags: "+strings.Repeat("[", mb), answer),
		row("YAML with a million list items", 2, small, "tags: ["+strings.Repeat("a,", mb)+"]", answer),
		row("YAML whose aliases stand for 81 million values", 2, small, bomb, answer),
		row("An answer of 20 MB", 1, small, labels, strings.Repeat("x", 20*mb)),
		row("An answer with a million brackets", 1, small, labels, strings.Repeat("[", mb)),
		row("An answer with 60,000 findings", 1, small, labels, many),
	)...)
}

// releaseMemory keeps this process's own peak out of its children's figures.
func releaseMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it, figures are only higher
}

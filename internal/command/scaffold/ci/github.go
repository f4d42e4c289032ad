package ci

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/store/redact"
)

// githubPattern errs on the side of running. In GitHub's filters, ? and + repeat
// the character before them, and there are no braces.
func githubPattern(t trigger) string {
	switch {
	case t.folder:
		return below(escape(t.path, `\*?+[]!`), "**")
	case !t.glob:
		return escape(t.path, `\*?+[]!`)
	}
	pattern := regexp.MustCompile(`\{[^}]*\}`).ReplaceAllStringFunc(t.path, func(choices string) string {
		if strings.Contains(choices, "/") {
			return "**"
		}
		return "*"
	})
	pattern = regexp.MustCompile(`\*?(\[[^\]]*\]|\?)[*?]*`).ReplaceAllString(pattern, "*")
	// A glob also stands for all that is in a folder that it matches.
	if last := pattern[strings.LastIndexByte(pattern, '/')+1:]; strings.HasSuffix(last, "*") ||
		!strings.Contains(last, ".") {
		pattern += "**"
	}
	return escape(regexp.MustCompile(`\*{3,}`).ReplaceAllString(pattern, "**"), `+!`)
}

func github(p *plan) (file, text string, todo []string) {
	path := func(name string) string { return ".github/workflows/" + name + ".yml" }
	name := "reviewtest"
	if _, theirs := p.owner(path(name)); theirs {
		name = p.longName()
	}
	paths := p.patterns(path(name), githubPattern)

	d := &document{}
	d.add(`
%s
name: %s

on:
  # All that the result depends on, from reviewtest.yaml. Keep both lists up to date.
  pull_request:
    paths:`, p.header(), name)
	d.list(6, paths)
	d.add(`
  push:
    branches: %s
    paths:`, flow([]string{escape(p.branch, `+!`)}))
	d.list(6, paths)
	d.add(`
  # Nightly and with --fresh, since a model can change behind its name.
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
    inputs:
      fresh:
        description: Replay no answer from the cache
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  reviewtest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      pull-requests: write # for the comment`)
	if len(p.reviewers) > 0 {
		d.add(`
    strategy:
      fail-fast: false
      matrix:
        reviewer: %s`, flow(p.reviewers))
	}
	githubSteps(d, p)

	if len(p.variables) > 0 {
		todo = append(todo, "In the repository's settings for Actions, add the secrets: "+
			strings.Join(p.variables, ", ")+".")
	}
	return path(name), d.String(), append(todo,
		"Check that "+sourceRepository+" in the workflow is where you get reviewtest from, and pin it to a commit.")
}

func githubSteps(d *document, p *plan) {
	d.add(`
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # to see what a pull request does to the baseline and the labels
          persist-credentials: false`)
	if p.python {
		d.add(`
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"`)
	}
	if p.node {
		d.add(`
      - uses: actions/setup-node@v6
        with:
          node-version: lts/*`)
	}
	for _, command := range p.install {
		d.add("      - run: %s", strconv.Quote(command))
	}
	d.add(`
      # The action builds reviewtest from its own repository. Name the one that you
      # get it from, such as your organisation's copy, and pin it to a commit.
      - uses: %s@%s
        with:
          dir: %q`, sourceRepository, sourceRef, p.dir)
	if len(p.reviewers) > 0 {
		d.add("          reviewer: ${{ matrix.reviewer }}")
	}
	d.add("          args: ${{ (github.event_name == 'schedule' || inputs.fresh) && '--fresh' || '' }}")
	if len(p.variables) > 0 {
		d.add("        env:")
	}
	for _, name := range p.variables {
		if redact.IsSecret(name) {
			d.add("          %s: ${{ secrets.%[1]s }}", name)
		} else {
			d.add("          %s: ${{ secrets.%[1]s || vars.%[1]s }}", name)
		}
	}
}

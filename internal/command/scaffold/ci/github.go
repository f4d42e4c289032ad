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

	var secrets []string
	for _, variable := range p.variables {
		if p.secretFor(variable) != "GITHUB_TOKEN" {
			secrets = append(secrets, p.secretFor(variable))
		}
	}
	if len(secrets) > 0 {
		todo = append(todo, "In the repository's settings for Actions, add the secrets: "+
			strings.Join(secrets, ", ")+".")
	}
	if p.source.repository == "" {
		todo = append(todo, "In the repository's settings for Actions, add the variables REVIEWTEST_REPOSITORY "+
			"(OWNER/NAME of your copy of reviewtest) and REVIEWTEST_REF (a commit of it). If that copy is private, "+
			"add the secret REVIEWTEST_SOURCE_TOKEN, a token that may read it.")
	} else {
		todo = append(todo, "If "+p.source.repository+" is private, let this repository use it: in its settings, "+
			"under Actions, General, Access.")
	}
	return path(name), d.String(), append(todo, p.source.advice()...)
}

// secretFor returns the name of the secret that holds a variable. GitHub gives each job a
// GITHUB_TOKEN, and allows no other name with that start.
func (p *plan) secretFor(variable string) string {
	switch {
	case (variable == "GITHUB_TOKEN" || variable == "GH_TOKEN") && p.hosted:
		return "REVIEWTEST_GITHUB_TOKEN"
	case variable == "GITHUB_TOKEN" || variable == "GH_TOKEN":
		return "GITHUB_TOKEN"
	case strings.HasPrefix(variable, "GITHUB_"):
		return "REVIEWTEST_" + variable
	}
	return variable
}

// githubAction adds the steps up to the one that uses the action.
func githubAction(d *document, from source) {
	if from.repository != "" {
		d.add(`
      # The action builds reviewtest from its own repository.
      - uses: %s@%s`, from.repository, from.revision)
		return
	}
	d.add(`
      # reviewtest is built from the repository that these variables name. Its code gets
      # your keys, so name a copy that you trust, and a commit.
      - name: Check that reviewtest's source is set
        if: vars.REVIEWTEST_REPOSITORY == '' || vars.REVIEWTEST_REF == ''
        run: |
          echo "::error::In the repository's settings for Actions, add the variables REVIEWTEST_REPOSITORY" \
            "(OWNER/NAME of your copy of reviewtest) and REVIEWTEST_REF (a commit of it)."
          exit 1
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.REVIEWTEST_REPOSITORY }}
          ref: ${{ vars.REVIEWTEST_REF }}
          token: ${{ secrets.REVIEWTEST_SOURCE_TOKEN || github.token }} # the secret, for a private copy
          path: .reviewtest-action
          persist-credentials: false
      - uses: ./.reviewtest-action`)
}

func githubSteps(d *document, p *plan) {
	d.add(`
    steps:
      - uses: actions/checkout@v6
        with:
          # History holds the baseline's version of each watched file, for the control, and
          # shows what a pull request does to the baseline and the labels.
          fetch-depth: 0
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
	githubAction(d, p.source)
	d.add(`
        with:
          dir: %q`, p.dir)
	if len(p.reviewers) > 0 {
		d.add("          reviewer: ${{ matrix.reviewer }}")
	}
	d.add(`
          # A run that reaches a cap stops without a pass. --max-cost needs a price in reviewtest.yaml.
          args: %s ${{ (github.event_name == 'schedule' || inputs.fresh) && '--fresh' || '' }}`, p.limits)
	if len(p.variables) > 0 {
		d.add("        env:")
	}
	for _, name := range p.variables {
		if redact.IsSecret(name) {
			d.add("          %s: ${{ secrets.%s }}", name, p.secretFor(name))
		} else {
			d.add("          %s: ${{ secrets.%[2]s || vars.%[2]s }}", name, p.secretFor(name))
		}
	}
}

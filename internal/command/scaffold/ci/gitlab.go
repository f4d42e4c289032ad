package ci

import (
	"path"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

const gitlabMain = ".gitlab-ci.yml"

// gitlabPattern writes for Ruby's fnmatch, in which ** means any folders only before
// a slash.
func gitlabPattern(t trigger) string {
	switch last := path.Base(t.path); {
	case t.folder:
		return below(escape(t.path, `\*?[]{}`), "**/*")
	case !t.glob:
		return escape(t.path, `\*?[]{}`)
	case last == "**":
		return t.path + "/*"
	case strings.HasSuffix(last, "*") || !strings.Contains(last, "."):
		return t.path + "{,/**/*}"
	}
	return t.path
}

// gitlabFile returns the main file if that is free or already ours, and else one
// for it to include. Name is for the jobs, which all files share.
func gitlabFile(p *plan) (file, name string) {
	ours, theirs := p.owner(gitlabMain)
	if ours || !exists(config.Path(p.root, gitlabMain)) {
		return gitlabMain, "reviewtest"
	}
	included := func(name string) string { return ".gitlab/" + name + ".gitlab-ci.yml" }
	if _, taken := p.owner(included("reviewtest")); theirs || taken {
		return included(p.longName()), p.longName()
	}
	return included("reviewtest"), "reviewtest"
}

func gitlab(p *plan) (file, text string, todo []string) {
	file, name := gitlabFile(p)
	d := &document{}
	d.add(`
%s
.%s:
  stage: test
  interruptible: true
  rules:
    # Add a nightly pipeline schedule with this variable. It runs with --fresh, since a
    # model can change behind its name. No other schedule starts a paid run.
    - if: $CI_PIPELINE_SOURCE == "schedule" && $REVIEWTEST_NIGHTLY == "true"
      variables:
        REVIEWTEST_ARGS: --fresh
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: never
    - if: $CI_PIPELINE_SOURCE == "web"
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      # All that the result depends on, from reviewtest.yaml. Keep it up to date.
      changes:`, p.header(), name)
	d.list(8, p.patterns(file, gitlabPattern))
	d.add(`

%[1]s-build:
  extends: .%[1]s
  image: golang:1.26
  needs: []
  variables:
    GIT_STRATEGY: none
    CGO_ENABLED: "0"
    GOTOOLCHAIN: auto`, name)
	if p.source.repository != "" {
		d.add("    REVIEWTEST_SOURCE: %q\n    REVIEWTEST_REF: %q", p.source.repository, p.source.revision)
	}
	d.add(`
  script:
    # This code gets your keys, so name a copy of reviewtest that you trust, and a commit.
    - ': "${REVIEWTEST_SOURCE:?add this CI/CD variable, with the git address of your copy of reviewtest}"'
    - ': "${REVIEWTEST_REF:?add this CI/CD variable, with a commit of your copy of reviewtest}"'
    - source=$(mktemp -d)
    - git init --quiet "$source"
    - git -C "$source" fetch --quiet --depth 1 "$REVIEWTEST_SOURCE" "$REVIEWTEST_REF"
    - git -C "$source" checkout --quiet FETCH_HEAD
    - go build -C "$source" -o "$CI_PROJECT_DIR/.reviewtest-bin/reviewtest" ./cmd/reviewtest
  artifacts:
    paths: [.reviewtest-bin/]
    expire_in: 1 day`)
	gitlabJob(d, p, name)

	if file != gitlabMain {
		todo = append(todo, "In "+gitlabMain+", add under include: - local: "+file+" (its jobs are in the stage test).")
	}
	if len(p.variables) > 0 {
		todo = append(todo, "In the project's CI/CD settings, add the masked variables: "+
			strings.Join(p.variables, ", ")+`. Clear "Protect variable" for each, or merge requests will not get it.`)
	}
	if p.source.repository == "" {
		todo = append(todo, "In the project's CI/CD settings, add the unprotected variables REVIEWTEST_SOURCE "+
			"(the git address of your copy of reviewtest) and REVIEWTEST_REF (a commit of it).")
	}
	todo = append(todo, "Add a nightly pipeline schedule, with the variable REVIEWTEST_NIGHTLY set to true.")
	return file, d.String(), append(todo, p.source.advice()...)
}

func gitlabJob(d *document, p *plan, name string) {
	image, install := "buildpack-deps:stable-scm", p.install
	switch {
	case p.python && p.node:
		image, install = "python:3.12", append([]string{"apt-get update && apt-get install --yes npm"}, install...)
	case p.python:
		image = "python:3.12"
	case p.node:
		image = "node:lts"
	}
	d.WriteByte('\n')
	if len(p.variables) > 0 {
		d.add("# Needs these CI/CD variables, masked but not protected: %s", strings.Join(p.variables, ", "))
	}
	d.add(`
%[1]s:
  extends: .%[1]s
  image: %s
  needs: [%[1]s-build]
  variables:
    # History holds the baseline's version of each watched file, for the control, and
    # shows what a merge request does to the baseline and the labels.
    GIT_DEPTH: "0"`, name, image)
	key, reviewer := name, ""
	if len(p.reviewers) > 0 {
		key, reviewer = name+"-$REVIEWER", ` --reviewer "$REVIEWER"`
		d.add(`
  parallel:
    matrix:
      - REVIEWER: %s`, flow(p.reviewers))
	}
	d.add(`
  cache:
    key: %[1]s-$CI_COMMIT_REF_SLUG
    fallback_keys: [%[1]s-$CI_DEFAULT_BRANCH]
    paths: %s
    when: always
  script:`, key, flow([]string{path.Join(p.dir, store.Folder) + "/"}))
	d.list(4, install)
	d.add(`
    # A run that reaches a cap stops without a pass. --max-cost needs a price in reviewtest.yaml.
    - >-
      .reviewtest-bin/reviewtest run --dir %s%s %s $REVIEWTEST_ARGS
      --against "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      --junit reviewtest-report/junit.xml --html reviewtest-report/report.html
      --markdown reviewtest-report/summary.md
  artifacts:
    when: always
    expose_as: reviewtest report
    paths: [reviewtest-report/]
    reports:
      junit: reviewtest-report/junit.xml`, plain.Shell(p.dir), reviewer, p.limits)
}

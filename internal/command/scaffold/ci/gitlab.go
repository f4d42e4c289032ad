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
    # Add a nightly pipeline schedule. It runs with --fresh, since a model can change
    # behind its name.
    - if: $CI_PIPELINE_SOURCE == "schedule"
      variables:
        REVIEWTEST_ARGS: --fresh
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
    # Name the repository that you get reviewtest from, and pin it to a commit.
    REVIEWTEST_SOURCE: https://github.com/%s.git
    REVIEWTEST_REF: %s
    CGO_ENABLED: "0"
    GOTOOLCHAIN: auto
  script:
    - source=$(mktemp -d)
    - git init --quiet "$source"
    - git -C "$source" fetch --quiet --depth 1 "$REVIEWTEST_SOURCE" "$REVIEWTEST_REF"
    - git -C "$source" checkout --quiet FETCH_HEAD
    - go build -C "$source" -o "$CI_PROJECT_DIR/.reviewtest-bin/reviewtest" ./cmd/reviewtest
  artifacts:
    paths: [.reviewtest-bin/]
    expire_in: 1 day`, name, sourceRepository, sourceRef)
	gitlabJob(d, p, name)

	if file != gitlabMain {
		todo = append(todo, "In "+gitlabMain+", add under include: - local: "+file+" (its jobs are in the stage test).")
	}
	if len(p.variables) > 0 {
		todo = append(todo, "In the project's CI/CD settings, add the masked variables: "+
			strings.Join(p.variables, ", ")+".")
	}
	return file, d.String(), append(todo, "Add a nightly pipeline schedule.",
		"Check that REVIEWTEST_SOURCE is where you get reviewtest from, and pin REVIEWTEST_REF to a commit.")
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
		d.add("# Needs these CI/CD variables: %s", strings.Join(p.variables, ", "))
	}
	d.add(`
%[1]s:
  extends: .%[1]s
  image: %s
  needs: [%[1]s-build]
  variables:
    GIT_DEPTH: "0" # to see what a merge request does to the baseline and the labels`, name, image)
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
    - >-
      .reviewtest-bin/reviewtest run --dir %s%s $REVIEWTEST_ARGS
      --against "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      --junit reviewtest-report/junit.xml --html reviewtest-report/report.html
      --markdown reviewtest-report/summary.md
  artifacts:
    when: always
    expose_as: reviewtest report
    paths: [reviewtest-report/]
    reports:
      junit: reviewtest-report/junit.xml`, plain.Shell(p.dir), reviewer)
}

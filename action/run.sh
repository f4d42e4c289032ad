#!/usr/bin/env bash
# Runs reviewtest, and leaves summary.md in the report's folder whatever happens.
# The run's exit code is an output, and not this script's.
set -euo pipefail

report=$RT_WORK/report
summary=$report/summary.md

pull_request() { jq -r ".pull_request | $1 // empty" "${GITHUB_EVENT_PATH:-/dev/null}"; }

# target prints the commit that the pull request is to go into, if there is one.
target() {
	local base parents
	base=$(pull_request .base.sha)
	[[ -n $base ]] || return 0
	# By default GitHub checks out a trial merge. Its first parent is what the pull
	# request was merged with, and may be newer than the event says.
	read -r -a parents <<<"$(git -C "$RT_DIR" cat-file commit HEAD 2>/dev/null | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
	if [[ ${#parents[@]} == 2 && ${parents[1]} == "$(pull_request .head.sha)" ]]; then
		base=${parents[0]}
	fi
	if ! git -C "$RT_DIR" cat-file -e "$base" 2>/dev/null; then
		if [[ $(git -C "$RT_DIR" rev-parse --is-shallow-repository 2>/dev/null) != true ]]; then
			echo "::warning title=reviewtest::Not checked for a changed baseline or weakened labels: this checkout lacks the pull request's base." >&2
			return 0
		fi
		# If this fails, the report says that the clone is too shallow.
		GIT_TERMINAL_PROMPT=0 git -C "$RT_DIR" fetch --quiet --no-tags --depth=1 origin "$base" >/dev/null 2>&1 || true
	fi
	echo "$base"
}

lacks_secrets() {
	[[ ${GITHUB_EVENT_NAME:-} == pull_request ]] &&
		[[ $(pull_request .head.repo.full_name) != "$(pull_request .base.repo.full_name)" || ${GITHUB_ACTOR:-} == 'dependabot[bot]' ]]
}

args=(run --dir="${RT_DIR:=.}" --json="$report/report.json" --markdown="$summary")
[[ -z $RT_REVIEWER ]] || args+=(--reviewer="$RT_REVIEWER")
[[ $RT_MERGE != true ]] || args+=(--from="$RT_WORK/shards")
if [[ -n $RT_SHARD ]]; then
	args+=(--shard="$RT_SHARD")
else
	args+=(--html="$report/report.html" --junit="$report/junit.xml" --against="$(target)")
fi
set -o noglob
# shellcheck disable=SC2206 # to be split, and with noglob nothing else
args+=($RT_ARGS)
set +o noglob

# A reviewer that is itself written for Actions must not write to this job's files.
code=0
{
	env -u GITHUB_OUTPUT -u GITHUB_STEP_SUMMARY -u GITHUB_ENV -u GITHUB_PATH "$RT_BINARY" "${args[@]}" 2>&1 >&3 3>&- | tee "$RT_WORK/stderr" >&2
} 3>&1 || code=$?

log=$(jq -r '.log // empty' "$report/report.json" 2>/dev/null || true)
if [[ -s $summary && -f $log ]]; then
	cp -- "$log" "$RT_WORK/log/"
	# The exit code decides: a pass that could not be written out is none.
	case $code in
	0) verdict=pass ;;
	1) verdict=fail ;;
	*) verdict=inconclusive ;;
	esac
	if [[ -z $RT_SHARD ]] && jq -e '.log as $log | any(.next[]?; .command | contains($log))' "$report/report.json" >/dev/null; then
		# shellcheck disable=SC2016 # the backticks are Markdown
		printf '\nTo get that log, in the suite'\''s folder: `gh run download %s --name %s-log-all --dir .reviewtest/runs`\n' "${GITHUB_RUN_ID:-0}" "$RT_NAME" >>"$summary"
	fi
else
	verdict=error
	[[ $code != 0 ]] || code=2 # as with --dry-run: green means measured
	echo "::error title=reviewtest::Nothing was measured; the job's summary says why."
	{
		printf '## ⚠️ reviewtest: NOT RUN\n\nNothing was measured. It ended with exit code %d:\n\n' "$code"
		# Indented lines are code, whatever they hold.
		jq -Rrs 'split("\n")[:20][] | "    " + (.[:400] | gsub("[[:cntrl:]]"; " "))' "$RT_WORK/stderr"
	} >"$summary"
fi

if [[ $code -ge 2 ]] && lacks_secrets; then
	why="Pull requests from forks and from Dependabot get no secrets, so a reviewer that needs a key cannot run. This is neither a pass nor a regression. For a verdict, read the change and push it to a branch of this repository."
	echo "::error title=reviewtest::$why"
	printf '\n> [!IMPORTANT]\n> %s\n' "$why" >>"$summary"
fi

printf 'code=%s\nverdict=%s\n' "$code" "$verdict" >>"$GITHUB_OUTPUT"

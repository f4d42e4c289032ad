#!/usr/bin/env bash
# Writes the job's summary, and keeps one comment on the pull request up to date.
# A comment that cannot be written is a warning: it is not what the check is about.
set -euo pipefail

page=$RT_WORK/page.md
reply=$RT_WORK/reply.json
marker="<!-- $RT_NAME -->"

pull_request() { jq -r ".pull_request | $1 // empty" "${GITHUB_EVENT_PATH:-/dev/null}"; }

commit=$(pull_request .head.sha)
{
	cat "$RT_WORK/report/summary.md"
	echo
	[[ -z $RT_REPORT_URL ]] || printf '[Full report](%s) · ' "$RT_REPORT_URL"
	echo "[Run](${GITHUB_SERVER_URL:-}/${GITHUB_REPOSITORY:-}/actions/runs/${GITHUB_RUN_ID:-0}) of ${commit:-${GITHUB_SHA:-}}"
} >"$page"
cat "$page" >>"$GITHUB_STEP_SUMMARY"

number=$(pull_request .number)
[[ $RT_COMMENT == true && -z $RT_SHARD && -n $number ]] || exit 0

# api METHOD URL [OPTION...] leaves the body in $reply and the status in $status. The
# token goes through stdin, where other processes cannot see it.
api() {
	local method=$1 url=$2 retries=2
	shift 2
	[[ $method != POST ]] || retries=0 # the first may have arrived
	status=$(echo "Authorization: Bearer $RT_TOKEN" | curl --silent --max-time 60 --retry "$retries" --request "$method" \
		--header @- --header 'Accept: application/vnd.github+json' --header 'Content-Type: application/json' \
		--output "$reply" --write-out '%{http_code}' "$@" "$url") || status=000
	[[ $status == 2?? ]]
}

give_up() {
	local why="GitHub's API answered $status"
	case $status in
	000) why="GitHub's API could not be reached" ;;
	403 | 404) why+=". The token needs pull-requests: write, which pull requests from forks never get" ;;
	esac
	echo "::warning title=reviewtest::The comment was not written: $why. The result is in the job's summary."
	exit 0
}

# A person's token can ask who it is, an app's only through GraphQL.
if api GET "$GITHUB_API_URL/user"; then
	me=$(jq -r '.login // empty' "$reply" 2>/dev/null || true)
elif [[ -n ${GITHUB_GRAPHQL_URL:-} ]] && api POST "$GITHUB_GRAPHQL_URL" --data '{"query": "{ viewer { login } }"}'; then
	me=$(jq -r '.data.viewer.login // empty | rtrimstr("[bot]") + "[bot]"' "$reply" 2>/dev/null || true)
fi

# Anyone can post the marker, so the author has to match too.
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
id='' count=100
for ((n = 1; count == 100 && ${#id} == 0; n++)); do
	api GET "$issues/$number/comments?per_page=100&page=$n" || give_up
	count=$(jq length "$reply") || give_up
	id=$(jq -r --arg me "${me:-github-actions[bot]}" --arg marker "$marker" \
		'first(.[] | select(.user.login == $me and (.body // "" | startswith($marker))) | .id)' "$reply") || give_up
done

jq -Rs --arg marker "$marker" '{body: ($marker + "\n" + .)}' "$page" >"$RT_WORK/comment.json"
body=(--data-binary "@$RT_WORK/comment.json")
if [[ -z $id ]]; then
	api POST "$issues/$number/comments" "${body[@]}" || give_up
else
	api PATCH "$issues/comments/$id" "${body[@]}" || give_up
fi

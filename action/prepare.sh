#!/usr/bin/env bash
# Checks the action's inputs, and works out the names and paths that its steps share.
set -euo pipefail

# refuse never repeats an input, which could hold a workflow command.
refuse() {
	echo "::error title=reviewtest::$1"
	exit 2
}

for tool in git jq curl; do
	command -v "$tool" >/dev/null || refuse "$tool is not on the PATH; install it before this step"
done
[[ $RT_DIR$RT_REVIEWER$RT_BINARY != *[[:cntrl:]]* ]] || refuse "dir, reviewer and binary each take one line"
[[ -d ${RT_DIR:=.} ]] || refuse "dir is not a folder; run actions/checkout first, and give the path from the repository's root"
[[ $RT_SHARD =~ ^([0-9]+/[0-9]+)?$ ]] || refuse "write shard as 2/4, counting from 1"
[[ $RT_MERGE =~ ^(true|false)$ && $RT_COMMENT =~ ^(true|false)$ ]] || refuse "merge and comment are true or false"
[[ -z $RT_SHARD || $RT_MERGE == false ]] || refuse "a job is either a shard or the merge; give only one of shard and merge"

digest() { git hash-object --stdin | cut -c "1-$1"; }

# However dir is spelt, one suite has one name, and so one cache and one comment.
suite=$(cd -- "$RT_DIR" && pwd -P)/
suite=${suite#"$(pwd -P)"/}
name=reviewtest-$(printf '%s\n' "$suite" "$RT_REVIEWER" | digest 10)
part=all
[[ -z $RT_SHARD ]] || part=shard${RT_SHARD/\//of}

work=$(mktemp -d "$RUNNER_TEMP/reviewtest.XXXXXX")
mkdir "$work/report" "$work/log" "$work/shards"

go=present binary=$RT_BINARY binary_key=
if [[ -z $binary ]]; then
	source=$(cd "$GITHUB_ACTION_PATH" && find go.mod go.sum cmd internal review schemas starter -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | digest 20)
	binary=$RUNNER_TEMP/reviewtest-$source/reviewtest
	[[ ${RUNNER_OS:-} != Windows ]] || binary+=.exe
	binary_key=reviewtest-binary-${RUNNER_OS:-}-${RUNNER_ARCH:-}-$source
	# A Go that the job has is left in place, since the reviewer may need it. From
	# 1.21 on, it fetches the version that go.mod asks for.
	[[ $(go env GOVERSION 2>/dev/null) =~ ^go1\.(2[1-9]|[3-9][0-9]) ]] || go=missing
fi

cat >>"$GITHUB_OUTPUT" <<END
name=$name
part=$part
work=$work
report=$work/report
state=$suite.reviewtest
state-key=$name-$part-${GITHUB_RUN_ID:-0}-${GITHUB_RUN_ATTEMPT:-1}-${work##*.}
go=$go
binary=$binary
binary-key=$binary_key
END

#!/usr/bin/env bash
# The pull-request bots and GitHub clients that integration/bots drives.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/bots
rm -rf "$prefix"
mkdir -p "$prefix"
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# PR-Agent needs Python 3.12, and pins its own PyGithub.
micromamba create --quiet --yes --prefix "$prefix/pr-agent" --channel conda-forge python=3.12 pip
"$prefix/pr-agent/bin/python" -m pip install --quiet 'pr-agent[github]==0.49.0'

"$prefix/pr-agent/bin/python" -m venv "$prefix/venv"
"$prefix/venv/bin/python" -m pip install --quiet PyGithub==2.11.0 ruff==0.17.8

npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$prefix/octokit" \
	@octokit/rest@22.0.1 @actions/github@9.1.1

GOBIN=$prefix/bin go install github.com/reviewdog/reviewdog/cmd/reviewdog@v0.20.3

#!/usr/bin/env bash
# The agent CLIs, analysers and Python packages that integration/programs drives.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/programs
mkdir -p "$prefix/npm"

python3 -m venv "$prefix/venv"
"$prefix/venv/bin/pip" install --quiet --disable-pip-version-check \
	openai==3.76.1 pydantic==2.14.4 'bandit[sarif]==1.9.4' ruff==0.17.8

npm install --prefix "$prefix/npm" --no-audit --no-fund --no-package-lock --loglevel error \
	@openai/codex@0.177.3 \
	@anthropic-ai/claude-code@2.1.358 \
	@google/gemini-cli@0.72.0 \
	@alibaba-group/open-code-review@1.12.4

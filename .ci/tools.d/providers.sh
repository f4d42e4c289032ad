#!/usr/bin/env bash
# The providers' official Python SDKs, which integration/providers compares
# with our own clients. anthropic stays at 1.x, which speaks the API version
# that we do, 2023-06-01.
set -euo pipefail

dir=$REVIEWTEST_TOOLS/providers
python3 -m venv "$dir"
"$dir/bin/pip" install --quiet --disable-pip-version-check \
	openai==3.76.1 anthropic==1.17.0 google-genai==3.12.0 ollama==0.6.5 openrouter==1.3.84

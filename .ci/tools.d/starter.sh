#!/usr/bin/env bash
# Parsers for the starter pack's languages, and the libraries that its checks
# import. Java and Go are the machine's.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/starter
rm -rf "$prefix"
python3 -m venv "$prefix/venv"
"$prefix/venv/bin/pip" install --quiet --disable-pip-version-check jinja2==3.1.6 pglast==7.25
npm install --loglevel=error --no-audit --no-fund --ignore-scripts --prefix "$prefix" \
	typescript@5.9.2 dockerfile-utils@0.16.3

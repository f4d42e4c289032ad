#!/usr/bin/env bash
# The linters and the type checker.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/lint
rm -rf "$prefix"
micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge \
	golangci-lint=2.12.2 actionlint=1.7.12 shellcheck=0.11.0 python=3.12 ruff=0.16.9 mypy=1.20.0

#!/usr/bin/env bash
# What integration/packaging and integration/pytest drive: goreleaser, pytest, and
# the wheels that building and installing the Python package take.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/packaging
rm -rf "$prefix"
mkdir -p "$prefix"
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

python3 -m venv "$prefix/venv"
"$prefix/venv/bin/pip" install --quiet pytest==9.2.0 pytest-xdist==3.9.0 hatchling==1.33.0
"$prefix/venv/bin/pip" download --quiet --dest "$prefix/wheels" pytest==9.2.0 hatchling==1.33.0

micromamba create --quiet --yes --prefix "$prefix/goreleaser" --channel conda-forge --no-deps goreleaser=2.11.2

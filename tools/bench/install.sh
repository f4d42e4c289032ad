#!/usr/bin/env bash
# Installs what the benchmark compares reviewtest with, into the folder $1.
set -euo pipefail
prefix=$1
micromamba create --quiet --yes --prefix "$prefix/env" --channel conda-forge 'nodejs>=22.22,<23' python=3.12 pytest pyyaml
PATH=$prefix/env/bin:$PATH npm install --prefix "$prefix" --no-audit --no-fund --no-package-lock --ignore-scripts --loglevel error promptfoo@0.126.0

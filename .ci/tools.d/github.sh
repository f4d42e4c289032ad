#!/usr/bin/env bash
# GitHub's own description of its REST API, which integration/github/openapi checks against.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/github
rm -rf "$prefix"
mkdir -p "$prefix"
cd "$prefix"

# The package unpacks to 400 MB, of which one file is needed.
archive=$(npm pack --silent @octokit/openapi@24.0.0)
tar --extract --gzip --file "$archive" --strip-components 2 package/generated/api.github.com.json
rm "$archive"

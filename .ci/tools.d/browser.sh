#!/usr/bin/env bash
# Chromium and Firefox for integration/browser, and TypeScript for .ci/check-js.
set -euo pipefail
prefix=$REVIEWTEST_TOOLS/browser
mkdir -p "$prefix"

# Debian keeps only its current browsers, so they cannot be pinned.
if ! command -v chromium >/dev/null || ! command -v firefox-esr >/dev/null; then
	as_root=()
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update --quiet
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install --quiet --yes --no-install-recommends chromium firefox-esr fonts-dejavu-core
fi
ln -sf "$(command -v chromium)" "$prefix/chromium"
ln -sf "$(command -v firefox-esr)" "$prefix/firefox"

npm install --prefix "$prefix" --no-audit --no-fund --no-package-lock --loglevel error typescript@7.1.2

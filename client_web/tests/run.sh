#!/usr/bin/env bash
# Lints and type-checks the page, and then drives it in Chromium. It needs the page and both
# programs built. Its arguments go to `node --test`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PWD/node_modules/.bin:$PATH
out=../build/web-tests

biome ci --error-on-warnings
tsc
rm -rf "$out"
esbuild tests/*.test.ts --outdir="$out" --out-extension:.js=.cjs --bundle --platform=node \
  --packages=external --sourcemap --log-level=warning
NODE_PATH=$PWD/node_modules node --enable-source-maps --test --test-reporter=spec "$@" "$out"/*.cjs

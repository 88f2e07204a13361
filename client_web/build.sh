#!/usr/bin/env bash
# Builds the page into build/release/web, where a server of that build and its installation find it.
# It needs the packages of the jobs `build` and `web` in cmake/packages.sh.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
wasm=../build/wasm page=../build/release/web

[[ -e $wasm/build.ninja ]] || emcmake cmake -S wasm -B "$wasm" -G Ninja >/dev/null
cmake --build "$wasm" --parallel "$(nproc)" >&2

cmp -s package-lock.json node_modules/installed-lock.json || {
  npm ci --include=dev >&2
  cp package-lock.json node_modules/installed-lock.json
}

# The licences of the bundled libraries ask that their notices go with them.
notices=$(tail -n +1 node_modules/{@noble/*,fzstd}/LICENSE)
mkdir -p "$page"
node_modules/.bin/esbuild page=page/main.ts page=page/styles/page.css --outdir="$page" --bundle \
  --minify --format=esm --target=chrome102,firefox102,safari16 --legal-comments=none \
  --footer:js="/* $notices */" --log-level=warning
cp static/* "$wasm/client.wasm" "$page"

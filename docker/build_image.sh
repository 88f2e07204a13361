#!/usr/bin/env bash
# Builds the image `sametick` with docker or buildah, and tries the page and a match inside it.
# Usage: [BUILDER=docker|buildah] docker/build_image.sh [BASE IMAGE]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
options=(--file docker/Dockerfile --tag sametick --build-arg "BASE=${1:-debian:12-slim}")
smoke_test=$(<docker/smoke_test.sh)

if [[ ${BUILDER:-docker} == docker ]] && docker info >/dev/null 2>&1; then
  docker build "${options[@]}" .
  docker run --rm --read-only --network none --entrypoint sh sametick -c "$smoke_test"
elif command -v buildah >/dev/null; then
  buildah bud --isolation chroot --format docker "${options[@]}" .
  container=$(buildah from --pull-never localhost/sametick)
  trap 'buildah rm "$container" >/dev/null' EXIT
  buildah run --isolation chroot "$container" -- sh -c "$smoke_test"
else
  echo "dev: this needs a running Docker engine, or buildah" >&2
  exit 1
fi
echo "dev: the image \`sametick\` is built, serves the page, and plays" >&2

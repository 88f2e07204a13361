#!/usr/bin/env bash
# Runs clang-tidy on each unit of a build folder whose path matches a pattern, and skips the units
# that have passed before with the same contents.   Usage: tidy.sh BUILD_FOLDER [PATTERN]
set -euo pipefail

export build=$1 root=$PWD
export cache=${XDG_CACHE_HOME:-$HOME/.cache}/sametick/tidy
pattern=${2:-.}
mkdir -p "$cache"

# tidy_unit UNIT HEADER...
tidy_unit() {
  local key
  key=$({ clang-tidy-19 --version && cat .clang-tidy cmake/targets.cmake "${@:2}"; } | sha256sum)
  key=${key%% *}
  [[ -e $cache/$key ]] && return
  echo "clang-tidy ${1#"$root/$build/"}"
  clang-tidy-19 --quiet --config-file=.clang-tidy -p "$build" "$1" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
  ((PIPESTATUS[0] == 0)) && touch "$cache/$key"
}
export -f tidy_unit

# The scanner prints make rules: join each into one line of the unit and all that it includes.
clang-scan-deps-19 -compilation-database "$build/compile_commands.json" |
  sed -e ':join' -e '/\\$/ { N; s/\\\n//; b join }' -e 's/^[^:]*: *//' |
  awk -v pattern="$pattern" '$1 ~ pattern' |
  xargs -r -L 1 -s 1000000 -P "$(nproc)" bash -c 'tidy_unit "$@"' tidy_unit

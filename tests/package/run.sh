#!/usr/bin/env bash
# Builds the Debian package from build/release, unpacks it outside the checkout, and plays and
# verifies a match with it. Then builds the examples as another project would, both ways.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cpack --config build/release/CPackConfig.cmake -B build/package >&2
prefix="$work/any prefix/usr"
dpkg-deb --extract build/package/sametick_*.deb "$work/any prefix"
cd "$work"

"$prefix/bin/sametick" headless --local --ticks 60 --log-level info --record match.tick \
  </dev/null >/dev/null 2>log
grep -q 'any prefix/usr/share/sametick/games/arena' log
"$prefix/bin/sametick-server" replay verify match.tick
"$prefix/bin/sametick-server" new game >/dev/null
"$prefix/bin/sametick-server" test game >/dev/null
"$prefix/bin/sametick-server" replay serve match.tick --exit-with-stdin </dev/null 2>log
grep -q 'in a browser at http://127.0.0.1:' log
diff -r "$checkout/build/release/web" "$prefix/share/sametick/web"
grep -q 'max\\-players' "$prefix/share/man/man6/sametick-server.6"
bash -n "$prefix/share/bash-completion/completions/sametick"

# consume FOLDER OPTION...
consume() {
  cmake -S "$checkout/tests/package" -B "$1" -G Ninja --log-level=WARNING "${@:2}" >&2
  cmake --build "$1" --parallel "$(nproc)" -- --quiet >&2
  "$1/embed" >/dev/null
  if [[ -e $1/server ]]; then
    "$1/server" simulate --game "$checkout/examples/server/game" --ticks 90 --record moths.tick
    "$1/server" replay verify moths.tick
  fi
}

consume alone -DPARTS=sim -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
  --no-warn-unused-cli
consume found '-DPARTS=sim;client;server' -DCMAKE_PREFIX_PATH="$prefix"
consume fetched '-DPARTS=sim;client;server' -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=13 \
  -DSAMETICK_GIT="file://$checkout" -DSAMETICK_COMMIT="$(git -C "$checkout" rev-parse HEAD)"
echo "dev: $(cd "$checkout" && echo build/package/sametick_*.deb) installs and plays, and the examples build both ways" >&2

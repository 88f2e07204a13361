#!/usr/bin/env bash
# Builds the core in several ways, and fails unless all give the same checksums and saves. Then
# verifies the games' recordings, which GCC has made, under Clang with libc++.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

first=

# try NAME COMPILER FLAGS [EMULATOR]
try() {
  local folder=build/portability/$1 launcher recordings=OFF
  [[ $1 == clang-libc++ ]] && recordings=ON
  launcher=$(command -v ccache || true)
  cmake -S tests/portability -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=13 -DCMAKE_CXX_SCAN_FOR_MODULES=OFF -DCMAKE_CXX_COMPILER="$2" \
    -DCMAKE_CXX_FLAGS="$3" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" \
    -DWITH_RECORDINGS=$recordings >/dev/null
  cmake --build "$folder" --parallel "$(nproc)" -- --quiet >&2
  "${@:4}" "$folder/checksums" >"$folder/checksums.txt"
  first=${first:-$folder}
  if ! cmp -s "$first/checksums.txt" "$folder/checksums.txt"; then
    echo "$1 differs from ${first##*/}:" >&2
    diff "$first/checksums.txt" "$folder/checksums.txt" | grep -m 1 '^>' >&2
    exit 1
  fi
  echo "$1: $(wc -l <"$folder/checksums.txt") checksums, which sum up as $(cksum <"$folder/checksums.txt")"
}

try gcc-release g++ "-O2 -DNDEBUG"
try gcc-debug g++ -O0
# The system's fmt library was built against libstdc++.
try clang-libc++ clang++-19 "-O2 -stdlib=libc++ -DFMT_HEADER_ONLY"
try gcc-arm64 aarch64-linux-gnu-g++ "-O2 -static" qemu-aarch64

shopt -s globstar nullglob
build/portability/clang-libc++/verify-recordings games/**/*.tick

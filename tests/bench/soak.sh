#!/usr/bin/env bash
# Keeps one server busy with joins, leaves, vanishing clients and rooms that come and go, and fails if
# its memory or descriptors grow.   Usage: soak.sh BIN_FOLDER MINUTES
set -euo pipefail
PATH=$1:$PATH
minutes=$2
data=$(mktemp -d)

sametick-server serve --data "$data" --listen 127.0.0.1:0 --http 127.0.0.1:0 --json --on-demand \
  --bots 2 --grace-seconds 2 --idle-seconds 2 --recordings-total-mb 8 --log-level warning >"$data/ready" &
server=$!
trap 'kill "$server" 2>/dev/null || true; wait; rm -rf "$data"' EXIT
until [[ -s $data/ready ]]; do
  kill -0 "$server"
  sleep 0.1
done
address=$(cut -d '"' -f 4 "$data/ready")

admin() { sametick-server admin --data "$data" "$@" >/dev/null; }
bots() { exec sametick bots "$address" --known-servers off "$@" >/dev/null 2>>"$data/bots.log"; }

round=0
memory=()
descriptors=()
admin create lasting
for ((minute = 1; minute <= minutes; ++minute)); do
  while ((SECONDS < 60 * minute)); do
    ((++round))
    admin create "party-$round" --game dungeon
    bots --rooms "lasting,a-$round,b-$round" --count 12 --seconds 0 &
    vanishing=$!
    (bots --rooms "lasting,party-$round,a-$round,c-$round" --count 24 --seconds 4)
    { kill -KILL "$vanishing" && wait "$vanishing"; } 2>/dev/null || true
    admin close "party-$round"
  done
  memory[minute]=$(awk '/^VmRSS/ { print $2 }' "/proc/$server/status")
  descriptors[minute]=$(find "/proc/$server/fd" -mindepth 1 | wc -l)
  echo "minute $minute: $((36 * round)) joins, $((4 * round)) rooms, ${memory[minute]} kB, ${descriptors[minute]} descriptors"
done

kill "$server"
wait "$server"
# The first half warms up. A file or a request may be open at either moment.
half=$(((minutes + 1) / 2))
((memory[minutes] * 100 <= memory[half] * 110 && descriptors[minutes] <= descriptors[half] + 2))

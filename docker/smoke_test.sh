#!/bin/sh
# Runs inside the image: plays a match against the server there, and verifies its recording.
set -eu
[ "$(id -u)" != 0 ] || { echo "the image runs as root" >&2; exit 1; }

sametick-server serve --bots 3 --listen 127.0.0.1:0 --http 127.0.0.1:0 --json >/data/ready &
server=$!
until [ -s /data/ready ]; do
  kill -0 "$server"
  sleep 0.1
done
address=$(cut -d '"' -f 4 /data/ready)

sametick-server health
echo '{"move":[1,0]}' | sametick headless "$address" --ascii --ticks 90 >/data/frames
tail -n 24 /data/frames
sametick-server admin rooms
kill "$server"
wait "$server"
sametick-server replay verify /data/recordings/main/main-000001.tick
sametick-server test arena >/dev/null

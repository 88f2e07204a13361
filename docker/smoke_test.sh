#!/bin/sh
# Runs inside the image: fetches the page from the server there, plays a match against it, and
# verifies its recording.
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
# The image has no HTTP client, so bash asks.
for file in index.html page.js page.css client.wasm; do
  bash -c 'exec 3<>"/dev/tcp/${1/://}" &&
    printf "GET /%s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n" "${2#index.html}" "$1" >&3 &&
    cat <&3' fetch "$address" "$file" >/data/reply
  head -n 1 /data/reply | grep -q ' 200 '
  sed '1,/^\r$/d' /data/reply | cmp - "/usr/local/share/sametick/web/$file"
done
echo '{"move":[1,0]}' | sametick headless "$address" --ascii --ticks 90 >/data/frames
tail -n 24 /data/frames
sametick-server admin rooms
kill "$server"
wait "$server"
sametick-server replay verify /data/recordings/main/main-000001.tick
sametick-server test arena >/dev/null

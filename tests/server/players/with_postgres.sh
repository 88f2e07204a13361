#!/usr/bin/env bash
# Runs a command beside a PostgreSQL of its own, which has only a private socket and is then removed.
# The tests find it by SAMETICK_TEST_POSTGRES.   Usage: with_postgres.sh COMMAND...
set -euo pipefail

programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
[[ -x $programs/initdb ]] || programs=$(pg_config --bindir)
folder=$(mktemp -d)
as_owner=(env -C "$folder")
# PostgreSQL refuses to run as root.
if ((EUID == 0)); then
  chown postgres "$folder"
  as_owner=(runuser -u postgres -- "${as_owner[@]}")
fi

remove() {
  "${as_owner[@]}" "$programs/pg_ctl" --pgdata data --mode immediate stop >/dev/null 2>&1 || true
  rm -rf "$folder"
}
trap remove EXIT

"${as_owner[@]}" "$programs/initdb" --pgdata data --username sametick --auth trust \
  --encoding UTF8 --no-locale --no-sync >/dev/null
"${as_owner[@]}" "$programs/pg_ctl" --pgdata data --log log --wait start \
  --options "-c listen_addresses= -c unix_socket_directories='$folder' -c fsync=off" >/dev/null ||
  { cat "$folder/log" >&2 && exit 1; }

# Each statement is a round trip here, and the run on SQLite has all the seeds.
SAMETICK_TEST_POSTGRES=$folder SAMETICK_TRADE_SEEDS=${SAMETICK_TRADE_SEEDS:-1-24} "$@"

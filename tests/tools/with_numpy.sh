#!/bin/sh
# Runs a Python script with numpy and Pillow. Outside CI it is skipped until something else has installed them.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
[ -n "${CI:-}" ] || [ -x "$root/.deps/python/bin/python" ] || exit 77
"$root/scripts/setup.sh" "$root/environment-python.yml" "$root/.deps/python"
exec "$root/.deps/python/bin/python" -B "$@"

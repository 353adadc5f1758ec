#!/bin/sh
# replay_vgpu.sh PYTHON: records vgpu's results afresh, and checks the library against them. Outside CI it is skipped
# where vgpu cannot be installed.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
recorder=$root/tests/data/vgpu

if [ -z "${CI:-}" ]; then
    command -v npm >/dev/null && "$root/scripts/with_node.sh" "$recorder" true || exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$root/scripts/with_node.sh" "$recorder" node "$recorder/record.js" "$folder"
[ -d "$folder/vectors" ]
DIORAMA_SHARED_DIR=$folder "$1" -B "$root/tests/scene/conformance/check.py"

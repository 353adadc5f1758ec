#!/bin/sh
# Runs a Python script with trimesh and usd-core, which it installs into .deps the first time.
set -eu
folder=$(cd "$(dirname "$0")/../.." && pwd)/.deps/oracles
[ -d "$folder/pxr" ] || python3 -m pip install --quiet --target "$folder" \
    trimesh==5.2.6 usd-core==26.11 scipy lxml networkx pillow charset-normalizer
PYTHONPATH=$folder exec python3 -B "$@"

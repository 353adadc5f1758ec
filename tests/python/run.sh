#!/bin/sh
# Builds the wheel, installs it outside the checkout, and runs these tests against that. `make test-python` runs this.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
install="python3 -m pip install --quiet --no-compile --target"

# Packing the wheel and compiling a shader each use one core, so other work goes on beside them.
$install "$work/opencv" --no-deps 'opencv-python-headless==5.*' &
python3 -m pip wheel --quiet --no-deps --wheel-dir "$work" "$root"
$install "$work/site" "$work"/diorama-*.whl
wait $!
cd "$work"
export PATH="$work/site/bin:$PATH" PYTHONPATH="$work/site:$work/opencv:$root/tests/python"
basename -s .py "$root"/tests/python/test_*.py | xargs -n 1 -P "${JOBS:-1}" python3 -B -m unittest

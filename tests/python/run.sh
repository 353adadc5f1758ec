#!/bin/sh
# Builds the wheel, installs it outside the checkout, and runs these tests against that. `make test-python` runs this.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m pip wheel --quiet --no-deps --wheel-dir "$work" "$root"
python3 -m pip install --quiet --no-compile --target "$work/site" "$work"/diorama-*.whl 'opencv-python-headless==5.*'
cd "$work"
PATH=$work/site/bin:$PATH PYTHONPATH=$work/site python3 -B -m unittest discover --start-directory "$root/tests/python" "$@"

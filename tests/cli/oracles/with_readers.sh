#!/bin/sh
# Runs a Python script with ffmpeg, Ray and the readers of the datasets' formats, which it installs the first time.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
prefix=$here/../../../.deps/readers
"$here/../../../scripts/setup.sh" "$here/environment.yml" "$prefix"
[ -x "$prefix/bin/ray" ] || "$prefix/bin/python" -m pip install --quiet \
    pycolmap==4.2.1 pycocotools==2.0.11 OpenEXR==3.5.5 ray==2.61.0
PATH=$prefix/bin:$PATH PYTHONPATH=$here/.. exec "$prefix/bin/python" -B "$@"

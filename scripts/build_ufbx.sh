#!/bin/sh
# Builds ufbx, the reader of FBX and OBJ, into the conda environment at PREFIX, once for all builds. conda-forge and
# Debian lack it, so its source is its author's crate, which Cargo fetches. Does nothing if PREFIX has it already.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 PREFIX" >&2; exit 2; }
version=0.11.5 # of the crate, which holds ufbx 0.23.1
checksum=260522f1eb74139f0e78b29dd82a58e5437d728c5498024a39e5af7282694240
prefix=$(cd "$1" && pwd)
source=$prefix/share/ufbx
if [ "$(cat "$source/version" 2>/dev/null)" = "$version" ]; then exit 0; fi

work=$(mktemp -d "$prefix/.XXXXXX")
trap 'rm -rf "$work"' EXIT
echo "Building ufbx into $prefix" >&2
"$(dirname "$0")/fetch_crate.sh" ufbx "$version" "$checksum" "$work/crate"

flags='-DNDEBUG -DUFBX_MINIMAL -DUFBX_ENABLE_FORMAT_OBJ -DUFBX_ENABLE_ANIMATION_BAKING -DUFBX_NO_STDIO'
library=libufbx.so name=-Wl,-soname,libufbx.so
if [ "$(uname)" = Darwin ]; then library=libufbx.dylib name=-Wl,-install_name,@rpath/libufbx.dylib; fi
cd "$work/crate/ufbx"
# shellcheck disable=SC2086 # one word for each flag
"${CC:-cc}" -O2 -fPIC -fno-semantic-interposition -shared "$name" $flags ufbx.c -lm -o "$library"
mkdir -p "$source"
mv "$library" "$prefix/lib"
cp ufbx.h "$prefix/include"
cp ufbx.c ufbx.h "$source" # for the builds for browsers and Windows
echo "$flags" >"$source/flags"
echo "ufbx, by Samuli Raivio, is offered under the MIT licence or the Unlicense, and is used under the Unlicense: it is in the public domain." >"$source/LICENSE"
echo "$version" >"$source/version"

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
if ! cargo --version >/dev/null 2>&1; then
    echo "dependencies:" >"$work/environment.yml"
    "$(dirname "$0")/setup.sh" "$work/environment.yml" "$work/rust" rust
    PATH=$work/rust/bin:$PATH
fi

echo "Building ufbx into $prefix" >&2
cd "$work"
printf '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "lib.rs"\n[workspace]\n[dependencies]\nufbx = "=%s"\n' "$version" >Cargo.toml
touch lib.rs
cargo vendor --quiet --respect-source-config crates >/dev/null
grep -q "\"package\":\"$checksum\"" crates/ufbx/.cargo-checksum.json || { echo "The ufbx crate has another checksum." >&2; exit 1; }

library=libufbx.so name=-Wl,-soname,libufbx.so
if [ "$(uname)" = Darwin ]; then library=libufbx.dylib name=-Wl,-install_name,@rpath/libufbx.dylib; fi
cd crates/ufbx/ufbx
"${CC:-cc}" -O2 -fPIC -fno-semantic-interposition -shared "$name" -DNDEBUG -DUFBX_MINIMAL -DUFBX_ENABLE_FORMAT_OBJ \
    -DUFBX_ENABLE_ANIMATION_BAKING -DUFBX_NO_STDIO ufbx.c -lm -o "$library"
mkdir -p "$source"
mv "$library" "$prefix/lib"
cp ufbx.h "$prefix/include"
cp ufbx.c ufbx.h "$source" # for the browser build
echo "ufbx, by Samuli Raivio, is offered under the MIT licence or the Unlicense, and is used under the Unlicense: it is in the public domain." >"$source/LICENSE"
echo "$version" >"$source/version"

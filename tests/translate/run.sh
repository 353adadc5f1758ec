#!/bin/sh
# Translates every shader variant to HLSL and MSL. Needs Cargo.
set -eu

[ $# -eq 2 ] || { echo "usage: $0 BUILD_FOLDER CMAKE" >&2; exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
command -v cargo >/dev/null || exit 77
"$2" --build "$1" --target list_shaders
# shellcheck disable=SC2046 # one word for each module
"$1/tests/bin/list_shaders" $(cd "$root/shaders" && find . -name '*.wgsl' | sed 's|^\.|diorama|; s|\.wgsl$||') >"$1/tests/shaders.txt"
cargo run --quiet --locked --manifest-path "$root/tests/translate/Cargo.toml" --target-dir "$root/.deps/translate" <"$1/tests/shaders.txt"

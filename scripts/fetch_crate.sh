#!/bin/sh
# Unpacks a crate into FOLDER, for the C sources in it. Installs Cargo for the while if there is none.
set -eu

[ $# -eq 4 ] || { echo "usage: $0 NAME VERSION CHECKSUM FOLDER" >&2; exit 2; }
name=$1 version=$2 checksum=$3 folder=$4
work=$(mktemp -d "$(cd "$(dirname "$folder")" && pwd)/.XXXXXX")
trap 'rm -rf "$work"' EXIT
if ! cargo --version >/dev/null 2>&1; then
    "$(dirname "$0")/setup.sh" /dev/null "$work/rust" rust
    PATH=$work/rust/bin:$PATH
fi

printf '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "lib.rs"\n[workspace]\n[dependencies]\n%s = "=%s"\n' \
    "$name" "$version" >"$work/Cargo.toml"
touch "$work/lib.rs"
(cd "$work" && cargo vendor --quiet --respect-source-config crates >/dev/null)
if ! grep -q "\"package\":\"$checksum\"" "$work/crates/$name/.cargo-checksum.json"; then
    echo "The $name crate has another checksum." >&2
    exit 1
fi
mv "$work/crates/$name" "$folder"

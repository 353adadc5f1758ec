#!/bin/sh
# Unpacks the C libraries of the browser build into FOLDER: no registry has them compiled to WebAssembly. They are
# Debian 12's source packages, from the machine's own mirror. Needs no root. Does nothing if FOLDER has them already.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
names='expat freetype jansson libdeflate libzstd'
missing=$(for name in $names; do [ -d "$1/$name" ] || echo "$name"; done)
[ -n "$missing" ] || exit 0
archives='ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757  expat_2.5.0.orig.tar.gz
7dedb6b9adf331559daea614a83b8de42a753e685ec8e1c4bdb4529eb880b0d1  freetype_2.12.1+dfsg.orig.tar.xz
c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b  jansson_2.14.orig.tar.gz
89e7df898c37c3427b0f39aadcf733731321a278771d20fc553f92da8d4808ac  libdeflate_1.14.orig.tar.gz
8cf4bbb65e77ec348d052c8d6230eba66d435bddf64c8b5be2fcb16880c19953  libzstd_1.5.4+dfsg2.orig.tar.xz'

scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
folder=$(cd "$1" && pwd)
work=$(mktemp -d "$folder/.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
# shellcheck disable=SC2086 # one word for each package
"$scripts/fetch_debian.sh" bookworm $names
echo "$archives" | sha256sum --check --quiet
for name in $names; do
    mkdir "$name"
    tar -xf "$name"_*.orig.tar.?z -C "$name" --strip-components=1
    [ -d "$folder/$name" ] || mv "$name" "$folder"
done

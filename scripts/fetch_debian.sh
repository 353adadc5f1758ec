#!/bin/sh
# Downloads source packages of a Debian release into the current folder, from the machine's own mirror. apt checks
# their signatures. Needs no root.
set -eu

[ $# -ge 2 ] || { echo "usage: $0 RELEASE PACKAGE..." >&2; exit 2; }
release=$1
shift

# shellcheck disable=SC2016 # the fields are apt's
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | head -n 1)
if [ -z "$mirror" ]; then
    echo "apt knows no Debian mirror, which these come from: $*. On Debian, run apt-get update." >&2
    exit 1
fi

work=$(mktemp -d "$PWD/.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial"
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$work/sources.list"
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$work/lists" \
        -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}
private_apt update
private_apt source --download-only "$@" >/dev/null

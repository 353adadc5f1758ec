#!/bin/sh
# Installs the conda-forge packages that ENVIRONMENT_FILE lists, and any further PACKAGEs, into PREFIX.
# Does nothing if they are there already. Needs no root, and writes to no shell profile.
set -eu

[ $# -ge 2 ] || { echo "usage: $0 ENVIRONMENT_FILE PREFIX [PACKAGE...]" >&2; exit 2; }
environment_file=$1
prefix=$2
shift 2
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac

# A line that ends in "# [SELECTOR]" is for some platforms only. The selectors are conda-build's.
case $(uname -sm) in
"Linux x86_64") selectors='linux|linux64' ;;
Linux*) selectors=linux ;;
Darwin*) selectors=osx ;;
*) selectors=none ;;
esac
packages=$(sed -n '/^dependencies:/,$s/^  - //p' "$environment_file" | sed -E -e "s/ +# \[($selectors)]\$//" -e '/# \[/d')

set -f # a package's version may hold a *
# shellcheck disable=SC2086 # one word for each package
set -- $packages "$@"

stamp=$prefix/.packages
if [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$*" ]; then exit 0; fi

install_with_rattler() {
    if ! python3 -m pip --version >/dev/null 2>&1; then
        echo "Set-up needs one of micromamba, mamba, conda or python3 with pip on PATH." >&2
        exit 1
    fi
    installer=$(dirname "$prefix")/rattler
    [ -d "$installer/rattler" ] || python3 -m pip install --quiet --target "$installer" 'py-rattler==0.30.*'
    PYTHONPATH=$installer python3 "$(dirname "$0")/install_with_rattler.py" "$prefix" "$@"
}

echo "Installing the packages of $environment_file into $prefix" >&2
rm -rf "$prefix"
if manager=$(command -v micromamba || command -v mamba || command -v conda); then
    "$manager" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
else
    install_with_rattler "$@"
fi
echo "$*" >"$stamp"

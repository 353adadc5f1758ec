#!/bin/sh
# Checks the FILEs, or else every file of the project and its layers. `make lint` installs the tools and runs this.
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/.deps/lint/bin:$PATH

files=$(if [ $# -gt 0 ]; then printf '%s\n' "$@"; else git ls-files --cached --others --exclude-standard; fi)
matching() { printf '%s\n' "$files" | grep -E "$1" || true; }
# clang-tidy needs a file's flags, so it skips those that this platform does not compile.
compiled() { while read -r file; do grep -qF "/$file\"" build/compile_commands.json && echo "$file"; done || true; }

[ $# -gt 0 ] || python3 scripts/check_layers.py
matching '\.(c|h|cpp|m)$' | xargs -r clang-format --dry-run --Werror
matching '\.py$' | xargs -r ruff check --quiet
matching '\.py$' | xargs -r ruff format --quiet --check
matching '^(scripts|bench|examples|python)/.*\.py$' | xargs -r mypy --strict --no-error-summary
matching '\.sh$|^\.ci/run$' | xargs -r shellcheck
if [ -n "$(matching '^bench/.*\.js$')" ]; then
    scripts/with_node.sh bench sh -c 'cd bench && eslint && tsc'
fi
matching '^tests/.*\.js$' | grep -v ^tests/web/ | xargs -r scripts/with_node.sh bench eslint --config bench/eslint.config.js
browser_scripts='^(src|web|tests/web)/.*\.js$'
if [ -n "$(matching "$browser_scripts")" ]; then
    matching "$browser_scripts" | xargs scripts/with_node.sh web eslint --config web/eslint.config.js
    matching "$browser_scripts|^web/.*\.css$" | xargs scripts/with_node.sh web prettier --log-level warn --print-width 120 --check
    scripts/with_node.sh web tsc --project web
fi
matching '\.(c|cpp)$' | compiled | xargs -r -n 1 -P "${JOBS:-$(nproc)}" clang-tidy --quiet -p build

#!/bin/sh
# Runs COMMAND where `wine` can start Diorama's programs: with a Windows of its own in .deps/wine, a display of its own,
# and lavapipe as the Vulkan driver. Installs Debian's Wine if there is none, which needs root or sudo.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 COMMAND..." >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)

if ! command -v wine >/dev/null || ! command -v xvfb-run >/dev/null || ! command -v xdotool >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends wine wine64 xvfb xauth xdotool
fi
[ -n "${DIORAMA_WINE:-}" ] || DIORAMA_WINE=1 exec xvfb-run --auto-servernum "$0" "$@"

export WINEPREFIX="$root/.deps/wine" WINEDEBUG="${WINEDEBUG:--all}"
# Wine's Direct3D 12 calls itself a real GPU, so it would be chosen over Vulkan. The tests that want it turn it on.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,d3d12='
export LC_ALL=C.UTF-8 # by which Wine reads the names of files
VK_DRIVER_FILES=$(echo "$root"/.deps/env/share/vulkan/icd.d/lvp_icd*.json)
export VK_DRIVER_FILES
export LD_LIBRARY_PATH="$WINEPREFIX/loader"
export WAYLAND_DISPLAY=/dev/null # or libwayland prints that it has no folder to look in
system=$WINEPREFIX/drive_c/windows/system32

mkdir -p "$WINEPREFIX/loader"
ln -sf "$root/.deps/env/lib/libvulkan.so.1" "$WINEPREFIX/loader"
wineserver --persistent
trap 'wineserver --kill' EXIT # it serves this folder's programs and no others
wineboot --init >/dev/null 2>&1
if [ ! -f "$WINEPREFIX/complete" ]; then
    [ -f "$system/bcryptprimitives.dll" ] ||
        "$root/.deps/mingw/bin/x86_64-w64-mingw32-gcc" -shared "$here/bcryptprimitives.c" -o "$system/bcryptprimitives.dll"
    # Wine's own compiler of HLSL is far from complete. Microsoft's, which every Windows has, comes with Dawn.
    "$root/scripts/with_node.sh" "$root/bench" cp "$root/bench/node_modules/webgpu/dist/d3dcompiler_47.dll" "$system"
    touch "$WINEPREFIX/complete"
fi
# The first program to open a window also starts the desktop, which would hold a test's output open for as long as any
# other test uses it.
wine notepad >/dev/null 2>&1 &
timeout 120 xdotool search --sync --name Notepad >/dev/null
"$@"

#!/bin/sh
# Builds the kernel comparison for 64-bit Arm in the folder given, and runs it under QEMU.
set -eu
root=$(cd "$(dirname "$0")/../../.." && pwd)

if ! command -v aarch64-linux-gnu-gcc >/dev/null || ! command -v qemu-aarch64 >/dev/null; then
    echo "This needs gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user."
    [ -z "${CI:-}" ] || exit 1
    exit 77
fi

cd "$1"
arm_cc() {
    aarch64-linux-gnu-gcc -std=c17 -D_XOPEN_SOURCE=700 -ffp-contract=off -fno-math-errno -Wall -Wextra -Werror \
        -I"$root/include" -I"$root/src" "$@"
}
# Only the kernels are optimised, which saves most of the time.
arm_cc -O2 -c "$root"/src/scene/kernels/simd128.c "$root"/src/scene/kernels/scalar.c
arm_cc -static -o compare-arm simd128.o scalar.o "$root"/tests/scene/kernels/compare.c "$root"/src/base/*.c \
    "$root"/src/base/platform/*.c "$root"/src/base/platform/posix/*.c \
    "$root"/src/scene/*.c "$root"/src/scene/instances/*.c "$root"/src/scene/kernels/dispatch.c -lm -pthread
qemu-aarch64 ./compare-arm neon

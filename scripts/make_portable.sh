#!/bin/sh
# Runs `make ARGUMENT...` so that what it builds also runs on systems older than this one. A program needs a C library
# as new as the one that it was linked against, so on Linux this uses conda-forge's compiler with glibc 2.28.
# It has dependencies and a build folder of its own: .deps/portable and build/portable.
set -eu
cd "$(dirname "$0")/.."
prefix=$PWD/.deps/portable
toolchain=

if [ "$(uname)" = Darwin ]; then
    export MACOSX_DEPLOYMENT_TARGET=11.0
else
    machine=$(uname -m)
    platform=linux-${machine#x86_}
    toolchain="gcc_impl_$platform=14 gxx_impl_$platform=14 sysroot_$platform=2.28"
    # shellcheck disable=SC2086 # one word for each package
    scripts/setup.sh environment.yml "$prefix" $toolchain
    export CC="$prefix/bin/$machine-conda-linux-gnu-gcc" CXX="$prefix/bin/$machine-conda-linux-gnu-g++"
    # This compiler would put its own folder in the run path of all that it links. Only the linker needs to look there.
    sed -i 's/:-rpath /:-rpath-link /' "$("$CC" -print-file-name=specs)"
fi

# CMake takes the compiler's folder for one of the system's, and would leave it out of the run path while building.
exec make ENV="$prefix" BUILD=build/portable EXTRA_PACKAGES="$toolchain" CMAKE_FLAGS="-DCMAKE_BUILD_RPATH='$prefix/lib'" "$@"

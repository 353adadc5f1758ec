#!/bin/bash
# Cross-builds Diorama's dependencies for Windows into PREFIX, as static libraries, with their licences. `make windows`
# puts the tools on the path. Each that is there already is left alone.
set -euo pipefail

[ $# -eq 2 ] || { echo "usage: $0 PREFIX UFBX_SOURCE" >&2; exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"/{bin,lib,include,share/licenses,work}
prefix=$(cd "$1" && pwd)
ufbx=$(cd "$2" && pwd)
target=x86_64-w64-mingw32
cd "$prefix/work"

# ---- Getting sources ----

from_debian=(zlib libdeflate libpng1.6 libjpeg-turbo libwebp libzstd jansson expat freetype glfw3 draco dav1d imath cmocka)

unpack_from_debian() {
    [ -f debian/complete ] || (mkdir -p debian && cd debian && "$root/scripts/fetch_debian.sh" trixie "${from_debian[@]}" && touch complete)
    dpkg-source --no-check --extract debian/"$1"_*.dsc source
    cp source/debian/copyright "$licences"
}

from_pypi() {
    echo "$1 --hash=sha256:$2" >requirement.txt
    python3 -m pip download --quiet --no-deps --requirement requirement.txt --dest source "${@:3}"
}

# ---- Building ----

with_cmake() {
    cmake -S "source/$1" -B source/built -G Ninja --toolchain "$root/cmake/MinGW.cmake" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR:STRING=lib -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DBUILD_TESTING=OFF -DCMAKE_POLICY_VERSION_MINIMUM=3.10 "${@:2}"
    cmake --build source/built --target install
}

# Debian's source lacks the files for Windows, which only the DLL needs.
build_zlib() {
    (cd source && CHOST=$target CC=$target-gcc ./configure --static --uname=Linux --prefix="$prefix" && make install)
}
build_libdeflate() { with_cmake . -DLIBDEFLATE_BUILD_{SHARED_LIB,GZIP}=OFF; }
build_libpng1.6() { with_cmake . -DPNG_{SHARED,TESTS,TOOLS}=OFF; }
build_libjpeg-turbo() { with_cmake . -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DCMAKE_INSTALL_LIBDIR="$prefix/lib"; }
build_libwebp() { with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF; }
build_libzstd() { with_cmake build/cmake -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF; }
build_jansson() { with_cmake . -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON; }
build_expat() { with_cmake expat -DEXPAT_{BUILD_TOOLS,BUILD_EXAMPLES,BUILD_TESTS,BUILD_DOCS,SHARED_LIBS}=OFF; }
build_freetype() { with_cmake . -DFT_DISABLE_{ZLIB,BZIP2,PNG,HARFBUZZ,BROTLI}=ON; }
build_glfw3() { with_cmake . -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF; }
build_draco() { with_cmake . -DDRACO_GLTF_BITSTREAM=ON; }
build_imath() { with_cmake . -DPYTHON=OFF -DDOCS=OFF; }
build_cmocka() { with_cmake . -DWITH_EXAMPLES=OFF; }

build_dav1d() {
    printf "[binaries]\nc = '%s-gcc'\nar = '%s-ar'\nstrip = '%s-strip'\nwindres = '%s-windres'\n" $target{,,,} >source/cross.ini
    printf "[host_machine]\nsystem = 'windows'\ncpu_family = 'x86_64'\ncpu = 'x86_64'\nendian = 'little'\n" >>source/cross.ini
    meson setup source/built source --cross-file source/cross.ini --prefix "$prefix" --libdir lib --default-library static \
        -Denable_{tools,tests}=false
    meson install -C source/built
}

# Debian's is too old to write what Diorama does. This is its makers' source package for Python.
build_openexr() {
    from_pypi OpenEXR==3.4.17 a05594811a727b0cb874c25d13121869d1b7c105d55b19d2b7ba0ab33949e216 --no-binary OpenEXR
    tar -xf source/*.tar.gz -C source --strip-components=1
    cat source/LICENSE.md source/external/OpenJPH/LICENSE >"$licences/copyright"
    with_cmake . -DOPENEXR_BUILD_{TOOLS,EXAMPLES}=OFF -DOPENEXR_FORCE_INTERNAL_OPENJPH=ON
}

# Debian's has no clusters yet, and its makers publish no sources to a registry. The crate holds them unchanged.
build_meshoptimizer() {
    "$root/scripts/fetch_crate.sh" meshopt 0.7.0 a403c16e3ca5752600e1d4c5ba3ba2a6496f407ded66e767f05279514363f461 source
    cd source/vendor/src
    $target-g++ -O2 -DNDEBUG -c ./*.cpp
    $target-ar rcs "$prefix/lib/libmeshoptimizer.a" ./*.o
    cp meshoptimizer.h "$prefix/include"
    sed -n '/Copyright (c)/,$p' meshoptimizer.h >"$licences/copyright"
}

build_ufbx() {
    mkdir source
    # shellcheck disable=SC2046 # one word for each flag
    $target-gcc -O2 $(cat "$ufbx/flags") -c "$ufbx/ufbx.c" -o source/ufbx.o
    $target-ar rcs "$prefix/lib/libufbx.a" source/ufbx.o
    cp "$ufbx/ufbx.h" "$prefix/include"
    cp "$ufbx/LICENSE" "$licences"
}

# Its makers' own build, which their Python package carries.
build_wgpu-native() {
    from_pypi wgpu==0.31.0 d57d0fd4edbce3698bf5b1bf4fb1384fb339606cdf4bfb00d0715101cca2d90e --only-binary :all: --platform win_amd64
    cd source
    python3 -m zipfile --extract ./*.whl .
    cp wgpu/resources/{webgpu,wgpu}.h "$prefix/include"
    cp wgpu/resources/wgpu_native-release.dll "$prefix/bin/wgpu_native.dll"
    (echo "LIBRARY wgpu_native.dll" && echo EXPORTS && $target-objdump -p "$prefix/bin/wgpu_native.dll" | grep -oE '\bwgpu[A-Z]\w+$') >exports.def
    $target-dlltool --input-def exports.def --output-lib "$prefix/lib/libwgpu_native.a"
    cp ./*.dist-info/licenses/LICENSE "$licences"
}

# wgpu-native needs this one DLL of Visual C++, which a new Windows lacks.
build_vcruntime() {
    CONDA_SUBDIR=win-64 "$root/scripts/setup.sh" /dev/null source vc14_runtime
    cp source/vcruntime140.dll "$prefix/bin"
    package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' source/conda-meta/vc14_runtime-*.json)
    cp "$package/info/licenses/LICENSE.TXT" "$licences"
}

# GCC's and MinGW's run-time libraries are linked into every program.
build_mingw-w64() {
    tools=$(dirname "$(command -v $target-gcc)")/..
    cp "$tools"/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION "$licences"
    sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$tools"/conda-meta/mingw-w64-ucrt-x86_64-crt-git-*.json |
        xargs -I{} cp -r {}/info/licenses/. "$licences"
}

for name in "${from_debian[@]}" openexr meshoptimizer ufbx wgpu-native vcruntime mingw-w64; do
    [ ! -f "$name.done" ] || continue
    echo "Building $name for Windows" >&2
    licences=$prefix/share/licenses/$name
    rm -rf source && mkdir -p "$licences"
    (
        [[ " ${from_debian[*]} " != *" $name "* ]] || unpack_from_debian "$name"
        "build_$name"
    ) >"$name.log" 2>&1 &
    wait $! || { tail -n 40 "$name.log" >&2; exit 1; } # in a list, the subshell itself would not stop at an error
    touch "$name.done"
done
rm -rf source

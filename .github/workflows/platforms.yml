# Real Windows, macOS and Arm machines, which .ci/run can only cross-compile for or emulate.
name: platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  unix:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: make demo
      - run: make install PREFIX="$RUNNER_TEMP/diorama"
      - name: Render with the installed command
        run: |
          "$RUNNER_TEMP/diorama/bin/diorama" render tests/formats/fixtures/kiosk.glb -o installed.png
      - if: runner.os == 'Linux'
        run: env -u CI make test
      - if: runner.os == 'macOS'
        name: Test on Metal
        run: |
          make
          DIORAMA_TEST_BACKEND=metal .deps/env/bin/ctest --test-dir build --output-on-failure \
            --tests-regex '^(base|scene|wgsl|image|formats|gpu|render|trace)\.' --label-exclude 'long|unsanitized'
      - uses: actions/upload-artifact@v4
        with:
          name: pictures-${{ matrix.os }}
          path: "*.png"

  cross-build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends build-essential ca-certificates git python3-pip
      - uses: actions/checkout@v5
      - run: make windows windows-suites
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: |
            build/windows/diorama-*.zip
            build/windows/tests/bin/base_*.exe
            build/windows/tests/bin/windows_*.exe
            build/windows/tests/bin/gpu_draws.exe
            build/windows/tests/bin/render_lights.exe

  windows:
    needs: cross-build
    runs-on: windows-2025
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: windows
          path: built
      - name: Unpack the zip
        run: |
          unzip -q built/diorama-*.zip -d unpacked
          mv unpacked/diorama-* package
          cygpath -w "$PWD/package/bin" >>"$GITHUB_PATH"
      - name: Run the suites on Direct3D 12
        run: for suite in built/tests/bin/*.exe; do TMPDIR="$RUNNER_TEMP" DIORAMA_TEST_BACKEND=d3d12 "$suite"; done
      - run: diorama batch tests/formats/fixtures/kiosk.{glb,obj,fbx,stl,ply,3mf,usdz} --out-dir thumbnails --size 128x128
      - name: Build the examples with Visual Studio
        run: |
          cmake -S examples/standalone -B examples-built -DCMAKE_PREFIX_PATH="$PWD/package"
          cmake --build examples-built --config Release
          cp tests/formats/fixtures/kiosk.glb thumbnails/a.glb
          examples-built/Release/thumbnails.exe thumbnails/a.glb
      - name: Build the scene library with clang-cl
        run: |
          cmake -S . -B clang-built -T ClangCL -DDIORAMA_SCENE_ONLY=ON -DDIORAMA_BUILD_TESTS=OFF
          cmake --build clang-built --config Release
      - uses: actions/upload-artifact@v4
        with:
          name: pictures-windows
          path: thumbnails

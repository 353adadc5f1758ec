# Thin wrappers over CMake. With the dependencies already installed, plain CMake works too.

ENV := $(CURDIR)/.deps/env
# scripts/make_portable.sh names another environment and folder for `installable` and `install`.
BUILD := build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE := "$(ENV)/bin/cmake"
# Most of a short test's time is lavapipe compiling shaders, which takes a third less without LLVM's optimiser.
QUICK_SHADERS := $(if $(DIORAMA_TEST_FULL),,GALLIVM_PERF=nopt)
FULL_CTEST := "$(ENV)/bin/ctest" --output-on-failure --parallel $(JOBS)
CTEST := $(QUICK_SHADERS) $(FULL_CTEST)
CONFIGURE := $(CMAKE) -S . -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$(ENV)" \
	-DCMAKE_MAKE_PROGRAM="$(ENV)/bin/ninja" -DDIORAMA_WERROR=$(if $(CI),ON,OFF) -DDIORAMA_BUNDLE_FROM="$(ENV)"
# Where the configuration found the public test data. The shell reads it, once `configure` has run.
DATA = $$(cat build/tests/data-folder.txt)

# Draco's interface is C++. A machine with only a C compiler gets conda-forge's C++ compiler.
ifeq ($(shell command -v $(CXX) || command -v c++),)
EXTRA_PACKAGES := gxx
CONFIGURE += -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++"
endif

.PHONY: all setup configure demo test test-full lint sanitize bench-scene bench-gltf bench-growth clean

all: configure
	$(CMAKE) --build build --parallel $(JOBS)

setup:
	@scripts/setup.sh environment.yml "$(ENV)" $(EXTRA_PACKAGES)
	@scripts/build_ufbx.sh "$(ENV)"

configure: setup
	@$(CONFIGURE) -B $(BUILD) $(CMAKE_FLAGS)

demo: configure
	$(CMAKE) --build build --parallel $(JOBS) --target diorama-cli demo
	build/bin/demo --out demo.png

.PHONY: example-imgui
example-imgui: setup
	@scripts/setup.sh examples/imgui/environment.yml .deps/imgui
	@$(CONFIGURE) -B build
	$(CMAKE) --build build --parallel $(JOBS) --target imgui

test: all
	$(CTEST) --test-dir build --label-exclude long

test-full: all
	DIORAMA_TEST_FULL=1 $(FULL_CTEST) --test-dir build

# A hundred thousand real-time frames, and as many requests to `serve`, must leave memory flat.
.PHONY: soak
soak: export DIORAMA_SOAK ?= 100000
soak: all
	build/tests/bin/reliability_churn real_time_stays_flat
	python3 -B tests/cli/test_serve.py -k memory_stays_flat

# Fetches the public files that the full tests and the benchmarks read, or copies them with FROM=FOLDER.
.PHONY: test-data fidelity
test-data:
	python3 -B scripts/test_data.py test-data $(if $(FROM),--from "$(FROM:~/%=$(HOME)/%)")
	scripts/with_node.sh tests/data/vgpu node tests/data/vgpu/record.js test-data

# The README's figure. FIDELITY_FLAGS=--help lists the choices.
fidelity: configure
	$(CMAKE) --build build --parallel $(JOBS) --target diorama-cli
	@scripts/setup.sh environment-python.yml .deps/python
	.deps/python/bin/python -B scripts/fidelity.py --data "$(DATA)" $(FIDELITY_FLAGS)

# Stores the pictures of tests/references anew. ONLY='glass*' chooses some. Look at them before you commit them.
.PHONY: references
references: configure
	$(CMAKE) --build build --parallel $(JOBS) --target references_pictures
	DIORAMA_REFERENCES=record build/tests/bin/references_pictures '$(or $(ONLY),*)'

lint: all
	@scripts/setup.sh environment-lint.yml .deps/lint
	JOBS=$(JOBS) scripts/lint.sh

# These are slow under the sanitizers, and the other suites reach most of their code. DIORAMA_TEST_FULL=1 adds them.
SLOW_SUITES := ^(cli\.(many_sizes|overwriting|realtime|render|resume|usage|views?)|examples|gpu\.long_frames|manual|references)
SLOW_SUITES := $(SLOW_SUITES)|^render\.(culling|exposure|histories|temporal|triangles)
SLOW_SUITES := $(SLOW_SUITES)|^(cli\.(batch|datasets|pipes|scenes)|gltf\.corpus|reliability\.(churn|failures))
sanitize: setup
	@$(CONFIGURE) -B build/sanitize -DDIORAMA_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=Debug
	$(CMAKE) --build build/sanitize --parallel $(JOBS)
	$(CTEST) --test-dir build/sanitize --label-exclude 'long|unsanitized' \
		$(if $(DIORAMA_TEST_FULL),,--exclude-regex '$(SLOW_SUITES)')

# The linter's Clang brings libFuzzer and a recent ThreadSanitizer. It is pointed at the system's libraries.
CLANG := $(CURDIR)/.deps/lint/bin/clang
CLANG_FLAGS := --no-default-config --gcc-toolchain=/usr -w
CONFIGURE_CLANG := CC="$(CLANG)-22" CXX="$(CLANG)++-22" CFLAGS="$(CLANG_FLAGS)" CXXFLAGS="$(CLANG_FLAGS)" \
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=Debug

.PHONY: setup-clang fuzz sanitize-threads
setup-clang: setup
	@scripts/setup.sh environment-lint.yml .deps/lint

# A short seeded round of each fuzzer. FUZZ_SECONDS=600 explores for that long, and ONLY=gltf chooses one.
fuzz: setup-clang
	@$(CONFIGURE_CLANG) -B build/fuzz -DDIORAMA_SANITIZE=address,undefined,fuzzer-no-link \
		-DDIORAMA_FUZZ_SECONDS=$(FUZZ_SECONDS)
	$(CMAKE) --build build/fuzz --parallel $(JOBS) --target fuzzers
	$(CTEST) --test-dir build/fuzz --tests-regex '^fuzz\.$(ONLY)'

sanitize-threads: setup-clang
	@$(CONFIGURE_CLANG) -B build/threads -DDIORAMA_SANITIZE=thread -DDIORAMA_FORMATS=
	$(CMAKE) --build build/threads --parallel $(JOBS) --target threaded
	$(CTEST) --test-dir build/threads --tests-regex '^reliability\.thread'

# BENCH_FLAGS=--help lists ways to shorten it. F3D draws through EGL, which the system must have.
.PHONY: bench-thumbnails
bench-thumbnails: configure
	$(CMAKE) --build build --parallel $(JOBS) --target diorama-cli
	@[ -d .deps/f3d/f3d ] || python3 -m pip install --quiet --no-deps --target .deps/f3d f3d==4.0.0
	PYTHONPATH=.deps/f3d python3 -B bench/thumbnails/beside_f3d.py --corpus "$(DATA)/corpus/gltf" $(BENCH_FLAGS)

# cglm's headers are the system's, or else Debian's, unpacked into .deps. ONLY="WORKLOAD [N]" runs one workload.
bench-scene: setup
	@[ -d .deps/cglm ] || echo '#include <cglm/cglm.h>' | $(CC) -E - >/dev/null 2>&1 || \
		(cd .deps && apt-get download libcglm-dev && dpkg --extract libcglm-dev_*.deb cglm) || \
		{ echo "Install cglm's headers, and try again." >&2; exit 1; }
	@$(CONFIGURE) -B build
	$(CMAKE) --build build --parallel $(JOBS) --target bench-scene
	scripts/with_node.sh bench build/bin/bench-scene bench/scene/peers.js build/bench/scene.tsv $(ONLY)

# MODEL=FILE, an animated one, adds the crowd.
bench-gltf: configure
	$(CMAKE) --build build --parallel $(JOBS) --target bench-gltf
	build/bin/bench-gltf $(MODEL)

# MODEL=FILE casts against another model.
.PHONY: bench-raycast
bench-raycast: setup
	@scripts/setup.sh bench/raycast/environment.yml .deps/embree
	@$(CONFIGURE) -B build
	$(CMAKE) --build build --parallel $(JOBS) --target bench-raycast
	build/bin/bench-raycast "$(or $(MODEL),$(DATA)/corpus/places/arena.glb)"

.PHONY: bench-formats
bench-formats: configure
	$(CMAKE) --build build --parallel $(JOBS) --target diorama-cli
	@scripts/setup.sh environment-assimp.yml .deps/assimp
	.deps/assimp/bin/python -B bench/formats/beside_assimp.py $(BENCH_FLAGS)

bench-growth: configure
	$(CMAKE) --build build --parallel $(JOBS) --target bench-growth diorama-cli
	build/bin/bench-growth
	python3 -B bench/growth/rendering.py build/bin/diorama $(BENCH_FLAGS)

TEMPORAL_MODELS ?= CesiumMan Fox GlamVelvetSofa AlphaBlendModeTest MetalRoughSpheresNoTextures
.PHONY: bench-temporal
bench-temporal: configure
	$(CMAKE) --build build --parallel $(JOBS) --target bench-temporal
	@mkdir -p build/bench
	build/bin/bench-temporal build/bench $(foreach m,$(TEMPORAL_MODELS),"$(DATA)/corpus/gltf/$m/glTF-Binary/$m.glb")

.PHONY: bench-lights
bench-lights: configure
	$(CMAKE) --build build --parallel $(JOBS) --target bench-lights
	@mkdir -p build/bench
	build/bin/bench-lights build/bench/lights.tsv $(FRAMES) && cat build/bench/lights.tsv

# On the CPU, Mitsuba compiles with the LLVM that came with lavapipe.
.PHONY: bench-trace
bench-trace: configure
	$(CMAKE) --build build --parallel $(JOBS) --target diorama-cli
	@[ -d .deps/mitsuba/mitsuba ] || python3 -m pip install --quiet --target .deps/mitsuba mitsuba==3.9.1
	DRJIT_LIBLLVM_PATH="$(firstword $(wildcard $(ENV)/lib/libLLVM.so*))" PYTHONPATH=.deps/mitsuba \
		python3 -B bench/trace/beside_mitsuba.py --corpus "$(DATA)/corpus"

# pyrender asks for a PyOpenGL that is too old to upload a texture.
.PHONY: bench-views
bench-views: installable
	@[ -d .deps/views/pyrender ] || { python3 -m pip install --quiet --target .deps/views mujoco-warp==4.2.0 pyrender==0.1.45 && \
		python3 -m pip install --quiet --upgrade --target .deps/views PyOpenGL==3.1.10; }
	python3 -m pip install --quiet --upgrade --no-deps --target .deps/views .
	PYTHONPATH=.deps/views python3 -B bench/views/beside_peers.py build/bench/views.tsv --corpus "$(DATA)/corpus" $(BENCH_FLAGS)

# The next two need Cargo for Bevy, unless BENCH_FLAGS="--subjects ..." leaves it out.
INSTALL_BEVY = $(if $(findstring --subjects,$(BENCH_FLAGS)),$(if $(filter bevy meshlets,$(BENCH_FLAGS)),,:)) \
	cargo install --quiet --locked --path bench/gpu/bevy --target-dir .deps/bevy --root build --force

# CHARACTER is the crowd's model.
CHARACTER ?= $(DATA)/corpus/gltf/CesiumMan/glTF-Binary/CesiumMan.glb
.PHONY: bench-gpu
bench-gpu: configure
	$(CMAKE) --build build --parallel $(JOBS) --target bench-gpu-diorama bench-gpu-floor
	$(INSTALL_BEVY)
	@scripts/setup.sh environment-python.yml .deps/python
	scripts/with_node.sh bench .deps/python/bin/python -B bench/gpu/run.py build/bench/gpu.tsv --bin build/bin \
		--environment "$(ENV)" --character "$(CHARACTER)" $(BENCH_FLAGS)

# PLACES is a folder of models, panoramas and references, with a views.tsv.
PLACES ?= $(DATA)/corpus/places
.PHONY: bench-denoised bench-places
bench-denoised: configure
	$(CMAKE) --build build --parallel $(JOBS) --target diorama-cli
	@scripts/setup.sh bench/trace/environment.yml .deps/denoised
	@.deps/denoised/bin/python -m pip install --quiet bpy==5.0.1 pillow
	.deps/denoised/bin/python -B bench/trace/beside_cycles.py build/bench/denoised.tsv --diorama build/bin/diorama \
		--places "$(PLACES)" --oidn .deps/denoised/lib/libOpenImageDenoise.so.2 $(BENCH_FLAGS)

bench-places: configure
	$(CMAKE) --build build --parallel $(JOBS) --target bench-places-diorama
	$(INSTALL_BEVY)
	@scripts/setup.sh environment-python.yml .deps/python
	.deps/python/bin/python -B bench/gpu/places.py build/bench/places.tsv --bin build/bin \
		--environment "$(ENV)" --places "$(PLACES)" $(BENCH_FLAGS)

# The manual as a searchable site, in build/site.
.PHONY: docs
docs:
	python3 -B scripts/build_site.py

# ---- Browsers. Nothing above needs this toolchain. ----

WEB_PATH := PATH="$(CURDIR)/.deps/web/bin:$$PATH" EM_BINARYEN_ROOT="$(CURDIR)/.deps/binaryen"
WEB_TOOLCHAIN := $(CURDIR)/.deps/web/lib/emscripten-4.0.9/cmake/Modules/Platform/Emscripten.cmake

.PHONY: setup-web web test-web lint-rust

setup-web: setup
	@scripts/setup.sh environment-web.yml .deps/web
	@scripts/setup.sh environment-binaryen.yml .deps/binaryen
	@scripts/fetch_sources.sh .deps/sources
	@scripts/with_node.sh web true

web: setup-web
	@$(WEB_PATH) $(CONFIGURE) -B build/web --toolchain "$(WEB_TOOLCHAIN)"
	$(WEB_PATH) $(CMAKE) --build build/web --parallel $(JOBS) $(if $(TARGETS),--target $(TARGETS))

# Needs Chromium, on PATH or in the variable CHROMIUM. DIORAMA_TEST_FULL=1 adds the second back end, the whole corpus, all
# the suites, and the viewer in Firefox, under Xvfb, if that is on PATH.
WEB_TESTS = DIORAMA_SHARED_DIR="$(DATA)" scripts/with_node.sh tests/web node --test \
	--test-timeout=$(if $(DIORAMA_TEST_FULL),3600000,900000) --test-concurrency=$(JOBS)
FULL_FIREFOX = $(if $(DIORAMA_TEST_FULL),$(shell command -v firefox-esr || command -v firefox))
test-web: all
	$(MAKE) web TARGETS="all probe render_suites $(if $(DIORAMA_TEST_FULL),suites)"
	$(CMAKE) --build build --target list_shaders
	$(WEB_TESTS) tests/web/*.test.js
	$(if $(FULL_FIREFOX),FIREFOX="$(FULL_FIREFOX)" xvfb-run -a env $(WEB_TESTS) tests/web/element.test.js tests/web/viewer.test.js)

# The viewer's download and its time to a first picture, beside model-viewer's. It needs Chromium too.
WEB_MODELS ?= Fox CesiumMan
.PHONY: bench-web
bench-web: configure web
	scripts/with_node.sh bench/web node bench/web/first_picture.js build/web/site \
		$(foreach m,$(WEB_MODELS),"$(DATA)/corpus/gltf/$m/glTF-Binary/$m.glb")

# The Bevy peer is only formatted, since checking it means compiling Bevy.
lint-rust: setup-web
	$(WEB_PATH) rustfmt --check --edition 2024 --config max_width=120,use_small_heuristics=Max $$(git ls-files '*.rs')
	$(WEB_PATH) cargo clippy --quiet --locked --manifest-path src/gpu/backend/gles/naga/Cargo.toml \
		--target wasm32-unknown-unknown --target-dir .deps/clippy -- -D warnings
	$(WEB_PATH) cargo clippy --quiet --locked --manifest-path tests/translate/Cargo.toml --target-dir .deps/clippy -- -D warnings

# ---- Windows, cross-built on Debian. docs/platforms.md tells more. ----

MINGW_PATH := PATH="$(CURDIR)/.deps/mingw/bin:$(ENV)/bin:$$PATH"
WITH_WINE := WINEPATH="$(CURDIR)/.deps/windows/bin" $(CURDIR)/tests/windows/wine/with_wine.sh

.PHONY: setup-mingw configure-windows windows windows-suites test-windows check-ports

setup-mingw: setup
	@scripts/setup.sh environment-windows.yml .deps/mingw

configure-windows: setup-mingw
	@$(MINGW_PATH) scripts/windows/build_dependencies.sh .deps/windows "$(ENV)/share/ufbx"
	@$(MINGW_PATH) $(CONFIGURE) -B build/windows --toolchain cmake/MinGW.cmake -DCMAKE_CROSSCOMPILING_EMULATOR=wine \
		-DCMAKE_PREFIX_PATH="$(CURDIR)/.deps/windows" -DDIORAMA_BUNDLE_FROM="$(CURDIR)/.deps/windows"

# Writes build/windows/diorama-VERSION-windows-x86_64.zip.
windows: configure-windows
	$(MINGW_PATH) $(CMAKE) --build build/windows --parallel $(JOBS) --target installable
	$(MINGW_PATH) cpack --config build/windows/CPackConfig.cmake -B build/windows

windows-suites: configure-windows
	$(MINGW_PATH) $(CMAKE) --build build/windows --parallel $(JOBS)

# ONLY=REGEX chooses among the suites. The zip's pictures are compared with those of the build for Linux.
test-windows: windows windows-suites all
	$(MINGW_PATH) $(WITH_WINE) env $(CTEST) --test-dir build/windows --label-exclude long --tests-regex '$(or $(ONLY),.)'

# Compiles for Windows and macOS with no dependency built, and checks the workflow for real machines.
check-ports: configure setup-mingw
	@scripts/setup.sh /dev/null .deps/zig zig=0.15 actionlint=1.7
	python3 -B scripts/check_ports.py
	.deps/zig/bin/actionlint

# ---- Installing. docs/installing.md tells what goes where. ----

PREFIX ?= /usr/local
INSTALL_BUILD := $(CMAKE) --install $(BUILD) --prefix "$(PREFIX:~/%=$(HOME)/%)"

.PHONY: installable install package wheel test-package baseline

installable: configure
	$(CMAKE) --build $(BUILD) --parallel $(JOBS) --target installable

install: installable
	$(INSTALL_BUILD)
	$(INSTALL_BUILD) --component driver

# These two write an archive and a wheel into build/ that also run on systems older than this one.
package:
	scripts/make_portable.sh installable
	.deps/portable/bin/cpack --config build/portable/CPackConfig.cmake -B build

wheel:
	DIORAMA_PORTABLE=1 python3 -m pip wheel --no-deps --wheel-dir build .

# Needs gcc, clang, git, groff, zsh and fish. DIORAMA_TEST_FULL=1 adds `make package` and `make wheel`.
test-package: installable
	$(QUICK_SHADERS) JOBS=$(JOBS) python3 -B -m unittest discover --start-directory tests/package

# Needs pip, and clang for the check of the binding.
.PHONY: test-python python-binding
test-python: installable
	@scripts/setup.sh environment-lint.yml .deps/lint
	$(QUICK_SHADERS) JOBS=$(JOBS) tests/python/run.sh

python-binding: setup
	@scripts/setup.sh environment-lint.yml .deps/lint
	python3 -B scripts/interface/python_binding.py >.deps/binding.py
	mv .deps/binding.py python/diorama/_c.py

# Lists what has changed for the worse, and then records today's interface. Needs clang.
baseline: installable python-binding
	rm -rf build/baseline
	DESTDIR= $(CMAKE) --install build --prefix build/baseline >/dev/null
	python3 -B scripts/interface/check.py build/baseline --write

clean:
	rm -rf build demo.png

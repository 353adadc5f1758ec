# What `make` installs into .deps/env. scripts/setup.sh reads one package from each "  - " line under dependencies.
# A line that ends in a selector, such as "# [linux]", counts only on that platform.
name: diorama
channels:
  - conda-forge
dependencies:
  - cmake>=3.25
  - ninja
  - pkg-config
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - libvulkan-loader  # [linux]
  - mesa-lavapipe=26.2  # [linux]
  # lavapipe's LLVM loads libxml2. This build of it does without ICU, whose data is 32 MB.
  - libxml2-16=2.15.4=hbdfff7e_1  # [linux64]
  - glfw=3.5
  - jansson=2.15
  - libpng=1.6
  - zlib
  - libdeflate=1
  - libjpeg-turbo=3
  - libwebp-base=1.6
  - dav1d-dev=1.5
  - expat=2
  - openexr=3.4
  - zstd=1.5
  - meshoptimizer=1.0
  - draco=1.5.7
  - freetype=2.14
  - cmocka=2.0

# What `make bench-denoised` installs into .deps/denoised. Blender's module is built for this version of Python.
name: diorama-denoised
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - openimagedenoise=2

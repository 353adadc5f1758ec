# What `make bench-formats` installs into .deps/assimp.
name: diorama-assimp
channels:
  - conda-forge
dependencies:
  - assimp=6.0
  - python=3.12
  - numpy=2

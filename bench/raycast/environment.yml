# The peer of `make bench-raycast`, which installs it into .deps/embree.
name: diorama-embree
channels:
  - conda-forge
dependencies:
  - embree=4

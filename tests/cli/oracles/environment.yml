# What the tests of this folder install into .deps/readers, beside the packages that with_readers.sh names.
name: diorama-readers
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - numpy
  - pillow
  - ffmpeg

# What `make docs` installs into .deps/docs. mkdocstrings lays out long signatures with ruff.
name: diorama-docs
channels:
  - conda-forge
dependencies:
  - python=3.12
  - mkdocs=1.6
  - mkdocs-material=9.7
  - mkdocstrings-python=2
  - doxygen=1.18
  - ruff

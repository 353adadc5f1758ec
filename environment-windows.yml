# What `make windows` installs into .deps/mingw: MinGW-w64 for the Universal C Runtime, what dav1d is built with, and
# LLVM, which writes the import library and stands in for Visual Studio in the tests.
name: diorama-windows
channels:
  - conda-forge
dependencies:
  - gcc_impl_win-64=15
  - gxx_impl_win-64=15
  - meson
  - nasm
  - pip
  - llvm-tools=22
  - clang=22
  - lld=22

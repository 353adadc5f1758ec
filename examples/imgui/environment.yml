# Dear ImGui for `make example-imgui`, which installs it into .deps/imgui.
name: diorama-imgui
channels:
  - conda-forge
dependencies:
  - imgui=1.92

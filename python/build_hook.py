"""Puts what `make install` installs into the wheel: the library, the command, their dependencies and the CPU driver."""

import os
import platform
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface  # type: ignore[import-not-found]

# A process loads one library of each name, and Python or numpy may have loaded an older one than ours. So ours get
# names of their own, as auditwheel would give them. These are looked for by name, or must be shared with the system.
KEEP_THEIR_NAMES = re.compile(r"lib(diorama|wgpu_native|vulkan|gcc_s|drm|X|xcb|xshmfence|wayland)")
BUNDLE = "lib/diorama"

IS_MACOS = platform.system() == "Darwin"
IS_PORTABLE = bool(os.environ.get("DIORAMA_PORTABLE"))  # `make wheel` sets it
MAKE, DEPENDENCIES = ("scripts/make_portable.sh", ".deps/portable") if IS_PORTABLE else ("make", ".deps/env")


def install(root: Path, prefix: Path) -> None:
    # pip hides the user's packages while it builds, and `make` may need pip itself.
    environment = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    subprocess.run([MAKE, "install", f"PREFIX={prefix}", "DESTDIR="], cwd=root, env=environment, check=True)
    variables = {
        "TEMPORARY_DIRECTORY": prefix,
        "DIORAMA_BUNDLE_DIR": BUNDLE,
        "DIORAMA_LICENCE_DIR": "share/licenses/diorama",
        "DIORAMA_ENVIRONMENT": root / DEPENDENCIES,
    }
    definitions = [f"-DCPACK_{name}={value}" for name, value in variables.items()]
    add_licences = [root / DEPENDENCIES / "bin/cmake", *definitions, "-P", root / "cmake/install/StageArchive.cmake"]
    subprocess.run([str(word) for word in add_licences], check=True)


def patchelf(*arguments: str | Path) -> list[str]:
    return subprocess.check_output(["patchelf", *arguments], text=True).split()


def own_name(name: str) -> str:
    return name if KEEP_THEIR_NAMES.match(name) else name.replace(".so", "-diorama.so", 1)


def copy_with_dependencies(prefix: Path, path: str, package: Path) -> None:
    """A wheel holds no links, so each library is copied once, under the name that is asked for."""
    copy = package / Path(path).with_name(own_name(Path(path).name))
    if copy.exists():
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(prefix / path, copy)
    needed = [name for name in patchelf("--print-needed", copy) if (prefix / BUNDLE / "lib" / name).exists()]
    changes = [word for name in needed if own_name(name) != name for word in ("--replace-needed", name, own_name(name))]
    if changes:
        patchelf(*changes, copy)
    if copy.name != Path(path).name:
        patchelf("--set-soname", copy.name, copy)
    for name in needed:
        copy_with_dependencies(prefix, f"{BUNDLE}/lib/{name}", package)


def gather_for_linux(prefix: Path, package: Path) -> None:
    opened_at_run_time = [f"{BUNDLE}/lib/libvulkan.so.1", f"{BUNDLE}/lib/libvulkan_lvp.so"]
    for path in ["bin/diorama", "lib/libdiorama.so.0", *opened_at_run_time]:
        copy_with_dependencies(prefix, path, package)
    shutil.copytree(prefix / BUNDLE / "share", package / BUNDLE / "share")
    with (prefix / "share/licenses/diorama/BUNDLED").open("a", encoding="utf-8") as notice:
        notice.write("\nIn this wheel, patchelf has changed the names that the libraries know each other by.\n")


def gather_for_macos(prefix: Path, package: Path) -> None:
    """Metal needs no driver, and the libraries keep their names, since changing one would break its signature."""
    paths = ["bin/diorama", "lib/libdiorama.0.dylib"]
    while paths:
        path = paths.pop()
        if (prefix / path).exists() and not (package / path).exists():
            (package / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(prefix / path, package / path)
            listing = subprocess.check_output(["otool", "-L", prefix / path], text=True)
            paths += [f"{BUNDLE}/lib/{name}" for name in re.findall(r"@rpath/(\S+)", listing)]


def platform_tag() -> str:
    """Tells pip the oldest system that can run the wheel. scripts/make_portable.sh chooses the portable one's."""
    if IS_MACOS:
        major = "11" if IS_PORTABLE else platform.mac_ver()[0].split(".")[0]
        return f"macosx_{major}_0_{platform.machine()}"
    return f"manylinux_2_28_{platform.machine()}" if IS_PORTABLE else re.sub(r"\W", "_", sysconfig.get_platform())


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory()
        prefix, package = Path(self.work.name, "prefix"), Path(self.work.name, "package")
        install(Path(self.root), prefix)
        (gather_for_macos if IS_MACOS else gather_for_linux)(prefix, package)
        shutil.copytree(prefix / "share/licenses", package / "share/licenses")
        build_data["force_include"][str(package)] = "diorama_native"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()

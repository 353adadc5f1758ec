"""Which packages scripts/setup.sh asks for on each platform, told by a mock of micromamba."""

import unittest

from installed import BARE, ROOT, PackageTest, run

ENVIRONMENT = """dependencies:
  - everywhere=1.*
  - any-linux  # [linux]
  - x86=2=build_0  # [linux64]
  - mac  # [osx]
"""
EXPECTED = {
    "Linux x86_64": ["everywhere=1.*", "any-linux", "x86=2=build_0"],
    "Linux aarch64": ["everywhere=1.*", "any-linux"],
    "Darwin arm64": ["everywhere=1.*", "mac"],
}


class Selectors(PackageTest):
    def mock(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def test_each_platform_gets_its_own_packages(self):
        (self.folder / "environment.yml").write_text(ENVIRONMENT)
        self.mock("micromamba", 'mkdir prefix; echo "$@"')
        env = BARE | {"PATH": f"{self.folder}:{BARE['PATH']}"}
        for platform, packages in EXPECTED.items():
            with self.subTest(platform):
                self.mock("uname", f"echo {platform}")
                asked = run(ROOT / "scripts/setup.sh", "environment.yml", "prefix", cwd=self.folder, env=env)
                self.assertEqual(asked.partition("conda-forge")[2].split(), packages)


if __name__ == "__main__":
    unittest.main()

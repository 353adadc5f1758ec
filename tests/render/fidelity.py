"""Scores the command's pictures against the public path-traced references, with scripts/fidelity.py.

They must beat what picking the best other rasteriser for each picture gives, and all of them must average 32.5 dB.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ["DIORAMA_SHARED_DIR"])
SAMPLE = ["Box", "TransmissionRoughnessTest"]


def main():
    if not (DATA / "corpus/fidelity").is_dir():
        return 77
    prefix = ROOT / ".deps/python"
    subprocess.run([ROOT / "scripts/setup.sh", ROOT / "environment-python.yml", prefix], check=True)
    flags = ["--data", DATA, "--diorama", Path(os.environ["DIORAMA_BIN_DIR"], "diorama"), "--beat-peers"]
    flags += ["--at-least", "32.5"] if os.environ.get("DIORAMA_TEST_FULL") else SAMPLE
    return subprocess.call([prefix / "bin/python", "-B", ROOT / "scripts/fidelity.py", *flags])


if __name__ == "__main__":
    sys.exit(main())

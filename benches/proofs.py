"""Makes and checks proofs on every core, and compares the figures with their targets.

Usage: proofs.py NOUGHTS [WORD...]
With words, only the claims that contain one are run.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# A game, its value, and the targets: seconds to make, seconds to check, and gzipped megabytes.
CLAIMS = [
    ("4x4 --set size=5x5 --set line=4", "draw", (5, 1, math.inf)),
    ("4x4 --set size=6x5 --set line=4", "win", (5, 1, math.inf)),
    ("4x4 --set size=7x7 --set line=5", "draw", (600, 300, math.inf)),
    ("connect4", "win", (600, 300, math.inf)),
    ("qubic", "win", (60, 5, 2)),
    ("4d", "win", (150, 30, 3)),
]


def timed(*arguments: str) -> tuple[Any, float]:
    began = time.monotonic()
    output = subprocess.check_output([sys.argv[1], *arguments, "--json"])
    return json.loads(output), time.monotonic() - began


def meets_targets(game: str, value: str, targets: tuple[float, ...], file: Path) -> bool:
    _, making = timed("solve", *game.split(), "--proof", str(file))
    checked, checking = timed("verify", str(file))
    size = file.stat().st_size / 1e6
    figures = zip((making, checking, size), targets, strict=True)
    met = checked["value"] == value and all(figure <= target for figure, target in figures)
    print(
        f"{game:32} {checked['value']:5} made in {making:6.2f} s, checked in {checking:6.2f} s,"
        f" {size:6.3f} MB, {checked['positions']:,} positions{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    words = sys.argv[2:] or [""]
    chosen = [claim for claim in CLAIMS if any(word in claim[0] for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        results = [meets_targets(*claim, Path(folder, "proof.gz")) for claim in chosen]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

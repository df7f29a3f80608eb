"""The moves a second of random games under `grid`'s options, as a share of `gomoku`'s.

python3 benches/playouts.py target/release/noughts
"""

import json
import subprocess
import sys
from typing import Any

TARGETS = {"gomoku": 1.0, "connect6": 0.5, "caro": 0.5, "renju": 0.25}
ROUNDS = 5


def run(*arguments: str) -> dict[str, Any]:
    return dict(json.loads(subprocess.check_output([sys.argv[1], *arguments, "--json"])))


def mean_length(variant: str) -> float:
    played = run("arena", variant, "random", "--games", "10000", "--seed", "1")
    moves = sum(int(length) * games for length, games in played["lengths"].items())
    return float(moves / played["games"])


if __name__ == "__main__":
    rounds = [run("bench", *TARGETS, "--round", "0.1")["results"] for _ in range(ROUNDS)]
    rates = {
        name: mean_length(name) * max(results[place]["playouts_per_s"] for results in rounds)
        for place, name in enumerate(TARGETS)
    }
    for name, rate in rates.items():
        share = rate / rates["gomoku"]
        print(f"{name:9}{rate / 1e6:4.0f} M moves/s, {share:4.0%} (target {TARGETS[name]:.0%})")

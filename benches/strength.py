"""Plays the stock bots against each other, at 0.3 s a move on one thread.

python3 benches/strength.py target/release/noughts GAMES [VARIANT]...
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VARIANTS = [
    str(ROOT / "examples/pente.toml"),
    str(ROOT / "examples/connect6.toml"),
    "order-chaos",
    *map(str, sorted(ROOT.glob("tests/games/*.toml"))),
]
# The stronger bot, the weaker one, and the score that the stronger should reach.
MATCHES = [("best", "easy", 0.9), ("best", "medium", 0.75), ("hard", "medium", 0.5)]


def score(variant: str, stronger: str, weaker: str) -> float:
    flags = ["--games", sys.argv[2], "--seed", "1", "--time", "0.3", "--threads", "1", "--json"]
    command = [sys.argv[1], "arena", variant, stronger, weaker, *flags]
    players = json.loads(subprocess.check_output(command))["players"]
    return float(next(player["score"] for player in players if player["name"] == stronger))


if __name__ == "__main__":
    print("| |", *(f"`{a}` against `{b}` (target {goal:.0%}) |" for a, b, goal in MATCHES))
    for variant in sys.argv[3:] or VARIANTS:
        scores = [f"{score(variant, a, b):.0%} |" for a, b, _ in MATCHES]
        print(f"| {Path(variant).stem} |", *scores, flush=True)

"""Plays each step of `best:skill=N` against the one below, and prints its scores.

Usage: ladder.py NOUGHTS GAMES SECONDS [STEP...]
"""

import json
import subprocess
import sys

VARIANTS = ["connect4", "gomoku", "ultimate", "4d"]


def score(noughts: str, variant: str, step: int, games: str, seconds: str) -> float:
    bots = [f"best:skill={step},name=higher", f"best:skill={step - 1},name=lower"]
    flags = ["--games", games, "--time", seconds, "--threads", "1", "--seed", "1", "--json"]
    command = [noughts, "arena", variant, *bots, *flags]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return float(next(bot["score"] for bot in report["players"] if bot["name"] == "higher"))


def main() -> None:
    noughts, games, seconds, *steps = sys.argv[1:]
    print("| step |", " | ".join(f"`{variant}`" for variant in VARIANTS), "|")
    for step in map(int, steps) if steps else range(2, 11):
        scores = (f"{score(noughts, variant, step, games, seconds):.0%}" for variant in VARIANTS)
        print(f"| {step} |", " | ".join(scores), "|", flush=True)


if __name__ == "__main__":
    main()

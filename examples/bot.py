"""Plays any variant at random: noughts play 3x3 -p "exec:command=python3 bot.py"."""

import json
import random
import sys
from typing import Any


def choose(position: dict[str, Any], rng: random.Random) -> str:
    """Pick one of the legal moves. `position["marks"]` has the board."""
    legal: list[str] = position["legal"]
    return rng.choice(legal)


for line in sys.stdin:
    event = json.loads(line)
    if event["event"] == "turn":
        move = choose(event["position"], random.Random(event["seed"]))
        print(json.dumps({"command": "move", "move": move}), flush=True)
    elif event["event"] == "ended":
        print("winners:", event["winners"], file=sys.stderr)

"""Times reviews, puzzles, and the list of 100,000 saved games.

Usage: review.py NOUGHTS
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing

GAMES_REVIEWED = 10
PUZZLES = 30
GAMES_SAVED = 100_000


def timed(*arguments: object, feed: str = "") -> tuple[str, float]:
    command = [sys.argv[1], *map(str, arguments)]
    began = time.monotonic()
    done = subprocess.run(command, input=feed, capture_output=True, text=True, check=True)
    return done.stdout, time.monotonic() - began


def reviews(file: str) -> None:
    timed(
        "arena", "connect4", "hard", "medium", "--games", GAMES_REVIEWED, "--seed", 1, "--out", file
    )
    for game in range(1, GAMES_REVIEWED + 1):
        output, seconds = timed("review", file, "--game", game, "--json")
        moves = json.loads(output)["moves"]
        unknown = [
            n for n, move in enumerate(moves, 1) if "unknown" in (move["before"], move["after"])
        ]
        first = max(unknown, default=0) + 1
        print(f"review of {len(moves)} moves: {seconds:.1f} s, proved from move {first} on")


def puzzles() -> None:
    for variant in ["connect4", "qubic", "gomoku"]:
        times = [
            timed("puzzle", variant, "--in", 3, "--seed", n, "--json")[1] for n in range(PUZZLES)
        ]
        print(f"win in 3 at {variant}: {max(times):.2f} s at most")


def saved_games(home: str) -> None:
    timed("play", "-p", "human", "-p", "human", feed="0,0\n1,0\n0,1\n1,1\n0,2\n")
    copies = [(number,) for number in range(2, GAMES_SAVED + 1)]
    with closing(sqlite3.connect(f"{home}/noughts.db")) as db, db:
        db.executemany(
            "INSERT INTO games SELECT ?, ended_at, variant, record FROM games WHERE id = 1", copies
        )
        db.executemany(
            "INSERT INTO seats SELECT ?, seat, name, profile, score FROM seats WHERE game = 1",
            copies,
        )
    for arguments in [["games"], ["games", "--player", "nobody"], ["games", "--json"], []]:
        print(f"noughts {' '.join(arguments)}: {timed(*arguments)[1]:.3f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NOUGHTS_HOME"] = home
        reviews(f"{home}/games.jsonl")
        puzzles()
        saved_games(home)


if __name__ == "__main__":
    main()

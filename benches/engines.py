"""Plays `best` against Gomocup engines at five in a row on 20x20, at 0.3 s a move on one thread.

Each opening of the book is played from both sides, and then again in each of its mirror images,
until there are enough games.
"""

import argparse
import itertools
import re
import shlex
import subprocess
import tempfile
from pathlib import Path


def images(book: str) -> list[str]:
    """The board has an even size, so its middle is between the offsets -1 and 0."""
    rows = [[int(it) for it in re.findall(r"-?\d+", line)] for line in book.splitlines()]
    openings = []
    for turn, across, down in itertools.product((False, True), repeat=3):
        for row in filter(None, rows):
            cells = zip(row[::2], row[1::2], strict=True)
            mirrored = [(-1 - x if across else x, -1 - y if down else y) for x, y in cells]
            openings.append(", ".join(f"{y},{x}" if turn else f"{x},{y}" for x, y in mirrored))
    return openings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("noughts")
    parser.add_argument("book", type=Path, help="Gomocup's offsets, an opening on each line")
    parser.add_argument("engines", type=Path, nargs="+")
    parser.add_argument("--games", default="200")
    parser.add_argument("--out", type=Path, help="a folder for the games, to resume from")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "book.txt")
        book.write_text("\n".join(images(arguments.book.read_text())))
        for engine in arguments.engines:
            record = Path(arguments.out or folder, f"{engine.name}.jsonl")
            peer = f"gomocup:name=peer,command={shlex.quote(str(engine.resolve()))}"
            match = ["gomoku", "best", "--against", peer, "--set", "size=20x20", "--seed", "1"]
            budget = ["--time", "0.3", "--threads", "1", "--games", arguments.games]
            files = ["--book", str(book), "--out", str(record)]
            print(engine.name, flush=True)
            subprocess.run([arguments.noughts, "arena", *match, *budget, *files], check=True)


if __name__ == "__main__":
    main()

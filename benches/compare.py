#!/usr/bin/env python3
"""Installs the peers in a temporary folder, measures them beside noughts, and prints the tables.

Needs cargo, Python 3.10 or later, and Linux or macOS. Run it on an idle machine.
"""

import argparse
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
VARIANTS = ["3x3", "connect4", "ultimate", "qubic", "gomoku", "4d"]
OPEN_SPIEL_TARGETS = {"qubic": 50, "gomoku": 30, "4d": 100}
PARTS = ["speed", "boards", "solver", "matches"]


def run(*command: object, feed: str = "") -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=feed, stdout=subprocess.PIPE, text=True, check=True).stdout


def timed(*command: object, feed: str = "") -> tuple[list[str], float]:
    """The lines of a command's output, and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    lines = run(*command, feed=feed).splitlines()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return lines, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def figures(output: str) -> dict[str, list[float]]:
    rows = (line.split() for line in output.splitlines())
    return {name: [float(number) for number in numbers] for name, *numbers in rows}


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def exact_score(answer: dict[str, Any], game: str) -> int:
    """As the peer counts: one more than the marks that the winner has left at the end."""
    marks = len(game.split()) + int(answer["length"] or 0)
    return {"win": 1, "draw": 0, "loss": -1}[answer["value"]] * (22 - (marks + 1) // 2)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def rate(value: float) -> str:
    return f"{value / 1e6:.3g} M" if value >= 999_500 else f"{value / 1e3:.3g} k"


def against(value: float, target: float, unit: str = "×") -> tuple[str, str]:
    return f"{value:.3g}{unit}", f"{target}{unit}" + ("" if value >= target else ", **missed**")


class Comparison:
    def __init__(self, folder: Path, noughts: Path) -> None:
        self.folder, self.noughts = folder, noughts
        self.crates, self.single_games = folder / "target/release/crates", folder / "single_games"
        self.open_spiel = [folder / "venv/bin/python", BENCH / "open_spiel_peer.py"]

    def install(self) -> None:
        folder = self.folder
        shutil.copytree(BENCH / "peers", folder, dirs_exist_ok=True)
        manifest = shutil.copy2(folder / "manifest.toml", folder / "Cargo.toml")
        run(
            "cargo",
            "build",
            "-q",
            "--release",
            "--manifest-path",
            manifest,
            "--target-dir",
            folder / "target",
        )
        native = ["-Copt-level=3", "-Ccodegen-units=1", "-Ctarget-cpu=native"]
        run("rustc", "--edition=2024", *native, folder / "single_games.rs", "-o", self.single_games)
        run(sys.executable, "-m", "venv", folder / "venv")
        run(folder / "venv/bin/pip", "install", "--quiet", "open-spiel==2.0.2")

    def bench(self, *variants: object) -> list[dict[str, float]]:
        return list(json.loads(run(self.noughts, "bench", "--json", *variants))["results"])

    def speed(self) -> None:
        ours = dict(zip(VARIANTS, self.bench(*VARIANTS)))
        board_game, loops = figures(run(self.crates)), figures(run(self.single_games))
        heading("work, each second", "game", "noughts", "peer", "its rate", "ratio", "target")

        def compare(
            work: str, key: str, variant: str, peer: str, theirs: float, target: float
        ) -> None:
            own = ours[variant][key]
            row(work, f"`{variant}`", rate(own), peer, rate(theirs), *against(own / theirs, target))

        for variant, (_, simulations) in board_game.items():
            compare("simulations", "mcts_sims_per_s", variant, "`board-game`", simulations, 3)
        for variant, target in OPEN_SPIEL_TARGETS.items():
            theirs = float(run(*self.open_spiel, "speed", variant))
            compare("simulations", "mcts_sims_per_s", variant, "OpenSpiel", theirs, target)
        for variant, (playouts, _) in board_game.items():
            compare("playouts", "playouts_per_s", variant, "`board-game`", playouts, 2)
        for variant, (playouts, _) in loops.items():
            compare("playouts", "playouts_per_s", variant, "single-game loop", playouts, 0.8)
        heading("game", "two threads against one", "target")
        for variant, result in ours.items():
            row(f"`{variant}`", *against(result["two_thread_gain"], 1.7))

    def boards(self) -> None:
        heading("board", "playouts a second", "simulations a second")
        files = sorted((BENCH / "variants").glob("*.toml"))
        for file, result in zip(files, self.bench(*files)):
            row(f"`{file.stem}`", rate(result["playouts_per_s"]), rate(result["mcts_sims_per_s"]))

    def seeded_position(self, rng: random.Random, length: int) -> str:
        """A random game of connect four that is neither over nor won by the next move."""
        while True:
            columns = rng.sample([column for column in range(7) for _ in range(6)], length)
            heights, marks, is_open = [0] * 7, [0, 0], True
            for ply, column in enumerate(columns):
                marks[ply % 2] |= 1 << 7 * column + heights[column]
                heights[column] += 1
            landings = [
                1 << 7 * column + height for column, height in enumerate(heights) if height < 6
            ]
            for board in marks + [marks[length % 2] | landing for landing in landings]:
                is_open &= not any(
                    board & board >> s & board >> 2 * s & board >> 3 * s for s in (1, 6, 7, 8)
                )
            if is_open:
                return " ".join(str(column + 1) for column in columns)

    def solver(self) -> None:
        rng, file = random.Random(1), self.folder / "positions.txt"
        games = [self.seeded_position(rng, length) for length in range(8, 29) for _ in range(10)]
        file.write_text("".join(f"{game}\n" for game in games))
        theirs, their_time = timed(self.crates, "solve", feed=file.read_text())
        solve = [self.noughts, "solve", "connect4", "--positions", file, "--exact", "--threads"]
        ours, our_time = timed(*solve, 1)
        scores = [exact_score(json.loads(line), game) for line, game in zip(ours, games)]
        if scores != list(map(int, theirs)):
            sys.exit("the two solvers disagree")
        heading("`connect4` positions", "noughts", "`connect-four-ai`", "ratio", "target")
        row(
            len(games),
            f"{our_time:.1f} s",
            f"{their_time:.1f} s",
            *against(their_time / our_time, 2),
        )

    def matches(self, games: int) -> None:
        heading("`best` against OpenSpiel", "wins", "draws", "losses", "score", "target")
        for variant in VARIANTS[1:]:
            wins, draws, losses = map(
                int, run(*self.open_spiel, "match", self.noughts, variant, games).split()
            )
            row(
                f"`{variant}`",
                wins,
                draws,
                losses,
                *against(100 * (wins + draws / 2) / games, 90, "%"),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=PARTS, action="append", help="measure this part; repeatable"
    )
    parser.add_argument(
        "--games", type=int, default=100, help="for each match; 100 take two hours in all"
    )
    parser.add_argument(
        "--noughts", type=Path, help="the binary to measure; default: a release build"
    )
    parser.add_argument("--keep", type=Path, help="install the peers in this folder, and keep them")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    target = BENCH.parent / "target"
    if not arguments.noughts:
        run(
            "cargo",
            "build",
            "--release",
            "--bin",
            "noughts",
            "--manifest-path",
            BENCH.parent / "Cargo.toml",
            "--target-dir",
            target,
        )
    with tempfile.TemporaryDirectory() as temporary:
        noughts = arguments.noughts or target / "release/noughts"
        comparison = Comparison((arguments.keep or Path(temporary)).resolve(), noughts.resolve())
        comparison.install()
        parts: list[Callable[[], None]] = [
            comparison.speed,
            comparison.boards,
            comparison.solver,
            lambda: comparison.matches(arguments.games),
        ]
        for name, measure in zip(PARTS, parts):
            if name in (arguments.only or PARTS):
                measure()


if __name__ == "__main__":
    main()

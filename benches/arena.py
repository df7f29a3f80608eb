"""Measures `noughts arena` against its targets. It needs Linux, and `open-spiel` from PyPI.

    cargo build --release && python3 benches/arena.py target/release/noughts

Rates are by the wall clock, so nothing else should be running.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyspiel

REPEATS = 3
TRIVIAL_BOT = "return { choose = function(game) return game:moves()[1] end }"

# What was measured, the target, and whether it was met.
Finding = tuple[str, str, bool]


@dataclass
class Run:
    games: int
    seconds: float
    peak_mib: float
    most_workers: int

    @property
    def rate(self) -> float:
        return self.games / self.seconds


class Bench:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder

    def run(self, arguments: str, watch: bool = False) -> Run:
        """Times a whole process. Watching its memory and workers takes some of the machine."""
        peak_kib = most_workers = 0
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            child = subprocess.Popen(
                [self.binary, *arguments.split(), "--json"],
                cwd=self.folder,
                env={**os.environ, "NOUGHTS_HOME": str(self.folder)},
                stdout=output,
            )
            while watch and child.poll() is None:
                kib, workers = look_at(child.pid)
                peak_kib, most_workers = max(peak_kib, kib), max(most_workers, workers)
                time.sleep(0.002)
            status, seconds = child.wait(), time.perf_counter() - started
            output.seek(0)
            standings = json.load(output)
        assert status == 0 and not any(player["forfeits"] for player in standings["players"])
        return Run(standings["games"], seconds, peak_kib / 1024, most_workers)

    def arena(self, arguments: str, watch: bool = False) -> Run:
        (self.folder / "games.jsonl").unlink(missing_ok=True)
        return self.run(f"arena {arguments} --seed 1", watch)

    def best(self, arguments: str) -> Run:
        return min((self.arena(arguments) for _ in range(REPEATS)), key=lambda run: run.seconds)

    def against_open_spiel(self) -> Iterator[Finding]:
        match = "3x3 random random --games 300000 --jobs 1"
        ours, recorded = self.best(match).rate, self.best(f"{match} --out games.jsonl").rate
        rates = {way.__name__: open_spiel_rate(way) for way in (python_loop, evaluate_bots)}
        theirs = max(rates.values())
        peers = ", ".join(f"{name} {rate:,.0f}" for name, rate in rates.items())
        yield (
            (
                f"random against random, 1 job: {ours:,.0f} games/s ({recorded:,.0f} with --out); "
                f"OpenSpiel: {peers}; {ours / min(rates.values()):.1f} times the slower, {ours / theirs:.1f} times the faster"
            ),
            "3 times",
            ours >= 3 * theirs,
        )

    def two_jobs(self) -> Iterator[Finding]:
        match = "connect4 mcts minimax --nodes 5000 --openings 2 --games 200"
        one, two = (self.best(f"{match} --jobs {jobs}").seconds for jobs in (1, 2))
        yield (
            f"searching bots: 1 job {one:.2f} s, 2 jobs {two:.2f} s; {one / two:.2f} times",
            "1.8 times",
            one >= 1.8 * two,
        )

    def growth(self) -> Iterator[Finding]:
        for variant in ("3x3", "connect4"):
            matches = [
                f"{variant} random random --jobs 1 --games {games} --out games.jsonl"
                for games in (100_000, 1_000_000)
            ]
            short, long = (self.best(match).seconds for match in matches)
            small, large = (self.arena(match, watch=True).peak_mib for match in matches)
            report = self.run("report games.jsonl", watch=True)
            yield (
                (
                    f"{variant}, 100,000 and 1,000,000 games: {short:.2f} s and {long:.2f} s, {small:.1f} and {large:.1f} MiB; "
                    f"a report on the million takes {report.seconds:.2f} s and {report.peak_mib:.1f} MiB"
                ),
                "at most 12 times the time and twice the memory",
                long <= 12 * short and large <= 2 * small,
            )

    def lua(self) -> Iterator[Finding]:
        bots = [f"bot{number}.lua" for number in range(40)]
        for bot in bots:
            (self.folder / bot).write_text(TRIVIAL_BOT)
        workers = self.arena(f"3x3 {' '.join(bots)} --games 4 --jobs 2", watch=True).most_workers
        yield (
            f"a round robin of 40 Lua bots on 2 jobs: {workers} workers at most",
            "4",
            0 < workers <= 4,
        )
        one, two = (
            self.best(f"3x3 bot0.lua bot1.lua --games 3000 --jobs {jobs}").rate for jobs in (1, 2)
        )
        yield (
            f"two trivial Lua bots: {one:,.0f} games/s on 1 job, {two:,.0f} on 2",
            "1,000 on 1 job",
            one >= 1000,
        )


def look_at(pid: int) -> tuple[int, int]:
    """A process's peak memory in KiB and its number of children, or zeros once it has ended."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        children = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
        return int(status.split("VmHWM:")[1].split()[0]), len(" ".join(children).split())
    except (OSError, IndexError):
        return 0, 0


def python_loop(game: pyspiel.Game, games: int) -> float:
    total = 0.0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        total += state.returns()[0]
    return total


def evaluate_bots(game: pyspiel.Game, games: int) -> float:
    """The bots and each game's loop are in C++ here."""
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    return sum(
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[0] for seed in range(games)
    )


def open_spiel_rate(way: Callable[[pyspiel.Game, int], float], games: int = 50_000) -> float:
    game, times = pyspiel.load_game("tic_tac_toe"), []
    for _ in range(REPEATS):
        started = time.perf_counter()
        way(game, games)
        times.append(time.perf_counter() - started)
    return games / min(times)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder))
        for part in (bench.against_open_spiel, bench.two_jobs, bench.growth, bench.lua):
            for measured, target, met in (
                part() if part.__name__ in sys.argv[2:] or not sys.argv[2:] else ()
            ):
                print(f"{'met   ' if met else 'MISSED'} {measured} (target: {target})", flush=True)
                missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

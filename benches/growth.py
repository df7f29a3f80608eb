"""Times commands on an input of a usual size and of ten times that, and gives their peak memory.

cargo build --release && python3 benches/growth.py target/release/noughts
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

FIRST_MOVE = "return { choose = function(game) return game:moves()[1] end }\n"


def board(size: int) -> str:
    return f"gomoku --set size=15x{15 * size} --set notation=numbers"


def cells_played(size: int) -> str:
    return f"think {board(size)} mcts --nodes 100000"


def cells_searched(size: int) -> str:
    return f"think {board(size)} hard:time=60,nodes=30000"


def seats(size: int) -> str:
    return f"arena 4d random --seats {6 * size} --games 2000 --jobs 1"


def variant_file(size: int) -> str:
    Path("long.toml").write_text("# A line that is unused\n" * 10_000 * size + "rules = 'ultimate'")
    return "show long.toml"


def script(size: int) -> str:
    rows = "".join(f"{{ {row}, 'text' }},\n" for row in range(10_000 * size))
    Path("long.lua").write_text(f"local book = {{\n{rows}}}\n{FIRST_MOVE}")
    return "think 3x3 long.lua"


def positions(size: int) -> str:
    Path("list.txt").write_text("1,1 0,1 2,0\n" * 10_000 * size)
    return "solve 3x3 --positions list.txt --threads 1"


def many_bots(size: int) -> str:
    bots = [f"bot{number}.lua" for number in range(40 * size)]
    for bot in bots:
        Path(bot).write_text(FIRST_MOVE)
    return f"arena 3x3 {' '.join(bots)} --against random --games 10 --jobs 1"


JOBS: dict[str, Callable[[int], str]] = {
    "225 cells: 100,000 simulations of `mcts`": cells_played,
    "225 cells: 30,000 simulations of `hard`": cells_searched,
    "6 seats: 2,000 games of `4d`": seats,
    "A variant's file of 240 kB": variant_file,
    "A bot's script of 180 kB": script,
    "10,000 positions to solve": positions,
    "40 scripts to grade": many_bots,
}


def measure(binary: Path, arguments: str) -> str:
    """The time on the clock, and the peak memory of the main process as GNU time gives it."""
    command = ["time", "-f", "%M", "-o", "peak", str(binary), *arguments.split()]
    environment, started = {**os.environ, "NOUGHTS_HOME": "home"}, time.perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - started
    return f"{seconds:.3f} s, {int(Path('peak').read_text()) / 1024:.0f} MiB"


def main(binary: Path) -> None:
    print("| usual job | its cost | at ten times the size |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, job in JOBS.items():
            print(f"| {name} | {measure(binary, job(1))} | {measure(binary, job(10))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

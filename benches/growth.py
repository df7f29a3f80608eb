"""Times commands on an input of a usual size and of ten times that, and gives their peak memory.

cargo build --release && python3 benches/growth.py target/release/noughts [JOB...]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

FIRST_MOVE = "return { choose = function(game) return game:moves()[1] end }\n"
ENDLESS_RULES = """return {
  size = { 3 },
  variables = { count = 0 },
  moves = function(state) return state:free_cells() end,
  play = function(state) state.count = state.count + 1 end,
  outcome = function() end,
}"""
LARGEST = "gomoku --set size=128x128 --set notation=numbers"
BINARY = Path(sys.argv[1]).resolve()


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


def round_robin(size: int) -> str:
    bots = " ".join(f"random:name=bot{number}" for number in range(200 * size))
    return f"arena 3x3 {bots} --games 2 --jobs 1"


def games(size: int) -> str:
    Path("games.jsonl").unlink(missing_ok=True)
    return f"arena connect4 random random --games {20_000 * size} --jobs 1 --out games.jsonl"


def report(size: int) -> str:
    run(games(size))
    return "report games.jsonl"


def sgf_games(size: int) -> str:
    Path("games.jsonl").unlink(missing_ok=True)
    run(f"arena gomoku random random --games {1000 * size} --out games.jsonl")
    with Path("games.sgf").open("w") as file:
        subprocess.run([BINARY, "export", "games.jsonl", "--to", "sgf"], stdout=file, check=True)
    return "report games.sgf"


def psq_games(size: int) -> str:
    sgf_games(1)
    game = subprocess.check_output([BINARY, "export", "games.sgf", "--game", "1", "--to", "psq"])
    Path("cup").mkdir(exist_ok=True)
    for number in range(1000 * size):
        Path(f"cup/{number}.psq").write_bytes(game)
    return "report cup"


def long_game(size: int) -> str:
    Path("endless.lua").write_text(ENDLESS_RULES)
    Path("endless.toml").write_text(f"rules = 'endless.lua'\nmax_moves = {10_000 * size}")
    Path("game.jsonl").unlink(missing_ok=True)
    return "play endless.toml -p random -p random --ui plain --record game.jsonl"


def long_replay(size: int) -> str:
    run(long_game(size))
    return "replay game.jsonl"


def large_replay(size: int) -> str:
    Path("game.jsonl").unlink(missing_ok=True)
    flags = f"--set line=128 --set max_moves={284 * size} --games 1 --out game.jsonl"
    run(f"arena {LARGEST} random {flags}")
    return "replay game.jsonl"


def audit(size: int) -> str:
    return f"audit {LARGEST} random --budget {0.3 * size}"


JOBS: dict[str, Callable[[int], str]] = {
    "225 cells: 100,000 simulations of `mcts`": cells_played,
    "225 cells: 30,000 simulations of `hard`": cells_searched,
    "6 seats: 2,000 games of `4d`": seats,
    "A variant's file of 240 kB": variant_file,
    "A bot's script of 180 kB": script,
    "10,000 positions to solve": positions,
    "40 scripts to grade": many_bots,
    "A round robin of 200 bots (ten times as many play 100 times the games)": round_robin,
    "20,000 games of `connect4`, recorded": games,
    "`report` on those": report,
    "`report` on an SGF file of 1,000 random games of `gomoku`": sgf_games,
    "`report` on a folder of 1,000 psq files": psq_games,
    "`play`: a game of 10,000 moves": long_game,
    "`replay` of that": long_replay,
    "`replay` of 284 moves on 128×128": large_replay,
    "`audit --budget 0.3` on 128×128": audit,
}


def run(arguments: str) -> str:
    """The time on the clock, and the peak memory of the main process as GNU time gives it."""
    command = ["time", "-f", "%M", "-o", "peak", str(BINARY), *arguments.split()]
    environment, started = {**os.environ, "NOUGHTS_HOME": "home"}, time.perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - started
    return f"{seconds:.3f} s, {int(Path('peak').read_text()) / 1024:.0f} MiB"


def main(wanted: list[str]) -> None:
    print("| usual job | its cost | at ten times the size |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, job in JOBS.items():
            if job.__name__ in wanted or not wanted:
                print(f"| {name} | {run(job(1))} | {run(job(10))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[2:])

"""Compares how fast two builds search the same Lua rules.

    python3 benches/lua/rules.py OLD_BINARY target/release/noughts [GAME]...

Each job is made large enough to take the old build a while, and then both builds do it, on one
thread. The figures are ratios of CPU time, and the caches of the rules start empty each time.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = [
    *sorted(ROOT.glob("scripts/rules/*.lua")),
    ROOT / "examples/pente.lua",
    ROOT / "examples/connect6.lua",
    *sorted(ROOT.glob("tests/games/*.lua")),
]
LEAST_SECONDS = 0.4
# A bot runs in another process, so it prints its own time.
PLAYOUT_BOT = """return { options = { count = 1 }, choose = function(game, options)
  local began = os.clock()
  game:playouts(options.count, 1)
  print("seconds", os.clock() - began)
  return game:moves()[1]
end }"""
FIVE = """return { size = { 15, 15 }, line = 5, %s
  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line then return { winner = move.seat, line = line } end
    return state:full() and { draw = true }
  end }"""
MOVES_AND_PLAY = """moves = function(state) return state:free_cells() end,
  play = function(state, move) state:place(move.to) end,"""

ALONE = "--threads 1 --seed 1 --time 600"
# Each gives the arguments for a variant and a step, and does more work at each step.
JOBS: dict[str, Callable[[str, int], str]] = {
    "perft": lambda game, step: f"perft {game} {step + 3}",
    "playouts": lambda game, step: f"think {game} playouts.lua:count={100 << step} {ALONE}",
    "mcts": lambda game, step: f"think {game} mcts --nodes {100 << step} {ALONE}",
    "minimax": lambda game, step: f"think {game} minimax --nodes {10_000 << step} {ALONE}",
    "solve": lambda game, step: f"solve {game} --nodes {10_000 << step} {ALONE}",
}


def run(binary: Path, arguments: str) -> tuple[float, dict[str, Any]]:
    """Gives the CPU seconds and the answer."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(binary), *arguments.split(), "--json"]
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if not done.stdout:
        sys.exit(f"{binary} {arguments}: {done.stderr}")
    if "playouts.lua" in arguments:
        return float(done.stderr.split()[-1]), {}
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, json.loads(done.stdout)


def variant(name: str, script: str) -> str:
    Path(f"{name}.lua").write_text(script)
    Path(f"{name}.toml").write_text(f'rules = "{name}.lua"')
    return f"{name}.toml"


def ratio(job: str, old: tuple[Path, str], new: tuple[Path, str]) -> float:
    """Each of `old` and `new` is a binary and its variant."""
    last = None
    for step in range(20):
        seconds, answer = run(old[0], JOBS[job](old[1], step))
        work = answer.get("nodes") or sum(answer.get("counts", [step]))
        # Another move of depth can take hundreds of times as long.
        is_enough = seconds >= (LEAST_SECONDS / 4 if job == "perft" else LEAST_SECONDS)
        if is_enough or work == last:
            break
        last = work
    new_seconds, new_answer = run(new[0], JOBS[job](new[1], step))
    assert answer.get("counts") == new_answer.get("counts"), f"{new[1]} differs between the builds"
    return seconds / new_seconds


def row(name: str, ratios: list[float]) -> None:
    figures = [*ratios, geometric_mean(ratios)]
    print(f"{name:<22}" + "".join(f"{figure:>10.1f}" for figure in figures), flush=True)


def main() -> None:
    old, new = (Path(path).resolve() for path in sys.argv[1:3])
    scripts = [script for script in SCRIPTS if script.stem in sys.argv[3:]] or SCRIPTS
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["NOUGHTS_HOME"] = folder
        Path("playouts.lua").write_text(PLAYOUT_BOT)
        print(" " * 22 + "".join(f"{job:>10}" for job in [*JOBS, "mean"]))
        table = []
        for script in scripts:
            # An old build refuses this field, and with it a search has less to do.
            game = variant(script.stem, script.read_text().replace('symmetries = "all",', ""))
            table.append([ratio(job, (old, game), (new, game)) for job in JOBS])
            row(script.stem, table[-1])
        row("geometric mean", [geometric_mean(column) for column in zip(*table, strict=True)])
        full, short = variant("full", FIVE % MOVES_AND_PLAY), variant("short", FIVE % "")
        row("five, only `outcome`", [ratio(job, (old, full), (new, short)) for job in JOBS])


if __name__ == "__main__":
    main()

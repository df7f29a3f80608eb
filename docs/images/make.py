"""Makes 4d.png again, from a real game in a pseudo-terminal.

    pip install pillow pyte
    python3 docs/images/make.py target/debug/noughts

It needs the font DejaVu Sans Mono.
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 14, 28, 23, 20
QUIET_SECONDS = 0.7
HALF_BLOCKS = {"█": (0, 2), "▀": (0, 1), "▄": (1, 2)}

PLAYERS = {"Ada": "X", "Bo": "O"}
MOVES = "1,1,1,1 2,2,3,3 2,2,2,2 2,3,2,3 4,1,4,1 3,2,2,3 1,3,3,2 4,3,1,2 3,2,3,2 2,1,4,3 3,3,3,3"
# Play the moves, show the threats, and step one board up.
KEYS = ["".join(f"{move}\r" for move in MOVES.split()), "w", "K"]


def run(command: list[str], keys: list[str], size: tuple[int, int], home: str) -> pyte.Screen:
    """Presses each of `keys` once the program is quiet, and gives the last screen."""
    screen = pyte.Screen(*size)
    stream = pyte.ByteStream(screen)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (screen.lines, screen.columns))
    environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "NOUGHTS_HOME": home}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as program:
        select.select([ours], [], [], 10)
        for key in ["", *keys]:
            os.write(ours, key.encode())
            while select.select([ours], [], [], QUIET_SECONDS)[0]:
                stream.feed(os.read(ours, 65536))
        program.kill()
    return screen


def draw(screen: pyte.Screen, ink: str = "#d8d8d8", paper: str = "#1c1c1c") -> Image.Image:
    """Draws a screen as a terminal would."""
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, paper)
    pen = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{bold}.ttf", FONT_SIZE) for bold in ("", "-Bold")]
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            front = ink if cell.fg == "default" else f"#{cell.fg}"
            back = paper if cell.bg == "default" else f"#{cell.bg}"
            if cell.reverse:
                front, back = back, front
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            right = x + CELL_WIDTH - 1
            pen.rectangle((x, y, right, y + CELL_HEIGHT - 1), back)
            if cell.data in HALF_BLOCKS:
                top, bottom = (y + half * CELL_HEIGHT // 2 for half in HALF_BLOCKS[cell.data])
                pen.rectangle((x, top, right, bottom - 1), front)
            else:
                pen.text((x, y), cell.data, front, fonts[cell.bold])
    return image


def main(program: str) -> None:
    """Plays the game, and saves its picture beside this script."""
    with tempfile.TemporaryDirectory() as home:
        for name, symbol in PLAYERS.items():
            add = [program, "profiles", "add", name, "--symbol", symbol]
            subprocess.run(add, env={"NOUGHTS_HOME": home}, check=True, stdout=subprocess.DEVNULL)
        seats = [f"--player=@{name}" for name in PLAYERS]
        screen = run([program, "play", "4d", *seats], KEYS, (80, 24), home)
    draw(screen).save(Path(__file__).with_name("4d.png"), optimize=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])

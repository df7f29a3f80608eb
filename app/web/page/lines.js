// Strokes over the board: the lines through a cell, and the line that won.

import { styled, svg } from "./dom.js";
import { coloured } from "./marks.js";

/** @import { Cell, Layout } from "./cells.js" */
/** @import { Game } from "./game.js" */

export class Lines {
  /**
   * @param {Game} game
   * @param {Layout} layout
   */
  constructor(game, layout) {
    this.game = game;
    const lines = (game.start?.lines ?? []).map((line) => layout.cells(line));
    /** None if each stays on one board, where it is plain to see. */
    this.all = lines.some((line) => line.some(({ board }) => board !== line[0].board)) ? lines : [];
    this.element = svg("svg", { class: "lines", viewBox: `0 0 ${layout.width} ${layout.height}` });
  }

  /**
   * Draws the lines through a cell that can still be completed, bolder the fuller they are.
   * @param {Cell | undefined} cell
   * @returns {Cell[]} their cells
   */
  light(cell) {
    const marks = this.game.position?.marks ?? {};
    const marksOn = (/** @type {Cell[]} */ line) => line.flatMap(({ name }) => marks[name] ?? []);
    const open = this.all.filter((line) => cell && line.includes(cell) && new Set(marksOn(line)).size < 2);
    const strokes = open.map((line) => {
      const found = marksOn(line);
      const drawn = styled(stroke(line, "through"), { filled: found.length / line.length });
      return found.length ? coloured(drawn, this.game, found[0]) : drawn;
    });
    this.element.replaceChildren(...strokes);
    return open.flat();
  }

  /** @param {Cell[]} cells those that ended the game, in any order */
  showWinning(cells) {
    const known = this.all.filter((line) => line.every((cell) => cells.includes(cell)));
    const sorted = [...cells].sort((a, b) => a.row - b.row || a.column - b.column);
    const lines = known.length || !isStraight(sorted) ? known : [sorted];
    this.element.replaceChildren(...lines.map((line) => stroke(line, "won")));
  }
}

/** @param {Cell[]} cells */
function isStraight(cells) {
  const steps = cells.slice(1).map((cell, index) => `${cell.column - cells[index].column} ${cell.row - cells[index].row}`);
  return new Set(steps).size === 1;
}

/**
 * @param {Cell[]} line
 * @param {string} kind
 */
function stroke(line, kind) {
  const points = line.map(({ x, y }) => `${x + 0.5},${y + 0.5}`).join(" ");
  return svg("polyline", { class: kind, points, pathLength: 1 });
}

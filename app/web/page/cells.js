// Where the cells of a board of any shape go in two dimensions, in units of one cell.

/** @import { Notation } from "./game.js" */
/**
 * @typedef {{name: string, x: number, y: number, column: number, row: number, board: number, rowInBoard: number}} Cell
 * @typedef {{name: string, mark?: string, from?: Cell, to?: Cell, word?: string}} Move
 */

const BOARD_GAP = 0.45;
/** How far each board is set aside from the one before, so that no two lines through a cell overlap. */
const STAGGER = 1.3;
const AXIS_NAMES = [[], [], [], ["board "], ["x=", "y="], ["u=", "x=", "y="], ["u=", "v=", "x=", "y="]];

/**
 * @param {Notation} notation
 * @param {number} axis
 * @param {number} coord
 */
function label({ style, size }, axis, coord) {
  if (style === "letters") return axis === 0 ? String.fromCharCode(97 + coord) : String(size[1] - coord);
  return String(style === "row-col" ? coord : coord + 1);
}

/** The places along one direction of the picture, board after board. */
class Direction {
  /**
   * @param {Notation} notation
   * @param {number[]} axes the one within a board, then those that arrange the boards
   */
  constructor(notation, axes) {
    const { size } = notation;
    const count = axes.reduce((product, axis) => product * size[axis], 1);
    this.perBoard = size[axes[0]] ?? 1;
    this.boards = count / this.perBoard;
    this.length = count + (this.boards - 1) * BOARD_GAP;
    this.places = Array.from({ length: count }, (_, place) => {
      let rest = place;
      const labels = axes.map((axis) => {
        const coord = rest % size[axis];
        rest = Math.floor(rest / size[axis]);
        return { axis, text: label(notation, axis, coord) };
      });
      const board = Math.floor(place / this.perBoard);
      const ofBoard = labels.slice(1).map(({ axis, text }) => AXIS_NAMES[size.length][axis] + text);
      return { labels, board, boardLabel: ofBoard.reverse().join(" "), at: place + board * BOARD_GAP };
    });
  }
}

export class Layout {
  /**
   * @param {Notation} notation
   * @param {boolean} isUpright a single row of boards becomes a column, as suits a phone
   * @param {boolean} isStaggered for a single row or column of boards
   */
  constructor(notation, isUpright, isStaggered) {
    const count = notation.size.length;
    const axes = [...notation.size.keys()].reverse();
    const down = axes.filter((axis, place) => place % 2 === 0 && (axis > 0 || (isUpright && count > 1)));
    const across = axes.filter((axis) => !down.includes(axis));
    this.across = new Direction(notation, across);
    this.down = new Direction(notation, down);
    const aside = isStaggered ? STAGGER : 0;
    this.width = this.across.length + (this.down.boards - 1) * aside;
    this.height = this.down.length + (this.across.boards - 1) * aside;
    /** @type {Cell[][]} */
    this.rows = this.down.places.map((y, row) =>
      this.across.places.map((x, column) => {
        const labels = [...x.labels, ...y.labels].sort((a, b) => a.axis - b.axis).map(({ text }) => text);
        if (notation.style === "row-col") labels.reverse();
        const name = labels.join(notation.style === "letters" ? "" : ",");
        const board = y.board * this.across.boards + x.board;
        const place = { x: x.at + y.board * aside, y: y.at + x.board * aside };
        return { name, ...place, column, row, board, rowInBoard: row % this.down.perBoard };
      }),
    );
    this.byName = new Map(this.rows.flat().map((cell) => [cell.name, cell]));
  }

  /** @param {string[]} names */
  cells(names = []) {
    return names.flatMap((name) => this.byName.get(name) ?? []);
  }

  /**
   * @param {string} name `MARK@FROM-TO:word`, with the parts that the move has
   * @returns {Move}
   */
  move(name) {
    const [, mark, from, to, word] = /^(?:([^@]+)@)?(?:([^-:]+)-)?([^-:]+)(?::(.*))?$/.exec(name) ?? [];
    if (!this.byName.has(to)) return { name, word: name };
    return { name, mark, from: this.byName.get(from), to: this.byName.get(to), word };
  }
}

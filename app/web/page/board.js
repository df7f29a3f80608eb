// Draws a position. For a screen reader the whole picture is one grid, whose cells say what they hold.

import { element, styled } from "./dom.js";
import { Lines } from "./lines.js";
import { drawMark } from "./marks.js";
import { values } from "./review.js";

/** @import { Cell, Layout, Move } from "./cells.js" */
/** @import { Game, Position } from "./game.js" */

/** The classes of a cell that a screen reader is told of. */
const SPOKEN = {
  blocked: "blocked",
  closed: "closed",
  forbidden: "forbidden",
  vanishing: "vanishes next",
  last: "last move",
  winning: "on the line that ended the game",
  offered: "playable",
  hinted: "hint",
};

export class Board {
  /** @type {Map<Cell, HTMLElement>} */
  elements = new Map();
  /** @type {Map<string, Cell[]>} The cells that have each class. */
  #flagged = new Map();
  /** @type {Position | undefined} */
  #drawn;
  #claims = element("div");
  #preview = element("div", "preview");

  /**
   * @param {Game} game
   * @param {Layout} layout
   */
  constructor(game, layout) {
    this.game = game;
    this.layout = layout;
    this.lines = new Lines(game, layout);
    this.grid = element("div", "", ...layout.rows.map((row) => this.#row(row)));
    Object.assign(this.grid, { role: "grid", ariaLabel: "Board" });
    const [under, over] = [element("div"), element("div", "over", this.#claims, this.#preview, this.lines.element)];
    under.append(...surfaces(layout), ...labels(layout));
    under.ariaHidden = over.ariaHidden = "true";
    const { across, down } = layout;
    this.element = element("div", "board", under, this.grid, over);
    this.element.classList.toggle("several", across.boards * down.boards > 1);
    styled(this.element, { width: layout.width, height: layout.height, columns: across.perBoard, rows: down.perBoard });
  }

  /** @param {Cell[]} cells */
  #row(cells) {
    const { across, down } = this.layout;
    const row = Object.assign(element("div"), { role: "row" });
    for (const cell of cells) {
      const made = elementAt(cell, "cell");
      Object.assign(made, { role: "gridcell", tabIndex: -1 }).dataset.cell = cell.name;
      made.classList.toggle("star", isStarPoint(cell.column, across.perBoard) && isStarPoint(cell.row, down.perBoard));
      this.elements.set(cell, row.appendChild(made));
    }
    return row;
  }

  /**
   * Gives a class to these cells and no others.
   * @param {string} name
   * @param {(Cell | undefined)[]} cells
   */
  flag(name, cells) {
    const now = cells.filter((cell) => cell !== undefined);
    this.#flagged.get(name)?.forEach((cell) => this.elements.get(cell)?.classList.remove(name));
    now.forEach((cell) => this.elements.get(cell)?.classList.add(name));
    this.#flagged.set(name, now);
  }

  /** @param {Position} position */
  draw(position) {
    const { game, layout } = this;
    const hint = game.hint ? layout.move(game.hint) : undefined;
    this.flag("hinted", [hint?.from, hint?.to]);
    if (position !== this.#drawn) this.#drawPosition(position);
    const spoken = Object.entries(SPOKEN);
    const worth = new Map(values(game).map(({ move, words }) => [layout.move(move).to?.name, words]));
    for (const [{ name }, cell] of this.elements) {
      const [mark, claim] = [position.marks[name], position.claims?.[name]];
      const notes = spoken.filter(([flag]) => cell.classList.contains(flag)).map(([, words]) => words);
      if ((cell.dataset.value ?? "") !== (worth.get(name) ?? "")) cell.dataset.value = worth.get(name) ?? "";
      if (cell.dataset.value) notes.push(cell.dataset.value.replace("~", "a guess of "));
      const words = [mark ? game.symbol(mark) : "empty", ...(claim ? [`won by ${game.symbol(claim)}`] : []), ...notes];
      const label = `${name}: ${words.join(", ")}`;
      if (cell.ariaLabel !== label) cell.ariaLabel = label;
    }
  }

  /** @param {Position} position */
  #drawPosition(position) {
    const { game, layout } = this;
    const last = game.lastMoves.map(({ move }) => layout.move(move));
    for (const [cell, target] of this.elements) {
      const mark = position.marks[cell.name];
      if (mark === this.#drawn?.marks[cell.name]) continue;
      target.replaceChildren(...(mark ? [drawMark(game, mark)] : []));
      const move = last.find(({ to }) => to === cell);
      if (this.#drawn && move) this.#animate(move, cell, target);
    }
    for (const name of /** @type {const} */ (["blocked", "closed", "forbidden", "vanishing"])) {
      this.flag(name, layout.cells(position[name]));
    }
    const winning = layout.cells(position.outcome?.line);
    this.flag("last", last.map(({ to }) => to));
    this.flag("left", last.map(({ from }) => from));
    this.flag("winning", winning);
    this.lines.showWinning(winning);
    this.element.classList.toggle("decided", winning.length > 0);
    this.#drawClaims(position.claims ?? {}, winning);
    this.#drawn = position;
  }

  /**
   * @param {Move} move
   * @param {Cell} cell
   * @param {HTMLElement} target
   */
  #animate({ from }, cell, target) {
    const fall = this.game.start?.game.notation.marks_fall ? -cell.rowInBoard - 0.6 : 0;
    styled(target, { dx: from ? from.x - cell.x : 0, dy: from ? from.y - cell.y : fall });
    target.firstElementChild?.classList.add(from ? "slid" : "placed");
  }

  /**
   * A board that one mark has won whole gets one large mark.
   * @param {Record<string, string>} claims
   * @param {Cell[]} winning
   */
  #drawClaims(claims, winning) {
    const { across, down } = this.layout;
    /** @type {Cell[][]} */
    const byBoard = [];
    for (const cell of this.layout.cells(Object.keys(claims))) (byBoard[cell.board] ??= []).push(cell);
    const drawn = byBoard.flatMap((cells) => {
      const isWhole = cells.length === across.perBoard * down.perBoard;
      const isOne = isWhole && new Set(cells.map(({ name }) => claims[name])).size === 1;
      const corner = cells.reduce((a, b) => (a.x + a.y < b.x + b.y ? a : b));
      return (isOne ? [corner] : cells).map((cell) => {
        const made = elementAt(cell, isOne ? "claim whole" : "claim", drawMark(this.game, claims[cell.name]));
        made.classList.toggle("winning", winning.some(({ board }) => board === cell.board));
        return made;
      });
    });
    this.#claims.replaceChildren(...drawn);
  }

  /**
   * Lights the lines through a cell, and shows the mark that a move would put there.
   * @param {Cell | undefined} cell
   * @param {string | undefined} mark
   */
  point(cell, mark) {
    this.#preview.replaceChildren(...(cell && mark ? [drawMark(this.game, mark)] : []));
    if (cell) styled(this.#preview, { x: cell.x, y: cell.y });
    const isOver = Boolean(this.#drawn?.outcome);
    this.flag("lit", isOver ? [] : this.lines.light(cell));
  }
}

/**
 * @param {number} coord
 * @param {number} size
 */
function isStarPoint(coord, size) {
  const edge = size < 13 ? 2 : 3;
  return [edge, (size - 1) / 2, size - 1 - edge].includes(coord);
}

/**
 * @param {Cell} cell
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function elementAt({ x, y }, className, ...children) {
  return styled(element("div", className, ...children), { x, y });
}

/** @param {Layout} layout */
function surfaces({ rows, across }) {
  const corners = rows.flat().filter(({ column, rowInBoard }) => column % across.perBoard === 0 && rowInBoard === 0);
  return corners.map((cell) => elementAt(cell, "surface"));
}

/** @param {Layout} layout */
function labels({ rows, across, down }) {
  const edges = [
    { side: "x", direction: across, cells: rows[0] },
    { side: "y", direction: down, cells: rows.map(([first]) => first) },
  ];
  return edges.flatMap(({ side, direction: { places, perBoard }, cells }) =>
    places.flatMap(({ labels, boardLabel }, place) => [
      elementAt(cells[place], `label ${side}`, labels[0]?.text ?? ""),
      ...(place % perBoard ? [] : [elementAt(cells[place], `label outer ${side}`, boardLabel)]),
    ]),
  );
}

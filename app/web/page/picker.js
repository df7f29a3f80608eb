// Turns touches, clicks and keys on the board into one of the legal moves.

import { ask, byId, element, styled } from "./dom.js";
import { drawMark } from "./marks.js";

/** @import { Board } from "./board.js" */
/** @import { Cell, Move } from "./cells.js" */

/** A finger only selects a cell that is smaller than this. A second touch plays it. */
const SAFE_TOUCH_PIXELS = 40;
/** @type {Record<string, number[]>} Columns and rows. */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Picker {
  /** @type {Move[]} Empty unless this page may move. */
  legal = [];
  /** @type {Move | undefined} It waits to be confirmed. */
  pending;
  /** @type {Cell | undefined} Where a slide starts. */
  #source;
  /** @type {Cell | undefined} */
  #pointed;
  /** @type {Cell | undefined} Several moves go there, and the player is asked which. */
  #asked;
  /** @type {Cell} The one that the Tab key reaches. */
  #cursor;
  /** @type {string[] | undefined} */
  #names;
  #isTouch = false;

  /**
   * @param {Board} board
   * @param {(move: string) => void} play
   * @param {() => void} changed
   */
  constructor(board, play, changed) {
    this.board = board;
    this.play = play;
    this.changed = changed;
    const { grid, layout } = board;
    const middle = layout.rows[Math.floor(layout.rows.length / 2)];
    this.#moveCursor((this.#cursor = middle[Math.floor(middle.length / 2)]));
    const cellOf = (/** @type {Event} */ { target }) =>
      layout.byName.get((target instanceof HTMLElement && target.dataset.cell) || "");
    grid.onpointerdown = (event) => void (this.#isTouch = event.pointerType === "touch");
    grid.onpointerover = (event) => event.pointerType === "touch" || this.#point(cellOf(event));
    grid.onpointerleave = (event) => event.pointerType === "touch" || this.#point(undefined);
    grid.addEventListener("focusin", (event) => this.#moveCursor(cellOf(event) ?? this.#cursor));
    grid.onkeydown = (event) => this.#press(event);
    grid.onclick = (event) => {
      const cell = cellOf(event);
      if (cell) this.#choose(cell, this.#isTouch && this.#box(cell).width < SAFE_TOUCH_PIXELS);
    };
  }

  /** Follows the game. A choice that was begun does not outlast its turn. */
  update() {
    const { game, layout } = this.board;
    const names = game.canMove ? game.position?.legal : undefined;
    if (names !== this.#names) {
      this.legal = (this.#names = names)?.map((name) => layout.move(name)) ?? [];
      this.pending = this.#source = undefined;
      if (this.#isTouch) this.#pointed = undefined;
      /** @type {HTMLDialogElement} */ (byId("choice")).close();
    }
    this.board.flag("selected", [this.#source, this.#asked, this.pending?.to]);
    this.board.flag("offered", this.#offered());
    this.#point(this.#pointed);
  }

  cancel() {
    this.pending = this.#source = undefined;
    this.changed();
  }

  /** The cells to choose among, unless that is plain to see. */
  #offered() {
    const { game, layout } = this.board;
    const source = this.#source;
    if (source) return this.legal.filter(({ from }) => from === source).map(({ to }) => to);
    const cells = new Set(this.legal.flatMap(({ from, to }) => from ?? to ?? []));
    const taken = Object.keys(game.position?.marks ?? {}).length + (game.position?.blocked?.length ?? 0);
    const isAnywhere = cells.size === layout.byName.size - taken && !this.legal.some(({ from }) => from);
    return isAnywhere || game.start?.game.notation.marks_fall ? [] : [...cells];
  }

  /**
   * The moves that a click on a cell could mean. Where marks fall, any cell of a column will do.
   * @param {Cell} cell
   */
  #movesTo(cell) {
    const possible = this.legal.filter(({ from }) => from === this.#source);
    const exact = possible.filter(({ to }) => to === cell);
    if (exact.length || !this.board.game.start?.game.notation.marks_fall) return exact;
    return possible.filter(({ to }) => to?.board === cell.board && to.column === cell.column);
  }

  /** @param {Cell | undefined} cell */
  #point(cell) {
    const { game } = this.board;
    const moves = this.pending ? [this.pending] : cell ? this.#movesTo(cell) : [];
    const [move] = moves;
    const mark = moves.length === 1 ? (move.mark ?? game.markOf(game.position?.turn ?? 0)) : undefined;
    this.#pointed = cell;
    this.board.element.classList.toggle("can-play", Boolean(move) || this.legal.some(({ from }) => cell && from === cell));
    this.board.point(move?.to ?? cell, mark);
  }

  /**
   * @param {Cell} cell
   * @param {boolean} mayHaveSlipped
   */
  #choose(cell, mayHaveSlipped) {
    const moves = this.#movesTo(cell);
    const [move] = moves;
    const isForbidden = this.board.game.position?.forbidden?.includes(move?.to?.name ?? "");
    const wasPending = this.pending;
    this.#pointed = cell;
    this.pending = undefined;
    if (moves.length > 1) {
      this.#offer(moves, cell);
    } else if (move && move !== wasPending && (mayHaveSlipped || isForbidden)) {
      this.pending = move;
    } else if (move) {
      this.play(move.name);
    } else if (this.legal.some(({ from }) => from === cell)) {
      this.#source = cell === this.#source ? undefined : cell;
    } else if (this.legal.length && !this.board.game.position?.marks[cell.name] && !this.legal.some(({ from }) => from)) {
      // The host refuses it, and says why.
      this.play(cell.name);
    }
    this.changed();
  }

  /**
   * Asks which of several moves to one cell is meant.
   * @param {Move[]} moves
   * @param {Cell} cell
   */
  async #offer(moves, cell) {
    const dialog = /** @type {HTMLDialogElement} */ (byId("choice"));
    const buttons = moves.map(({ name, mark, word }) => {
      const button = element("button", "", ...(mark ? [drawMark(this.board.game, mark)] : []), word ?? (mark ? "" : name));
      return Object.assign(button, { value: name, ariaLabel: name });
    });
    dialog.replaceChildren(Object.assign(element("form", "", ...buttons), { method: "dialog" }));
    dialog.onclick = ({ target }) => {
      if (target === dialog) dialog.close();
    };
    dialog.onkeydown = ({ key }) => buttons[moves.findIndex(({ mark }) => mark?.toLowerCase() === key.toLowerCase())]?.click();
    const answer = ask("choice");
    const { x, width, top, bottom } = this.#box(cell);
    const [half, height] = [dialog.offsetWidth / 2, dialog.offsetHeight];
    const left = Math.max(8, Math.min(x + width / 2 - half, innerWidth - 2 * half - 8));
    styled(dialog, { left: `${left}px`, top: `${top > height + 8 ? top - height : bottom}px` });
    this.#asked = cell;
    const name = await answer;
    this.#asked = undefined;
    if (name) this.play(name);
    this.changed();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { column, row } = this.#cursor;
    const { rows, across, down } = this.board.layout;
    const step = STEPS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    this.#isTouch = false;
    if (step) {
      const [columns, lines] = event.shiftKey ? [across.perBoard, down.perBoard] : [1, 1];
      const next = rows[row + step[1] * lines]?.[column + step[0] * columns] ?? this.#cursor;
      this.board.elements.get(next)?.focus();
      this.#point(next);
    } else if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) this.#choose(this.#cursor, false);
    } else if (event.key === "Escape") {
      this.cancel();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {Cell} cell */
  #moveCursor(cell) {
    this.board.elements.get(this.#cursor)?.setAttribute("tabindex", "-1");
    this.board.elements.get((this.#cursor = cell))?.setAttribute("tabindex", "0");
  }

  /** @param {Cell} cell */
  #box(cell) {
    return (this.board.elements.get(cell) ?? this.board.element).getBoundingClientRect();
  }
}

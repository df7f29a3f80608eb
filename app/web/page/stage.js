// Keeps a board for the current game on the page, as large as there is room for.

import { Board } from "./board.js";
import { Layout } from "./cells.js";
import { byId, styled } from "./dom.js";
import { skinOf } from "./marks.js";
import { Picker } from "./picker.js";

/** @import { Game, Start } from "./game.js" */

/** A board that does not fit at the smallest size scrolls. */
const [SMALLEST_CELL, LARGEST_CELL] = [14, 170];
/** The pixels around the cells, for the labels. */
const MARGINS = { single: 24, several: 33, far: 10 };
/** Large cells leave more room at the edge than small ones. */
const SPARE_CELLS = 0.2;

export class Stage {
  /** @type {Picker | undefined} */
  picker;
  /** @type {Start | undefined} */
  #start;
  /** @type {Layout[]} The ways to arrange the boards. */
  #layouts = [];

  /**
   * @param {Game} game
   * @param {(move: string) => void} play
   * @param {() => void} changed
   */
  constructor(game, play, changed) {
    this.game = game;
    this.play = play;
    this.changed = changed;
    new ResizeObserver(() => requestAnimationFrame(changed)).observe(byId("stage"));
  }

  draw() {
    const { start, position } = this.game;
    byId("scroller").hidden = !position;
    if (!start || !position) return;
    if (start !== this.#start) {
      const { notation } = (this.#start = start).game;
      const crosses = (/** @type {string[]} */ line) => new Set(line.map((name) => parseInt(name))).size > 1;
      const isStaggered = notation.size.length === 3 && start.lines.some(crosses);
      const ways = notation.size.length % 2 ? [false, true] : [false];
      this.#layouts = ways.map((isUpright) => new Layout(notation, isUpright, isStaggered));
      document.body.dataset.skin = skinOf(start.game);
    }
    const layout = this.#layouts.reduce((best, other) => (cellPixels(other) > cellPixels(best) ? other : best));
    const picker = layout === this.picker?.board.layout ? this.picker : this.#replaceBoard(layout);
    const cell = Math.max(SMALLEST_CELL, Math.min(cellPixels(layout), LARGEST_CELL));
    styled(picker.board.element, { cell: `${cell}px`, near: `${nearMargin(layout)}px`, far: `${MARGINS.far}px` });
    picker.update();
    picker.board.draw(position);
  }

  /** @param {Layout} layout */
  #replaceBoard(layout) {
    const board = new Board(this.game, layout);
    const hadFocus = byId("scroller").contains(document.activeElement);
    this.picker = new Picker(board, this.play, this.changed);
    byId("scroller").replaceChildren(board.element);
    if (hadFocus) /** @type {HTMLElement} */ (board.grid.querySelector('[tabindex="0"]')).focus();
    return this.picker;
  }
}

/** @param {Layout} layout */
function nearMargin({ across, down }) {
  return across.boards * down.boards > 1 ? MARGINS.several : MARGINS.single;
}

/** @param {Layout} layout */
function cellPixels(layout) {
  const { clientWidth, clientHeight } = byId("stage");
  const margins = nearMargin(layout) + MARGINS.far;
  const [width, height] = [layout.width + SPARE_CELLS, layout.height + SPARE_CELLS];
  return Math.floor(Math.min((clientWidth - margins) / width, (clientHeight - margins) / height));
}

// What a variant's marks look like. No look depends on colour alone.

import { element, styled, svg } from "./dom.js";

/** @import { Game, Variant } from "./game.js" */

const SMALLEST_WOODEN_BOARD = 9;
/** @type {Record<string, string>} */
const PATHS = { X: "M27 27 73 73M73 27 27 73", O: "M50 24a26 26 0 1 0 0 52 26 26 0 1 0 0-52" };

/**
 * It follows from the variant's shape, so a user's own game gets the same as a stock one.
 * @param {Variant} variant
 */
export function skinOf({ notation: { size, marks, marks_fall }, seats_own_marks }) {
  if (marks_fall) return "discs";
  const isLarge = size.length === 2 && Math.min(...size) >= SMALLEST_WOODEN_BOARD;
  return isLarge && seats_own_marks && marks.join() === "X,O" ? "stones" : "tiles";
}

/**
 * Gives an element the colour of a mark. Hues a golden angle apart stay distinct for any number.
 * @template {HTMLElement | SVGElement} Styled
 * @param {Styled} target
 * @param {Game} game
 * @param {string} mark
 */
export function coloured(target, game, mark) {
  const variant = game.start?.game;
  const marks = variant?.notation.marks ?? [];
  // Shared marks that are many, such as numbers, take two colours in turn.
  const index = marks.indexOf(mark) % (variant?.seats_own_marks ? marks.length : 2);
  target.dataset.colour = String(index);
  return styled(target, { hue: (index * 137.5 + 5) % 360 });
}

/**
 * @param {Game} game
 * @param {string} mark
 */
export function drawMark(game, mark) {
  const symbol = game.symbol(mark);
  const picture = svg("svg", { viewBox: "0 0 100 100" });
  if (Object.hasOwn(PATHS, symbol)) {
    picture.append(svg("path", { d: PATHS[symbol], pathLength: 1 }));
  } else {
    const size = Math.min(64, 130 / [...symbol].length);
    picture.appendChild(svg("text", { x: 50, y: 52, "font-size": size })).append(symbol);
  }
  const made = coloured(element("span", "mark", picture), game, mark);
  made.ariaHidden = "true";
  return made;
}

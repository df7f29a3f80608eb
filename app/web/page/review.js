// A review: the graph of a game and its mistakes. A proof is solid and named; a guess is hollow, with a ~.

import { byId, setButtons, setText, svg } from "./dom.js";
import { coloured } from "./marks.js";

/** @import { Send } from "./connection.js" */
/** @import { Action } from "./dom.js" */
/** @import { Game, JudgedMove, Review } from "./game.js" */

/** More losses than this are not shown on the board, since they would hide the moves that matter. */
const FEW_LOSSES = 32;
/** @type {Record<string, string>} */
const VERBS = { win: "wins", draw: "draws", loss: "loses" };

/**
 * @param {Game} game
 * @param {Send} send
 */
export function drawReview(game, send) {
  const { review } = game;
  byId("review").hidden = byId("graph").hidden = !review;
  if (!review) return;
  byId("graph").replaceChildren(graph(game, review, send));
  const proved = review.moves.filter(({ before, after }) => ![before, after].includes("unknown")).length;
  setText(byId("judged"), `${proved} of ${review.moves.length} moves proved${review.done ? "" : " so far"}. ?? is a proved mistake, underlined in the graph, and ~? only a guess. The first player leads above the middle.`);
  const flawed = review.moves.flatMap((move, count) => (sign(move) ? { label: comment(move, count), act: () => send("goto", { count }) } : []));
  setButtons(byId("mistakes"), flawed);
}

/** @param {JudgedMove} move */
function sign({ mistake, guess }) {
  return mistake ? "??" : guess?.doubtful ? "~?" : "";
}

/**
 * @param {JudgedMove} judged
 * @param {number} index
 */
function comment(judged, index) {
  const { move, before, after, better, line = [], guess } = judged;
  const head = `${index + 1}. ${move}${sign(judged)}`;
  if (guess) return `${head} seems weak. ${guess.better} looks better.`;
  return `${head} turns a ${before} into a ${after}. ${better} ${VERBS[before]}${line.length > 1 ? `: ${line.join(" ")}` : "."}`;
}

/**
 * @param {Game} game
 * @param {Review} review
 * @param {Send} send
 */
function graph(game, { points, moves }, send) {
  const label = "The game’s graph. The first player leads above the middle.";
  const made = svg("svg", { viewBox: `0 -1.2 ${points.length} 2.4`, preserveAspectRatio: "none", role: "img", "aria-label": label });
  made.append(svg("rect", { class: "here", x: game.movesOfGame, y: -1.2, width: 1, height: 2.4 }));
  points.forEach(({ score, proved }, x) => {
    if (score === null) return;
    const height = Math.max(Math.abs(score), 0.12);
    const y = score > 0 ? -height : score < 0 ? 0 : -height / 2;
    const bar = svg("rect", { class: proved ? "proved" : "guessed", x: x + 0.12, y, width: 0.76, height });
    made.append(score ? coloured(bar, game, game.start?.game.notation.marks[score > 0 ? 0 : 1] ?? "") : bar);
    if (moves[x - 1]?.mistake) made.append(svg("rect", { class: "mistake", x, y: 1.07, width: 1, height: 0.13 }));
  });
  made.onclick = ({ clientX }) => {
    const { left, width } = made.getBoundingClientRect();
    send("goto", { count: Math.floor(((clientX - left) / width) * points.length) });
  };
  return made;
}

/**
 * @param {Game} game
 * @returns {string[]} a headline and its detail
 */
export function reviewStatus({ review, moves, movesOfGame, analysis, outlook, players, position }) {
  const hasLeft = movesOfGame < moves.length;
  const next = hasLeft ? undefined : review?.moves[movesOfGame];
  const mover = players[(position?.turn ?? 0) - 1]?.name;
  const proof = [analysis?.value, next?.before].find((value) => value && value !== "unknown");
  const length = outlook?.length ? ` in ${outlook.length}` : "";
  const line = outlook?.line.length ? ` Best line: ${outlook.line.join(" ")}` : "";
  const value = proof && `${proof === "draw" ? "A draw" : `${mover} ${VERBS[proof]}${length}`} with best play.${line}`;
  const unproved = analysis ? "Not proved. Play a move to try it." : "Analysing…";
  return [
    hasLeft ? `Trying moves after move ${movesOfGame}` : `Move ${movesOfGame} of ${review?.moves.length ?? movesOfGame}`,
    next && sign(next) ? `Next: ${comment(next, movesOfGame)}` : value || (mover ? unproved : "The game is over."),
  ];
}

/**
 * What each move that has been judged is worth to its mover, the best last.
 * @param {Game} game
 */
export function values({ analysis }) {
  const all = analysis?.moves ?? [];
  const hidesLosses = all.filter(({ value }) => value === "loss").length > FEW_LOSSES;
  const shown = all.filter(({ value }) => !(hidesLosses && value === "loss"));
  const ranked = shown.map(({ move, value, guess }) => {
    const percent = Math.min(99, Math.max(1, Math.round((guess ?? 0) * 50 + 50)));
    return { move, words: VERBS[value] ?? `~${percent}`, rank: { win: 100, draw: 50, loss: 0 }[value] ?? percent };
  });
  return ranked.sort((a, b) => a.rank - b.rank);
}

/**
 * @param {Game} game
 * @param {Send} send
 * @returns {Action[]}
 */
export function reviewActions({ review, moves, movesOfGame, position }, send) {
  const hasLeft = movesOfGame < moves.length;
  const onward = hasLeft
    ? { label: "Return", act: () => send("goto", { count: movesOfGame }), isPrimary: true }
    : { label: "Next", act: () => send("goto", { count: movesOfGame + 1 }), isOff: movesOfGame === review?.moves.length };
  const flawed = review?.moves.flatMap((move, count) => (sign(move) ? count : [])) ?? [];
  const count = flawed.find((count) => count > movesOfGame) ?? flawed[0];
  return [
    { label: "Mistake", act: () => send("goto", { count }), isOff: !flawed.length },
    { label: "Back", act: () => send("undo"), isOff: !moves.length },
    onward,
    { label: "Play on", act: () => send("play-on"), isOff: Boolean(position?.outcome) },
  ];
}

/**
 * The arrows step through a review, unless they are on the board or in a field.
 * @param {Game} game
 * @param {KeyboardEvent} event
 * @param {Send} send
 */
export function stepByKey(game, { key, target, altKey }, send) {
  if (!game.isReview || altKey || (target instanceof Element && target.closest(".board, input, select"))) return;
  if (key === "Home" || key === "End") send("goto", { count: key === "End" ? (game.review?.moves.length ?? 0) : 0 });
  if (key === "ArrowLeft") send("undo");
  if (key === "ArrowRight" && game.movesOfGame === game.moves.length) send("goto", { count: game.moves.length + 1 });
}

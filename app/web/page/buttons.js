// The buttons under the board: what this page's player can do now.

import { ask, byId, element, field, setButtons, setText } from "./dom.js";
import { reviewActions } from "./review.js";
import * as wording from "./wording.js";

/** @import { Send } from "./connection.js" */
/** @import { Action } from "./dom.js" */
/** @import { Choices, Game } from "./game.js" */
/** @import { Picker } from "./picker.js" */

const question = byId("prompt").appendChild(element("span"));

/**
 * A question takes the place of the usual buttons, so that the board never moves under a finger.
 * @param {Game} game
 * @param {Picker | undefined} picker
 * @param {Send} send
 */
export function drawButtons(game, picker, send) {
  const asked = prompt(game, picker, send);
  const focused = byId("bar").querySelector(":focus-visible");
  byId("prompt").hidden = !asked;
  byId("actions").hidden = Boolean(asked);
  setText(question, asked?.text ?? "");
  setButtons(byId("prompt"), asked?.actions ?? []);
  setButtons(byId("actions"), [...wordMoves(picker), ...usual(game, send)]);
  if (focused && !focused.getClientRects().length) byId(asked ? "prompt" : "actions").querySelector("button")?.focus();
}

/**
 * @param {Game} game
 * @param {Picker | undefined} picker
 * @param {Send} send
 * @returns {{text: string, actions: Action[]} | undefined}
 */
function prompt(game, picker, send) {
  const { offer, own } = game;
  if (game.connection === "replaced") {
    return { text: "", actions: [{ label: "Play here instead", act: () => location.reload(), isPrimary: true }] };
  }
  if (game.connection !== "online" || !own.length) return;
  if (picker?.pending) {
    const { name, to } = picker.pending;
    const text = game.position?.forbidden?.includes(to?.name ?? "") ? "That move is forbidden." : "Tap again, or";
    const play = { label: `Play ${name}`, act: () => picker.play(name), isPrimary: true };
    return { text, actions: [play, { label: "Cancel", act: () => picker.cancel() }] };
  }
  if (!game.position?.outcome && game.players.some(({ presence }) => presence === "gone")) {
    return { text: "Wait longer, or", actions: [{ label: "Claim the game", act: () => send("claim"), isPrimary: true }] };
  }
  if (!offer) return;
  const isAsked = offer.waiting.some((seat) => own.includes(seat));
  const accept = { label: "Accept", act: () => send(offer.offer), isPrimary: true };
  const decline = { label: isAsked ? "Decline" : "Withdraw", act: () => send("decline") };
  return { text: wording.offer(game, offer), actions: isAsked ? [accept, decline] : [decline] };
}

/**
 * The moves that name no cell, such as `pass`.
 * @param {Picker | undefined} picker
 * @returns {Action[]}
 */
function wordMoves(picker) {
  const moves = picker?.legal.filter(({ to }) => !to) ?? [];
  return moves.map(({ name }) => ({ label: `Play ${name}`, act: () => picker?.play(name), isPrimary: true }));
}

/**
 * @param {Game} game
 * @param {Send} send
 * @returns {Action[]}
 */
function usual(game, send) {
  const { position, own, choices } = game;
  if (!position || !(own.length || choices)) return [];
  const isOff = game.connection !== "online";
  const next = choices ? [{ label: "New game", act: () => chooseNext(game, choices, send), isOff }] : [];
  if (game.isReview) return [...reviewActions(game, send), ...next];
  const review = choices ? [{ label: "Review", act: () => send("review"), isOff }] : [];
  if (position.outcome) return [{ label: "Rematch", act: () => send("restart"), isPrimary: true, isOff }, ...review, ...next];
  const redo = () => {
    game.undos--;
    send("redo");
  };
  if (!own.length) return next;
  const hasMoved = game.moves.some(({ seat }) => own.includes(seat));
  return [
    ...(choices ? [{ label: "Hint", act: () => send("hint"), isOff: !game.canMove }] : []),
    { label: "Undo", act: () => send("undo"), isOff: isOff || !hasMoved },
    choices && game.undos ? { label: "Redo", act: redo, isOff } : { label: "Draw", act: () => send("draw"), isOff },
    { label: "Resign", act: async () => (await ask("resigning")) && send("resign"), isOff },
    ...next,
  ];
}

/**
 * @param {Game} game
 * @param {Choices} choices
 * @param {Send} send
 */
async function chooseNext(game, { variants, opponents }, send) {
  const options = (/** @type {string[][]} */ list, /** @type {string | undefined} */ current) =>
    list.map(([name, label]) => new Option(label, name, false, name === current));
  const opponent = game.players.find(({ bot }) => bot)?.name ?? opponents.at(-1)?.[0];
  byId("variant").replaceChildren(...options(variants, game.start?.game.name));
  byId("opponent").replaceChildren(...options(opponents, opponent));
  if (await ask("next")) send("new", { variant: field("variant").value, opponent: field("opponent").value });
}

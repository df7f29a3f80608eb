// All that is shown beside the board: the players and their clocks, the status, the rules and the moves.

import { byId, element, field, setText } from "./dom.js";
import { drawMark } from "./marks.js";
import { reviewStatus } from "./review.js";
import * as wording from "./wording.js";

/** @import { Game, Player } from "./game.js" */

const LOW_SECONDS = 10;
/** @type {Record<string, string>} */
const PRESENCES = { expected: "not here yet", away: "offline", gone: "offline" };

/**
 * @param {Game} game
 * @param {string} news
 */
export function drawPanel(game, news) {
  const [headline, detail] = game.isReview && game.connection === "online" ? reviewStatus(game) : wording.status(game, news);
  const { start, position } = game;
  document.title = game.canMove && !game.isReview ? `● ${headline} · ${game.title}` : game.title;
  document.body.dataset.connection = game.connection;
  setText(byId("title"), game.title);
  setText(byId("control"), start?.clock ? `${Number((start.clock.seconds / 60).toFixed(3))} min + ${start.clock.increment} s` : "");
  setText(byId("headline"), headline);
  setText(byId("detail"), (game.isReview && news) || detail);
  setText(byId("rules"), start?.game.summary ?? "");
  byId("reference").hidden = !start;
  byId("typing").hidden = byId("keys").hidden = !game.own.length;
  field("typed").placeholder = position?.legal.length ? `Such as ${position.legal[0]}` : "Type a move";
  byId("players").replaceChildren(...game.players.map((player, index) => card(game, player, index + 1)));
  drawClocks(game);
  drawMoves(game);
}

/** @param {Game} game */
export function drawClocks(game) {
  document.querySelectorAll(".clock").forEach((clock, index) => {
    const left = game.secondsLeft(index + 1);
    setText(/** @type {HTMLElement} */ (clock), wording.clock(left));
    clock.classList.toggle("low", left < LOW_SECONDS);
  });
}

/**
 * @param {Game} game
 * @param {Player} player
 * @param {number} seat
 */
function card(game, player, seat) {
  const mark = game.markOf(seat);
  const hasWon = game.position?.outcome?.winners?.includes(seat);
  const notes = [
    PRESENCES[player.presence] ?? (hasWon && "winner"),
    game.isYou(seat) ? "you" : player.bot && "bot",
    mark && game.symbol(mark),
  ];
  const isFree = player.presence === "expected" && !game.position;
  const name = element("bdi", "name", isFree ? "Free seat" : player.name);
  const who = element("span", "who", name, element("small", "", notes.filter(Boolean).join(" · ")));
  const made = element("li", player.presence, element("span", "chip", mark ? drawMark(game, mark) : String(seat)), who);
  if (game.clocks.length) made.append(Object.assign(element("span", "clock"), { role: "timer" }));
  if (seat === game.position?.turn) made.ariaCurrent = "true";
  made.classList.toggle("winner", Boolean(hasWon));
  return made;
}

/**
 * Only what has changed is drawn, since a game may be long.
 * @param {Game} game
 */
function drawMoves(game) {
  const list = byId("moves");
  const texts = game.moves.map(({ seat, move }) => `${game.symbol(game.markOf(seat) ?? "")} ${move}`.trim());
  const differing = [...list.children].findIndex((item, index) => item.textContent !== texts[index]);
  while (differing >= 0 && list.children.length > differing) list.lastChild?.remove();
  const added = texts.slice(list.children.length);
  added.forEach((text) => list.append(element("li", "", text)));
  if (added.length) list.scrollTop = list.scrollHeight;
}

// The page's sentences.

/** @import { Game, GameEvent, Offer, Outcome } from "./game.js" */

const list = new Intl.ListFormat("en-GB");
/** @type {Record<string, string>} */
const OFFERS = { undo: "to take back a move", draw: "a draw", restart: "a rematch" };
/** @type {Record<string, string[]>} A headline and its detail. */
const CONNECTIONS = {
  connecting: ["Connecting…", ""],
  offline: ["You are offline", "Trying to connect again…"],
  replaced: ["This link was opened somewhere else", "The seat is played from there now."],
  closed: ["The host has left", "If they resume the game, it goes on here."],
};

/**
 * @param {Game} game
 * @param {number} seat
 */
function nameOf(game, seat) {
  const name = game.players[seat - 1]?.name ?? "";
  const isShared = game.players.filter((player) => player.name === name).length > 1;
  // The isolate keeps a right-to-left name from reordering the sentence around it.
  return game.isYou(seat) ? "You" : `\u2068${name}\u2069${isShared ? ` (seat ${seat})` : ""}`;
}

/**
 * @param {Game} game
 * @param {string} news what has happened since the position came
 * @returns {string[]} a headline and its detail
 */
export function status(game, news) {
  const { position, connection } = game;
  if (connection !== "online" && !(connection === "closed" && position?.outcome)) return CONNECTIONS[connection];
  if (!position) {
    const free = game.players.filter(({ presence }) => presence === "expected").length;
    return [`Waiting for ${free > 1 ? `${free} players` : "a player"}…`, `The game ${game.start ? "goes on" : "starts"} when every seat is taken.`];
  }
  const { outcome, turn } = position;
  const [first] = game.lastMoves;
  const last = first && `${nameOf(game, first.seat)} played ${list.format(game.lastMoves.slice(-3).map(({ move }) => move))}.`;
  const usual = [(outcome && cause(game, outcome)) || last, position.status].filter(Boolean).join(" ");
  const detail = (connection === "closed" ? "The host has left." : news) || usual;
  if (outcome) return [verdict(game, outcome), detail];
  const seat = turn ?? 0;
  if (game.isYou(seat)) return ["Your turn", detail];
  return [`${nameOf(game, seat)} ${game.players[seat - 1].bot ? "is thinking…" : "to move"}`, detail];
}

/**
 * @param {Game} game
 * @param {Outcome} outcome
 */
function verdict(game, { winners }) {
  if (!winners?.length) return "It’s a draw";
  const names = winners.length > 4 ? `${winners.length} players` : list.format(winners.map((seat) => nameOf(game, seat)));
  return `${names} ${winners.length > 1 || game.isYou(winners[0]) ? "win" : "wins"}`;
}

/**
 * @param {Game} game
 * @param {Outcome} outcome
 */
function cause(game, { reason, seat, detail }) {
  const who = nameOf(game, seat ?? 0);
  return {
    repetition: "The position came up for the third time.",
    "move-limit": `The game reached its limit of ${game.start?.game.move_limit} moves.`,
    agreed: "It was agreed.",
    time: `${who} ran out of time.`,
    resigned: `${who} resigned.`,
    abandoned: `${who} left the game.`,
    forfeit: `${who} forfeited: ${detail?.split("\n")[0]}`,
  }[reason];
}

/**
 * @param {Game} game
 * @param {Offer} offer
 */
export function offer(game, { offer, seat }) {
  const verb = offer === "undo" ? "ask" : "offer";
  return `${nameOf(game, seat)} ${verb}${game.isYou(seat) ? "" : "s"} ${OFFERS[offer]}.`;
}

/**
 * @param {Game} game as it was before the event
 * @param {GameEvent} event
 * @returns {string | undefined} nothing if the last news still holds
 */
export function news(game, event) {
  switch (event.event) {
    case "rejected":
      return event.reason.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
    case "notice":
      return event.text;
    case "hint":
      return `Hint: ${event.move}`;
    case "offered":
      return offer(game, event);
    case "declined":
      return `${nameOf(game, event.seat)} ${event.seat === game.offer?.seat ? "withdrew" : "declined"} the offer.`;
    case "undone":
      return `${event.count === 1 ? "A move was" : `${event.count} moves were`} taken back.`;
    case "seats":
      return game.position && event.seats.flatMap((now, index) => presence(game, index + 1, now.presence) ?? []).join(" ");
    case "started":
    case "moved":
    case "ended":
      return "";
  }
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {string} now
 */
function presence(game, seat, now) {
  if (now === game.players[seat - 1].presence || game.isYou(seat)) return;
  const what = { away: "has lost the connection", gone: "has been away too long" }[now] ?? "is back";
  return `${nameOf(game, seat)} ${what}.`;
}

/**
 * As `4:05`, or `9.3` when it is nearly out. It never reads more than is left.
 * @param {number} seconds
 */
export function clock(seconds) {
  if (seconds < 10) return (Math.floor(seconds * 10) / 10).toFixed(1);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  return parts.map((part, index) => String(Math.floor(part)).padStart(index ? 2 : 1, "0")).join(":");
}

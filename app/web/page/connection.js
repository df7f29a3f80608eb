// The WebSocket at this page's own address, which connects again by itself.

/** @import { GameEvent } from "./game.js" */
/** @typedef {(command: string, fields?: object) => void} Send */

const PING_MS = 2000;
/** A connection that leaves this many pings unanswered is taken to be lost. */
const MAX_UNANSWERED = 2;
const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;

/**
 * @param {string} name
 * @param {(event: GameEvent) => void} receive
 * @returns {Send} which drops a command while offline, so that none is sent late
 */
export function connect(name, receive) {
  const address = new URL(`?${new URLSearchParams({ name })}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  /** @type {WebSocket | undefined} */
  let socket;
  let unanswered = 0;
  let wait = FIRST_WAIT_MS;

  function drop() {
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
  }

  function retry() {
    drop();
    receive({ event: "offline" });
    setTimeout(open, wait);
    wait = Math.min(2 * wait, LONGEST_WAIT_MS);
  }

  function open() {
    unanswered = 0;
    socket = new WebSocket(address);
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      /** @type {GameEvent} */
      const event = JSON.parse(data);
      unanswered = 0;
      wait = FIRST_WAIT_MS;
      if (event.event === "replaced") drop();
      if (event.event !== "pong") receive(event);
    };
  }

  /** @type {Send} */
  function send(command, fields) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, ...fields }));
  }

  setInterval(() => {
    if (!socket) return;
    if (unanswered++ < MAX_UNANSWERED) send("ping");
    else retry();
  }, PING_MS);
  open();
  return send;
}

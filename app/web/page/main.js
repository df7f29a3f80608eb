// Joins the parts: events from the host change the game, and each change is drawn.

import { drawButtons } from "./buttons.js";
import { connect } from "./connection.js";
import { ask, byId, field } from "./dom.js";
import { Game } from "./game.js";
import { drawClocks, drawPanel } from "./panel.js";
import { drawReview, stepByKey } from "./review.js";
import { Stage } from "./stage.js";
import * as wording from "./wording.js";

const CLOCK_MS = 100;

const game = new Game();
let news = "";
const send = connect(await playerName(), (event) => {
  news = wording.news(game, event) ?? news;
  game.follow(event);
  // A position always follows these, so they are drawn with it.
  if (!["started", "moved", "undone"].includes(event.event)) draw();
});
const stage = new Stage(game, play, draw);

byId("typing").onsubmit = (event) => {
  event.preventDefault();
  if (!game.canMove) return;
  play(field("typed").value);
  field("typed").value = "";
};
document.onkeydown = (event) => stepByKey(game, event, send);
setInterval(() => drawClocks(game), CLOCK_MS);
draw();

/** Only a person can answer this, so a program that loads the page for a preview takes no seat. */
async function playerName() {
  if (document.documentElement.dataset.role !== "seat") return "";
  if (history.state?.name === undefined) {
    await ask("welcome");
    history.replaceState({ name: field("name").value }, "");
  }
  return String(history.state.name);
}

/** @param {string} move */
function play(move) {
  if (!game.canMove) return;
  send("move", { move, turn: game.turnId });
  game.isSending = true;
  game.undos = 0;
  draw();
}

function draw() {
  stage.draw();
  drawPanel(game, news);
  drawReview(game, send);
  drawButtons(game, stage.picker, send);
}

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, ROOT, playLocally, start } from "./support.js";

const TWO = "-p human -p human";
const VARIANTS = readdirSync(join(ROOT, "config/variants")).map((file) => file.replace(".toml", ""));

/** Makes a move as a person would, whatever its kind. */
async function play(player, move, device) {
  const [, mark, from, to] = /^(?:(.+)@)?(?:(.+)-)?(.+)$/.exec(move);
  const made = (await player.moves()).length;
  if (from) await player.touch(from);
  await player.touch(to);
  if (mark && (await player.button(move).isVisible())) await player.press(move);
  else if (device.hasTouch && (await player.button(`Play ${move}`).isVisible())) await player.touch(to);
  await player.page.locator("#moves li").nth(made).waitFor({ state: "attached" });
}

for (const [index, variant] of VARIANTS.entries()) {
  const device = index % 2 ? PHONE : DESKTOP;
  test(`a whole game of ${variant} by ${device.hasTouch ? "touch" : "mouse"}`, async (t) => {
    const bots = start(t, `play ${variant} -p medium -p random --seed 1 --json`);
    const moves = [];
    let event;
    while ((event = JSON.parse(await bots.line())).event !== "ended") if (event.move) moves.push(event.move);
    const player = await playLocally(t, `${variant} ${TWO}`, device);
    await player.says("to move");
    for (const move of moves) await play(player, move, device);
    await player.says(event.winners.length ? "wins" : "draw");
    assert.deepEqual((await player.moves()).map((text) => text.split(" ").at(-1)), moves);
    const shown = await player.page.locator(".cell:has(.mark)").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
    const marks = Object.fromEntries(shown.map((label) => label.split(", ")[0].split(": ")));
    assert.deepEqual(marks, event.position.marks);
    const fits = () => [document.documentElement, document.getElementById("scroller")].every((it) => it.scrollWidth <= it.clientWidth);
    assert.ok(await player.page.evaluate(fits));
  });
}

test("a small cell needs a second touch, and the first lights its lines", async (t) => {
  const player = await playLocally(t, `qubic ${TWO}`, PHONE);
  await player.touch("1,1,1");
  assert.deepEqual([await player.count(".through"), await player.count(".lit")], [7, 22]);
  await player.touch("1,1,2");
  assert.deepEqual([await player.count(".through"), await player.moves()], [4, []]);
  await player.press("Play 1,1,2");
  await player.shows("1,1,2: X");
  assert.deepEqual(await player.moves(), ["X 1,1,2"]);
});

test("a whole game by keyboard", async (t) => {
  const { page, says } = await playLocally(t, `3x3 ${TWO}`, DESKTOP);
  await says("to move");
  await page.keyboard.press("Tab");
  const turns = [["1,1"], ["0,1", "Up"], ["0,0", "Left"], ["1,0", "Down", "Left"], ["2,2", "Down", "Right", "Right"]];
  for (const [cell, ...arrows] of turns) {
    for (const arrow of arrows) await page.keyboard.press(`Arrow${arrow}`);
    await page.keyboard.press("Enter");
    await says(`played ${cell}`);
  }
  await says("wins");
});

test("a move can be a word, a cell with a word, or typed; and a refusal says why", async (t) => {
  const player = await playLocally(t, `tests/browser/words.toml ${TWO}`, DESKTOP);
  await player.press("Play pass");
  await player.says("played pass");
  await player.touch("2");
  await player.press("2:down");
  await player.says("played 2:down");
  await player.type("9");
  await player.says("off the board");
  await player.type("1:up");
  await player.says("played 1:up");
});

test("a forbidden move is confirmed first, even by mouse", async (t) => {
  const player = await playLocally(t, `renju ${TWO}`, DESKTOP);
  await player.says("to move");
  for (const move of "g8 a1 i8 a3 h7 a5 h9 a7".split(" ")) await play(player, move, DESKTOP);
  await player.shows("h8: empty, forbidden");
  await player.touch("h8");
  await player.page.getByText("That move is forbidden").waitFor();
  assert.equal((await player.moves()).length, 8);
});

test("a local game has hints, undo and a choice of the next game", async (t) => {
  const player = await playLocally(t, "3x3 -p human -p easy", DESKTOP);
  await player.says("Your turn");
  await player.press("Hint");
  await player.page.getByRole("gridcell", { name: "hint" }).click();
  await player.says(/easy.? played/);
  await player.press("Undo");
  await player.says("2 moves were taken back");
  await player.press("Redo");
  await player.says(/easy.? played/);
  await player.press("New game");
  await player.page.getByLabel("Variant").selectOption("connect4");
  await player.page.getByLabel("Opponent").selectOption("medium");
  await player.press("Start");
  await player.page.getByRole("heading", { name: "Connect Four" }).waitFor();
  await player.touch("4,1");
  await player.says(/medium.? played/);
});

test("a game is reviewed, other moves are tried, and it is played on against a bot", async (t) => {
  const player = await playLocally(t, `3x3 ${TWO}`, PHONE);
  await player.says("to move");
  for (const move of "1,1 0,1 0,0 2,2 2,0 1,0 0,2".split(" ")) await play(player, move, PHONE);
  await player.press("Review");
  await player.says("Move 7 of 7");
  await player.page.getByRole("button", { name: "2. 0,1?? turns a draw into a loss" }).tap();
  await player.says("Move 1 of 7");
  await player.shows("0,0: empty, draws");
  await player.shows("0,1: empty, loses");
  assert.deepEqual([await player.count("#graph .proved"), await player.count("#graph .guessed")], [8, 0]);
  await player.touch("0,0");
  await player.says("Trying moves after move 1");
  await player.press("Return");
  await player.says("Move 1 of 7");
  await player.press("Next");
  await player.says("wins in 5 with best play");
  await player.press("Play on");
  await player.says("Your turn");
  await player.touch("0,0");
  await player.says(/medium.? played/);
});

for (const [variant, colorScheme, device] of [["connect4", "light", PHONE], ["ultimate", "dark", DESKTOP]]) {
  test(`axe finds no fault in ${variant}, ${colorScheme}`, async (t) => {
    const { page, says } = await playLocally(t, `${variant} -p easy -p human --clock 5+0`, { ...device, colorScheme });
    await says("Your turn");
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate("axe.run()");
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  });
}

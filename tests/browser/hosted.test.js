import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, host, newHome, open, proxy, sit } from "./support.js";

const BOTH_REMOTE = "-p remote -p remote";

test("a phone and a desktop play a whole game, then a rematch, while a third page watches", async (t) => {
  const game = await host(t, `connect4 ${BOTH_REMOTE} --clock 5+2`);
  const ada = await sit(t, game.seats[1], "Ada", PHONE);
  await ada.says("Waiting for a player");
  const watcher = await open(t, game.watch, DESKTOP);
  const bob = await sit(t, game.seats[2], "Bob", DESKTOP);
  for (const [index, column] of [4, 5, 4, 5, 4, 5, 4].entries()) {
    const player = [ada, bob][index % 2];
    await player.says("Your turn");
    await player.touch(`${column},1`);
    await watcher.shows(`${column},${6 - Math.floor(index / 2)}: ${"XO"[index % 2]}, last move`);
  }
  await ada.says("You win");
  await bob.says(/Ada.? wins/);
  assert.deepEqual((await game.next("ended")).winners, [1]);
  assert.deepEqual(await watcher.moves(), ["X 4,6", "O 5,6", "X 4,5", "O 5,5", "X 4,4", "O 5,4", "X 4,3"]);
  assert.equal(await watcher.page.getByRole("gridcell", { name: "on the line" }).count(), 4);
  assert.equal(await watcher.page.getByRole("button").count(), 0);
  assert.match(await bob.page.getByRole("timer").first().textContent(), /^[45]:\d\d$/);

  await bob.press("Rematch");
  await ada.press("Accept");
  await bob.says(/Ada.? to move/);
  assert.deepEqual(await bob.moves(), []);
});

test("a page follows its player to the other seat in a rematch", async (t) => {
  const game = await host(t, "3x3");
  const ada = await sit(t, game.seats[2], "Ada", PHONE);
  await game.next("turn");
  game.send("resign");
  await ada.says("You win");
  game.send("restart");
  await ada.press("Accept");
  await ada.says("Your turn");
  await ada.touch("1,1");
  await ada.shows("1,1: X");
});

test("undo and a draw are offers, and resigning is asked twice", async (t) => {
  const game = await host(t, "3x3 -p remote -p human");
  const ada = await sit(t, game.seats[1], "Ada", PHONE);
  await ada.says("Your turn");
  await ada.touch("1,1");
  await ada.press("Undo");
  assert.equal((await game.next("offered")).offer, "undo");
  game.send("undo");
  await ada.says("A move was taken back");
  await ada.shows("1,1: empty");
  game.send("draw");
  await ada.says("offers a draw");
  await ada.press("Decline");
  await game.next("declined");
  await ada.press("Resign");
  await ada.press("Play on");
  await ada.touch("0,0");
  await ada.shows("0,0: X");
  await ada.press("Resign");
  await ada.press("Yes, resign");
  assert.equal((await game.next("ended")).reason, "resigned");
});

test("the flag falls on the page", async (t) => {
  const game = await host(t, "3x3 -p remote -p human --clock 0.01+0");
  const ada = await sit(t, game.seats[1], "Ada", DESKTOP);
  await ada.says("You ran out of time");
  assert.deepEqual(await ada.page.getByRole("timer").allTextContents(), ["0.0", "0.6"]);
});

test("a name stays text", async (t) => {
  const game = await host(t, `3x3 ${BOTH_REMOTE}`);
  const name = "<img src=x onerror=alert(1)>";
  await sit(t, game.seats[1], name, PHONE);
  const bob = await sit(t, game.seats[2], "Bob", PHONE);
  await bob.says(name);
  assert.equal(await bob.count('img[src="x"]'), 0);
});

test("loading the page takes no seat, a reload keeps it, and a second page replaces the first", async (t) => {
  const game = await host(t, "3x3 -p remote -p human");
  const first = await sit(t, game.seats[1], "Ada", DESKTOP);
  await first.says("Your turn");
  const second = await open(t, game.seats[1], PHONE);
  await second.button("Take your seat").waitFor();
  await first.touch("0,0");
  await first.shows("0,0: X");
  await first.page.reload();
  await first.shows("0,0: X");
  await second.press("Take your seat");
  await first.says("opened somewhere else");
  game.send("move", { move: "1,1" });
  await second.shows("1,1: O");
  await first.shows("1,1: empty");
});

test("under another path, a page whose connection stalls says so, and its move is not made later", async (t) => {
  const game = await host(t, "3x3 -p remote -p human");
  const between = await proxy(t, game.seats[1]);
  const ada = await sit(t, between.link, "Ada", PHONE);
  await ada.says("Your turn");
  between.isStalled = true;
  await ada.touch("0,0");
  await ada.says("You are offline");
  await ada.touch("0,1");
  between.isStalled = false;
  between.cut();
  await ada.says("Your turn");
  await ada.touch("2,2");
  assert.equal((await game.next("moved")).move, "2,2");
});

test("a page goes on by itself when a killed host resumes", async (t) => {
  const home = newHome(t);
  const game = await host(t, "3x3 -p remote -p human", home);
  const ada = await sit(t, game.seats[1], "Ada", PHONE);
  await ada.says("Your turn");
  await game.kill();
  await ada.says("You are offline");
  const resumed = await host(t, "--resume", home);
  await ada.says("Your turn");
  await ada.touch("1,1");
  assert.equal((await resumed.next("moved")).move, "1,1");
});

test("a resumed game waits for everyone, and says so", async (t) => {
  const home = newHome(t);
  const game = await host(t, `3x3 ${BOTH_REMOTE} --clock 5+0`, home);
  const [ada, bob] = [await sit(t, game.seats[1], "Ada", PHONE), await sit(t, game.seats[2], "Bob", PHONE)];
  await ada.says("Your turn");
  await ada.page.close();
  await game.kill();
  await host(t, "--resume", home);
  await bob.says("The game goes on when every seat is taken");
  assert.equal(await bob.page.getByRole("timer").count(), 0);
  await (await sit(t, game.seats[1], "Ada", PHONE)).says("Your turn");
});

test("a player who stays away loses to a claim", async (t) => {
  const game = await host(t, `3x3 ${BOTH_REMOTE} --claim-after 0.2`);
  const [ada, bob] = [await sit(t, game.seats[1], "Ada", PHONE), await sit(t, game.seats[2], "Bob", PHONE)];
  await ada.says("Your turn");
  await ada.page.close();
  await bob.press("Claim the game");
  await bob.says(/You win.*Ada.? left the game/s);
});

test("another site's page cannot connect, even with the link", async (t) => {
  const game = await host(t, "3x3");
  const { page } = await open(t, (await host(t, "3x3")).watch, { ...DESKTOP, bypassCSP: true });
  const connects = (link) =>
    new Promise((resolve) =>
      Object.assign(new WebSocket(link.replace("http", "ws")), { onopen: () => resolve(true), onerror: () => resolve(false) }),
    );
  assert.equal(await page.evaluate(connects, page.url()), true);
  assert.equal(await page.evaluate(connects, game.seats[2]), false);
});

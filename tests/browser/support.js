// The real program, and Chromium from the PATH or from CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/noughts");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

export function newHome(t) {
  const home = mkdtempSync(join(tmpdir(), "noughts-"));
  t.after(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  return home;
}

/** Runs until the test ends. */
export function start(t, args, home = newHome(t)) {
  const env = { ...process.env, NOUGHTS_HOME: home };
  const child = spawn(PROGRAM, args.split(" "), { cwd: ROOT, env, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const line = async () => (await lines.next()).value ?? assert.fail(`noughts ${args} has stopped`);
  return {
    line,
    send: (command, fields) => child.stdin.write(`${JSON.stringify({ command, ...fields })}\n`),
    kill: () => new Promise((resolve) => child.once("exit", resolve).kill("SIGKILL")),
    async next(name) {
      for (;;) {
        const event = JSON.parse(await line());
        if (event.event === name) return event;
      }
    },
  };
}

export async function host(t, args, home) {
  const program = start(t, `host ${args} --json --listen 127.0.0.1:0`, home);
  return { ...program, ...(await program.next("listening")) };
}

/** A fault in the page's code fails the test, as does a request to any other site. */
export async function open(t, link, device) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(link).origin || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(link);
  const press = (target) => (device.hasTouch ? target.tap() : target.click());
  const cell = (name) => page.locator(`[data-cell="${name}"]`);
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    page,
    cell,
    button,
    touch: (name) => press(cell(name)),
    press: (name) => press(button(name)),
    says: (text) => page.getByRole("status").filter({ hasText: text }).waitFor(),
    shows: (label) => page.getByRole("gridcell", { name: label }).first().waitFor(),
    count: (selector) => page.locator(selector).count(),
    moves: () => page.getByRole("list", { name: "Moves" }).getByRole("listitem").allTextContents(),
    async type(move) {
      await page.getByLabel("Type a move").fill(move);
      await page.keyboard.press("Enter");
    },
  };
}

export async function sit(t, link, name, device) {
  const player = await open(t, link, device);
  await player.page.getByLabel("Your name").fill(name);
  await player.press("Take your seat");
  return player;
}

export async function playLocally(t, args, device) {
  const line = await start(t, `play ${args} --ui web`).line();
  return open(t, line.split(" ").at(-1), device);
}

/** Stands between a page and its host. While `isStalled`, it passes nothing on and closes nothing. */
export async function proxy(t, link) {
  const [target, sockets] = [new URL(link), new Set()];
  const state = { isStalled: false, cut: () => sockets.forEach((socket) => socket.destroy()) };
  const server = net.createServer((near) => {
    const far = net.connect(target.port, target.hostname);
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from);
      from.on("data", (data) => state.isStalled || to.write(data));
      from.on("close", () => state.isStalled || to.end()).on("error", () => {});
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => (state.cut(), server.close()));
  return Object.assign(state, { link: `http://127.0.0.1:${server.address().port}/games${target.pathname}` });
}

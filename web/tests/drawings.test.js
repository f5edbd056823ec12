// No way of leaving a page loses a drawing.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { gzipSync } from "node:zlib";
import {
  IS_CHROMIUM,
  WEBGL,
  atAKey,
  call,
  download,
  fragment,
  frames,
  give,
  it,
  itInChromium,
  launch,
  native,
  nativeRun,
  shows,
} from "./support.js";

let site;
before(async () => (site = await launch(WEBGL)));
after(() => site.close());

const EMPTY_PLANE = "?soup=1&cells=0&paused";
const ROW = /^generation 0 . population 7 . paused/;

/** Draws a row on an empty plane, whose cells are 16 pixels wide, and waits until it is kept. */
async function draw(page, cells = 7) {
  await frames(page);
  await page.mouse.move(264, 130);
  await page.mouse.down();
  await page.mouse.move(264 + 16 * (cells - 1), 130);
  await page.mouse.up();
  await frames(page);
  await page.waitForFunction(() => history.state?.drawing);
}

async function press(page, key, title) {
  await page.keyboard.press(key);
  if (title) await shows(page, title);
  await frames(page, 8);
}

/** Loads an address in this tab, or with `tab` in another of the same browser. */
async function visit(page, address, tab = page) {
  await tab.goto(new URL(address, await page.url()).href);
  await shows(tab, /^generation/);
  await frames(tab);
  return tab;
}

const newTab = async (page, address) => visit(page, address, await page.context().newPage());

/** Opens the latest drawing through the list of patterns. */
async function openLatest(page) {
  await press(page, "b");
  await page.keyboard.type("my drawings");
  await press(page, "Enter", /opened your drawing/);
}

/** Confirms the dialog that asks for a download's name, and returns the file's generation and population. */
async function save(page) {
  const { generation, population } = native(["info", "-"], (await download(page)).content);
  return [generation, population];
}

/** Counts the copies in the database. */
function storedCount(page) {
  return page.evaluate(async () => (await (await import("./idb.js")).openDB("cellwright")).count("drawings"));
}

it("comes back as it was drawn, after a run and an edit that was undone", async (test) => {
  const page = await site.open(test, EMPTY_PLANE);
  await draw(page);
  await call(page, "step", 56);
  await page.mouse.click(500, 100);
  await shows(page, /^generation 56 . population 25 /);
  await press(page, "Control+z", /population 24 /);
  await press(page, "Control+z", ROW);
  await page.reload();
  await shows(page, /^generation 0 . population 7 . paused . your drawing is back/);
  assert.equal(await storedCount(page), 1);
});

it("saves the drawing when asked, though it has died", async (test) => {
  const page = await site.open(test, EMPTY_PLANE);
  await draw(page, 2);
  await press(page, "Space", /everything has died/);
  await press(page, "c", /not saved/);
  await press(page, "s");
  assert.deepEqual(await save(page), [0, 2]);
});

it("asks about a drawing of which only a later generation was saved", async (test) => {
  const page = await site.open(test, EMPTY_PLANE);
  await draw(page);
  await call(page, "step", 56);
  await press(page, "Control+s");
  assert.deepEqual(await save(page), [56, 24]);
  await press(page, "r", ROW);
  await press(page, "c", /not saved/);
});

it("keeps the drawings of two closed tabs through a click on a later soup", async (test) => {
  const first = await site.open(test, EMPTY_PLANE);
  await draw(first);
  const second = await newTab(first, EMPTY_PLANE);
  await draw(second, 3);
  const later = await newTab(first, "?size=40x20&seed=1");
  await Promise.all([first.close(), second.close()]);
  await later.reload();
  await shows(later, /^generation [1-9]/);
  await draw(later, 1);
  assert.equal(await storedCount(later), 3);

  // The list has the latest first.
  for (const [card, title] of [
    [1, /^generation 0 . population 3 . paused/],
    [2, ROW],
  ]) {
    await press(later, "b");
    await later.keyboard.type("my drawings");
    await frames(later, 8);
    await later.mouse.click(100 + 145 * card, 230);
    await shows(later, title);
  }
  await press(later, "c", /not saved/);
});

it("goes back and forward between drawings and links", async (test) => {
  const page = await site.open(test, EMPTY_PLANE);
  await draw(page);
  await visit(page, `?paused${fragment("x = 0, y = 0\n!")}`);
  await draw(page, 3);
  await atAKey(page, (hash) => (location.hash = hash), fragment("2o$2o!"));
  await shows(page, /population 4 /);
  await page.mouse.click(500, 100);
  await shows(page, /population 5 /);
  await frames(page);
  for (const [move, population] of [
    ["goBack", 3],
    ["goForward", 5],
    ["goBack", 3],
    ["goBack", 7],
  ]) {
    await page[move]();
    // Another browser may have kept the whole page alive, and then shows no message.
    const message = IS_CHROMIUM ? "your drawing is back" : "(your drawing is back|60/s)";
    await shows(page, new RegExp(`^generation 0 . population ${population} . paused . ${message}`));
  }
});

it("goes back from a link's fragment to the address's own board", async (test) => {
  const page = await site.open(test, "?pattern=glider&paused");
  await atAKey(page, (hash) => (location.hash = hash), fragment("2o$2o!"));
  await shows(page, /population 4 /);
  await page.goBack();
  await shows(page, /population 5 /);
});

it("shares a soup at its generation, and reloads it rather than an earlier drawing", async (test) => {
  const soup = "size=40x20&seed=1";
  const page = await site.open(test, EMPTY_PLANE);
  await draw(page);
  await visit(page, `?${soup}&paused`);
  await call(page, "step", 9);
  await press(page, "#", /copied a link/);
  await page.reload();
  await shows(page, /^generation 9 /);
  assert.equal(await call(page, "digest"), nativeRun(soup, 9).digest);
});

itInChromium("warns if the storage is full, and keeps the drawing once there is room", async (test) => {
  const page = await site.open(test, EMPTY_PLANE);
  const browser = await page.context().newCDPSession(page);
  const origin = new URL(page.url()).origin;
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await draw(page);
  await shows(page, /population 7 .*warning: .*storage is full/);
  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await page.mouse.click(500, 220);
  await shows(page, /population 8 /);
  await frames(page);
  assert.equal(await storedCount(page), 1);
});

it("refuses a dropped file while a dialog is about the board", async (test) => {
  const page = await site.open(test, "?pattern=glider&paused");
  for (const key of ["i", "Control+s"]) {
    await press(page, key);
    await give(page, "drop", "row.rle", "3o!");
    await shows(page, /population 5 .*close the dialog/);
    await press(page, "Escape");
    await press(page, "r", /paused . 60/);
  }
});

itInChromium("closes a menu with a tap on the board, and draws nothing", async (test) => {
  const phone = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };
  const page = await site.open(test, EMPTY_PLANE, phone);
  const populations = [];
  for (const [x, y] of [
    [20, 20],
    [300, 500],
    [300, 500],
  ]) {
    await frames(page, 8);
    await page.touchscreen.tap(x, y);
    await frames(page, 8);
    populations.push((await call(page, "state")).population);
  }
  assert.deepEqual(populations, [0n, 0n, 1n]);
});

it("carries over the drawings that were kept in web storage", async (test) => {
  const page = await site.open(test, EMPTY_PLANE);
  const packed = (leaf) => gzipSync(`[M2] (cellwright)\n#R B3/S23\n${leaf}$\n4 0 0 0 1\n`).toString("base64");
  await page.evaluate(
    ([row, three]) => {
      localStorage["cellwright.last-board"] = three;
      sessionStorage["cellwright.drawing"] = row;
      sessionStorage["cellwright.drawing-address"] = location.href;
    },
    [packed("*******"), packed("***")],
  );
  await page.reload();
  await shows(page, /population 7 .*your drawing is back/);
  assert.equal(await storedCount(page), 2);
  assert.equal(await page.evaluate(() => localStorage["cellwright.last-board"]), undefined);
  const later = await newTab(page, "?pattern=glider");
  await openLatest(later);
  await shows(later, /^generation 0 . population [37] . paused/);
});

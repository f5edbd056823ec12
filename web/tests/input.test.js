// Bad input, fingers, the browser's own keys, and what is stored. None of it depends on the graphics.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import {
  WEBGL,
  atAKey,
  call,
  countOf,
  fragment,
  frames,
  give,
  it,
  itInChromium,
  launch,
  pickFile,
  setHidden,
  shows,
} from "./support.js";

let site;
before(async () => (site = await launch({ ...WEBGL, flags: [...WEBGL.flags, "--js-flags=--expose-gc"] })));
after(() => site.close());

it("names the fault of a bad link, and still works", async (test) => {
  for (const [link, fault] of [
    ["?size=1000000", /error: the link: .*too large/],
    ["?pattern=https://example.invalid/a.rle", /error: the link: pattern/],
    ["?size=10&cells=101", /error: the link/],
    [fragment("x = 0, y = 0\n2000000000o$2000000000o!"), /error: the link/],
  ]) {
    const page = await site.open(test, link);
    await shows(page, fault);
    assert.equal((await call(page, "load", "3o!")).population, 3n);
  }
});

it("runs on the CPU, and says so, if a link asks for a GPU that is not there", async (test) => {
  const page = await site.open(test, "?pattern=glider&engine=gpu");
  await shows(page, /needs a browser with WebGPU.*cpu/);
});

it("takes files and text by drop and paste, and keeps the board after bad ones", async (test) => {
  const page = await site.open(test, "?pattern=glider&paused");
  await give(page, "drop", "row.rle", "x = 3, y = 1\n3o!");
  await shows(page, /population 3 .*row.rle/);
  await give(page, "paste", "block.cells", "OO\nOO\n");
  await shows(page, /population 4 .*block.cells/);

  await give(page, "drop", "<img src=x>.rle", "nothing like a pattern");
  await shows(page, /population 4 .*error: <img src=x>.rle/);
  await give(page, "drop", "vast.rle", "x = 1, y = 1, rule = B3/S23:T200000,200000\no!");
  await shows(page, /population 4 .*error: .*memory/);
  await page.evaluate(() => (location.hash = "rle1=AAAA"));
  await shows(page, /population 4 .*error: the link: .*damaged/);
  for (const [text, outcome] of [
    ["nothing like a pattern", /population 4 .*error: the clipboard/],
    ["bo$2bo$3o!", /put it down/],
  ]) {
    await atAKey(page, (text) => navigator.clipboard.writeText(text), text);
    await page.keyboard.press("Control+v");
    await shows(page, outcome);
  }
  await page.mouse.click(150, 250);
  await shows(page, /population 9 /);
  // The paste is selected.
  await page.keyboard.press("Control+c");
  await shows(page, /copied 5 cells/);
  await page.waitForFunction(async () => (await navigator.clipboard.readText()).includes("rule = B3/S23"));
  assert.equal(await countOf(page, "img"), 0);
});

itInChromium("opens a picked file even if garbage is collected while the dialog is open", async (test) => {
  const prepare = () => {
    const { click } = HTMLInputElement.prototype;
    HTMLInputElement.prototype.click = function () {
      click.call(this);
      queueMicrotask(() => window.gc());
    };
  };
  const page = await site.open(test, "?pattern=glider&paused", { prepare });
  await pickFile(page, "row.rle", "3o!");
  await shows(page, /population 3 .*row.rle/);
});

it("opens a pattern once its rule file has been dropped", async (test) => {
  const page = await site.open(test, "?pattern=glider&paused");
  const wood = "x = 4, y = 1, rule = Embers\n3AB!";
  await give(page, "drop", "wood.rle", wood);
  await shows(page, /population 5 .*No Embers.rule/);
  const embers = readFileSync(new URL("../../tests/fixtures/Embers.rule", import.meta.url), "utf8");
  await give(page, "drop", "Embers.rule", embers);
  await page.waitForFunction(() => !document.title.includes("error"));
  await give(page, "drop", "wood.rle", wood);
  await shows(page, /population 4 .*wood.rle/);
  await call(page, "step", 1);
  assert.match(await call(page, "rle"), /rule = Embers\n2ABC!/);
});

it("leaves the browser's shortcuts alone", async (test) => {
  const page = await site.open(test, "?pattern=glider&paused");
  const taken = await page.evaluate(() => {
    const keys = [..."rlfptw+-0,5eh"].map((key) => ({ key, ctrlKey: true }));
    keys.push(...["F1", "F5", "F11", "F12"].map((key) => ({ key })));
    keys.push({ key: "ArrowLeft", altKey: true }, { key: "Tab", ctrlKey: true }, { key: "Tab", shiftKey: true });
    keys.push({ key: "z", ctrlKey: true }, { key: "." });
    const isTaken = (key) =>
      !document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true }));
    return keys.filter(isTaken).map(({ key }) => key);
  });
  assert.deepEqual(taken, ["z", "."]);
  await shows(page, /^generation 1 /);
});

it("keeps its settings over a reload, and sets damaged ones aside", async (test) => {
  const page = await site.open(test, "?pattern=glider&paused");
  await page.keyboard.press("-");
  await shows(page, /30\/s/);
  await page.waitForFunction(() => localStorage["cellwright.settings"]);
  await page.reload();
  await shows(page, /30\/s/);
  await page.evaluate(() => (localStorage["cellwright.settings"] = "{"));
  await page.reload();
  await shows(page, /settings were damaged.*60\/s/);
  assert.equal(await page.evaluate(() => localStorage["cellwright.settings-damaged"]), "{");
});

it("rests while its tab is hidden", async (test) => {
  const page = await site.open(test, "?pattern=glider");
  await setHidden(page, true);
  const state = await call(page, "state");
  await page.waitForTimeout(500);
  assert.deepEqual(await call(page, "state"), { ...state, paused: false });
  await setHidden(page, false);
  await page.waitForFunction((rested) => Number(document.title.split(" ")[1]) > rested, Number(state.generation));
});

itInChromium("draws with one finger, and pans and zooms with two", async (test) => {
  const phone = { viewport: { width: 390, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const page = await site.open(test, "?size=30x40&cells=0&paused", phone);
  const session = await page.context().newCDPSession(page);
  const touch = async (...moments) => {
    for (const [index, fingers] of [...moments, []].entries()) {
      const isNew = index === 0 || fingers.length > moments[index - 1].length;
      const type = fingers.length === 0 ? "touchEnd" : isNew ? "touchStart" : "touchMove";
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      });
      await frames(page, 2);
    }
    await frames(page);
    return (await call(page, "state")).population;
  };
  await frames(page);
  assert.equal(await page.evaluate(() => document.querySelector("canvas").width), 780);
  assert.equal(await touch([[200, 350]]), 1n);
  // After a pan, a tap on the cell's new place erases it.
  assert.equal(
    await touch(
      [[150, 400]],
      [
        [150, 400],
        [250, 400],
      ],
      [
        [150, 460],
        [250, 460],
      ],
    ),
    1n,
  );
  assert.equal(await touch([[200, 410]]), 0n);
  const before = await touch([[120, 300]], [[200, 300]], [[280, 300]]);
  await touch(
    [[180, 350]],
    [
      [180, 350],
      [220, 350],
    ],
    [
      [100, 350],
      [300, 350],
    ],
  );
  const after = (await touch([[120, 550]], [[200, 550]], [[280, 550]])) - before;
  assert.ok(after > 1n && 2n * after < before, `a stroke drew ${before} cells, and ${after} after zooming in`);
});

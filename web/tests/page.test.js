// The full page, in each kind of browser.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe } from "node:test";
import {
  IS_CHROMIUM,
  WEBGL,
  WEBGPU,
  WITHOUT_JSPI,
  call,
  download,
  frames,
  it,
  launch,
  native,
  nativeRun,
  pickFile,
  shows,
  showsCells,
} from "./support.js";

const ACORN = "#N Acorn\nx = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!\n";

for (const mode of IS_CHROMIUM ? [WEBGPU, WEBGL, WITHOUT_JSPI] : [WEBGL]) {
  describe(mode.name, () => {
    let site;
    before(async () => (site = await launch(mode)));
    after(() => site.close());
    const engine = `engine=${mode.engine}`;

    for (const [soup, generations] of [
      ["size=701x333&edges=wrap&seed=18446744073709551615", 203],
      ["size=300&edges=klein&rule=345/2/4&density=20%25&seed=2", 9],
      ["size=200&rule=Bosco&cells=20000&seed=3", 5],
    ]) {
      it(`runs ${soup} to the native digest`, async (test) => {
        const page = await site.open(test, `?${soup}&${engine}&paused`);
        const state = await call(page, "step", generations);
        assert.deepEqual([state.engine, state.graphics], [mode.engine, mode.graphics]);
        assert.equal(await call(page, "digest"), nativeRun(soup, generations).digest);
      });
    }

    it("draws the board, and pauses, steps, rewinds and resets by its keys", async (test) => {
      const soup = "size=96x64&seed=7";
      const at = (generation) =>
        new RegExp(`^generation ${generation} . population ${nativeRun(soup, generation).population} . paused`);
      const page = await site.open(test, `?${soup}&${engine}`);
      await shows(page, /^generation [1-9]/);
      await page.keyboard.press("Space");
      await shows(page, /paused/);
      for (const [key, generation] of [
        ["r", 0],
        ["Tab", 1],
        [".", 2],
        [",", 1],
        ["r", 0],
      ]) {
        await page.keyboard.press(key);
        await shows(page, at(generation));
      }
      await showsCells(page);
    });

    it("draws cells, which survive a reload and still count as unsaved", async (test) => {
      const page = await site.open(test, `?size=40x20&cells=0&${engine}&paused`);
      await frames(page);
      await page.mouse.click(320, 150);
      await shows(page, /population 1 /);
      await page.mouse.click(280, 200);
      await shows(page, /population 2 /);
      await page.keyboard.press("w");
      await shows(page, /does not come back/);
      const drawn = await call(page, "digest");
      await page.reload();
      await shows(page, /population 2 .*drawing is back/);
      assert.equal(await call(page, "digest"), drawn);
      await page.keyboard.press("c");
      await shows(page, /not saved/);
      await frames(page);
      await page.keyboard.press("d");
      await shows(page, /population 0 /);
      await page.reload();
      await shows(page, /^generation 0 . population 0 /);
    });

    it("opens a picked file, and saves one as a download", async (test) => {
      const page = await site.open(test, `?pattern=glider&${engine}&paused`);
      await pickFile(page, "acorn.rle", ACORN);
      await shows(page, /population 7 .*acorn.rle/);
      await call(page, "step", 10);
      await page.keyboard.press("Control+s");
      await frames(page, 8);
      const { name, content } = await download(page);
      assert.equal(name, "acorn.rle");
      const saved = native(["run", "-", "-g", "0"], content);
      const expected = native(["run", "-", "-g", "10"], ACORN);
      assert.deepEqual([saved.generation, saved.digest], [10, expected.digest]);
    });

    it("shares links to a soup and to a pattern", async (test) => {
      for (const [board, form] of [
        ["size=90x70&edges=wrap&cells=900", /seed=\d+&paused$/],
        ["pattern=gosper-gun", /#rle1=[\w-]+$/],
      ]) {
        const page = await site.open(test, `?${board}&paused`);
        await page.keyboard.press("#");
        await shows(page, /copied a link/);
        const link = await page.evaluate(() => navigator.clipboard.readText());
        assert.match(link, form);
        assert.equal(await page.url(), link);
        const other = await site.open(test, link);
        // `auto` chooses its engine by timing, so two pages may differ in that.
        const stepped = async (either) => ({ ...(await call(either, "step", 50)), engine: undefined });
        assert.deepEqual(await stepped(other), await stepped(page));
        assert.equal(await call(other, "digest"), await call(page, "digest"));
      }
    });

    it("runs a rule file, JvN29 and LifeSuper as the native program does, and shares them", async (test) => {
      const cells = "x = 9, y = 3, rule = RULE\n4AB4A$2A.C.4A$B8A!\n";
      const embers = await readFile(new URL("../../tests/fixtures/Embers.rule", import.meta.url), "utf8");
      const page = await site.open(test, `?pattern=glider&${engine}&paused`);
      for (const [rule, table] of [
        ["JvN29", ""],
        ["LifeSuper", ""],
        ["Embers:T40,30", embers],
      ]) {
        const text = cells.replace("RULE", rule) + table;
        await call(page, "load", text);
        assert.equal((await call(page, "step", 3)).engine, mode.engine);
        assert.equal(await call(page, "digest"), native(["run", "-", "-g", "3"], text).digest);
      }
      const other = await site.open(test, await call(page, "link"));
      await call(other, "pause");
      assert.match(await call(other, "rle"), /rule = Embers:T40,30\n[^]*@TABLE/);
    });

    it("runs HashLife into deep time", async (test) => {
      const page = await site.open(test, "?pattern=gosper-gun&engine=hashlife&paused");
      const { population } = await call(page, "step", 10n ** 12n);
      assert.equal(population, BigInt(nativeRun("pattern=gosper-gun", 1e12).population));
    });

    it("goes on with the same cells after its device is lost", async (test) => {
      const prepare = () => {
        const request = globalThis.GPUAdapter?.prototype.requestDevice;
        if (!request) return;
        globalThis.GPUAdapter.prototype.requestDevice = async function (wanted) {
          return (window.device = await request.call(this, wanted));
        };
      };
      const soup = "size=96x64&seed=7";
      const page = await site.open(test, `?${soup}&${engine}&paused`, { prepare });
      await call(page, "step", 8);
      await page.evaluate(() => {
        window.oldCanvas = document.querySelector("canvas");
        if (window.device) window.device.destroy();
        else window.oldCanvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
      });
      await page.waitForFunction(() => !window.oldCanvas.isConnected && document.activeElement.tagName === "CANVAS");
      await page.keyboard.press("Tab");
      await shows(page, /^generation 9 /);
      assert.equal(await call(page, "digest"), nativeRun(soup, 9).digest);
      await showsCells(page);
    });
  });
}

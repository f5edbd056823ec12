// Viewers within somebody else's page.

import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import { WEBGL, WEBGPU, frames, it, launch, nativeRun } from "./support.js";

const BLOG = `<!doctype html><title>A blog</title>
<script type="module">import * as cellwright from "./cellwright.js"; window.mount = cellwright.mount;</script>
<input autofocus>
<div style="display:flex"><div id="one" style="width:300px"></div><div id="two" style="width:300px"></div></div>
<div style="height:3000px"></div>`;

const FORUM = `<!doctype html><script type="module" src="cellwright.js"></script>
<cellwright-viewer paused rule="HighLife" style="height:300px">
    #N &lt;img src=x&gt;<br>
    x = 3, y = 3<br>bo$2bo$3o!
</cellwright-viewer>`;

for (const mode of [WEBGPU, WEBGL]) {
  describe(mode.name, () => {
    let site;
    before(async () => (site = await launch(mode)));
    after(() => site.close());

    it("mounts, steers and destroys two viewers", async (test) => {
      const page = await site.open(test, "blog.html", { html: BLOG });
      const digests = await page.evaluate(async (engine) => {
        const viewers = [...document.querySelectorAll("div[id]")].map((element, seed) =>
          window.mount(element, { size: "100x100", cells: 500, interval: 200, seed, engine }),
        );
        window.viewers = viewers;
        // The calls are not awaited one by one, so the two boards take turns.
        return Promise.all(
          viewers.map((viewer) => {
            viewer.pause();
            viewer.reset();
            viewer.step(24);
            return viewer.digest();
          }),
        );
      }, mode.engine);
      assert.deepEqual(
        digests,
        [0, 1].map((seed) => nativeRun(`size=100x100&cells=500&seed=${seed}`, 24).digest),
      );
      assert.deepEqual(
        await page.evaluate(() => [document.title, document.activeElement.parentElement.tagName, localStorage.length]),
        ["A blog", "BODY", 0],
      );

      const outcomes = await page.evaluate(async () => {
        const [one, two] = window.viewers;
        const fault = (call) =>
          call.then(
            () => "no fault",
            (error) => error.message,
          );
        const unanswered = fault(one.step(10n ** 30n));
        one.destroy();
        one.destroy();
        await two.load("x = 3, y = 1\n3o!");
        return [
          await unanswered,
          await fault(one.run()),
          await fault(two.load("?")),
          await fault(two.step(-1)),
          await two.rle(),
        ];
      });
      const expected = [/destroyed/, /destroyed/, /^the pattern: /, /whole number/, /\n3o!/];
      expected.forEach((pattern, index) => assert.match(outcomes[index], pattern));
      assert.equal(await page.locator("canvas").count(), 1);
      await page.evaluate(() => window.viewers[1].destroy());
      assert.equal(await page.locator("div[id] *").count(), 0);
    });

    it("rests out of sight, and lets the wheel scroll the page", async (test) => {
      const page = await site.open(test, "blog.html", { html: BLOG });
      const generation = () => page.evaluate(async () => (await window.viewer.state()).generation);
      await page.evaluate(
        () => (window.viewer = window.mount(document.querySelector("#one"), { pattern: "glider" })).ready,
      );
      await page.mouse.move(150, 120);
      await page.mouse.wheel(0, 1500);
      await page.waitForFunction(() => scrollY === 1500);
      await frames(page);
      const rested = await generation();
      await page.waitForTimeout(500);
      assert.equal(await generation(), rested);
      await page.evaluate(() => scrollTo(0, 0));
      while ((await generation()) === rested) await frames(page);
    });

    it("survives bad options, and being destroyed at any moment", async (test) => {
      const page = await site.open(test, "blog.html", { html: BLOG });
      const fault = await page.evaluate(async () => {
        const element = document.querySelector("#one");
        for (const delay of [0, 500, 0, 5, 20, 50, 200]) {
          const viewer = window.mount(element, { size: 2000, interval: 0 });
          await new Promise((resolve) => setTimeout(resolve, delay));
          viewer.destroy();
        }
        return window.mount(element, { size: "wide" }).ready.catch((error) => error.message);
      });
      assert.match(fault, /size/);
      assert.equal(await page.locator("canvas").count(), 1);
    });

    it("shows the RLE inside its element", async (test) => {
      const page = await site.open(test, "forum.html", { html: FORUM });
      const rle = await page.evaluate(() => document.querySelector("cellwright-viewer").handle.rle());
      assert.match(rle, /#N <img src=x>\n[^]*rule = B36\/S23\nbo\$2bo\$3o!/);
      assert.deepEqual([await page.locator("canvas").count(), await page.locator("img").count()], [1, 0]);
      await page.evaluate(() => document.querySelector("cellwright-viewer").remove());
      assert.equal(await page.locator("canvas").count(), 0);
    });
  });
}

// Viewers within somebody else's page.

import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import {
  IS_CHROMIUM,
  WEBGL,
  WEBGPU,
  call,
  frames,
  it,
  itInChromium,
  launch,
  native,
  nativeRun,
  nativeRuns,
  shows,
} from "./support.js";

const BLOG = `<!doctype html><title>A blog</title><meta name="viewport" content="width=device-width">
<script type="module">import * as cellwright from "./cellwright.js"; window.mount = cellwright.mount;</script>
<input autofocus><div id="one" style="width:300px"></div><a href="#">After</a><div style="height:3000px"></div>`;

async function mountOne(page, options) {
  await page.waitForFunction(() => "mount" in window);
  return page.evaluate(
    (options) => (window.viewer = window.mount(document.querySelector("#one"), options)).ready,
    options,
  );
}

async function clickOn(page, control) {
  const { x, y } = await page.evaluate(
    (name) => window.viewer.controls[name].getBoundingClientRect().toJSON(),
    control,
  );
  await page.mouse.click(x + 10, y + 10);
}

const modulesFetched = (page) =>
  page.evaluate(() =>
    performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/\w+(?=_\w+\.wasm)|editor/) ?? []),
  );

const generationOf = (page) => page.evaluate(async () => (await window.viewer.state()).generation);

describe("a viewer", () => {
  let site;
  before(async () => (site = await launch(WEBGL)));
  after(() => site.close());

  it("passes the checks within a page", async (test) => {
    const page = await site.open(test, "in-page/", { html: "<!doctype html><body>" });
    const names = await page.evaluate(async () => Object.keys((window.checks = (await import("./checks.js")).checks)));
    const runs = nativeRuns();
    for (const name of names) {
      await test.test(name, () => page.evaluate(([name, runs]) => window.checks[name](runs), [name, runs]));
    }
  });

  it("leaves the page its title, storage, wheel and Tab key, and rests out of sight", async (test) => {
    const page = await site.open(test, "blog.html", { html: BLOG });
    await mountOne(page, { pattern: "glider", paused: true });
    assert.deepEqual(await page.evaluate(() => [document.title, localStorage.length]), ["A blog", 0]);
    await clickOn(page, "run");
    await clickOn(page, "canvas");
    // Older Firefox scrolls by at most a screen at once, and WebKit's driver does nothing for a repeated amount.
    for (const pixels of [300, 700, 1500]) await page.mouse.wheel(0, pixels);
    await page.waitForFunction(IS_CHROMIUM ? () => scrollY === 2500 : () => scrollY > 600);
    await frames(page);
    const rested = await generationOf(page);
    await page.waitForTimeout(500);
    assert.equal(await generationOf(page), rested);
    await page.evaluate(() => scrollTo(0, 0));
    while ((await generationOf(page)) === rested) await frames(page);

    await page.evaluate(() => document.querySelector("input").focus());
    for (let press = 0; press < 10; press++) await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "After");
    assert.deepEqual(await modulesFetched(page), ["life"]);
  });

  it("fetches its larger module only for what the smaller one lacks, and gives the same cells", async (test) => {
    const header = "x = 3, y = 3, rule = ";
    for (const [rle, modules] of [
      [`#O a@b.example\n${header}b3/s23:K40*,30\nb2o$2o$bo!\n[[ ZOOM 4 COLOR ALIVE Red ]]`, ["life"]],
      [`${header}B36/S23\nb2o$2o$bo!`, ["core"]],
      ["#C Rule: HighLife\nb2o$2o$bo!", ["life", "core"]],
      [".OO\nOO.\n.O.", ["life", "core"]],
      [`${header}Life\nb2o$2o$bo!\n[[ PASTET EVERY 30 PASTE 3o! 9 9 ]]`, ["life", "core"]],
    ]) {
      const page = await site.open(test, "blog.html", { html: BLOG });
      await mountOne(page, { rle, paused: true });
      const digest = await page.evaluate(() => window.viewer.step(200).then(() => window.viewer.digest()));
      assert.deepEqual([await modulesFetched(page), digest], [modules, native(["run", "-", "-g", "200"], rle).digest]);
    }
  });

  itInChromium("runs at the first tap on a phone, and lets a finger scroll", async (test) => {
    const phone = { viewport: { width: 640, height: 300 }, hasTouch: true, isMobile: true };
    const page = await site.open(test, "blog.html", { html: BLOG, ...phone });
    await mountOne(page, { pattern: "glider", paused: true });
    await page.getByRole("button", { name: "Run" }).tap();
    await page.getByRole("button", { name: "Pause" }).waitFor();
    const touch = await page.context().newCDPSession(page);
    for (const [type, y] of [["touchStart", 150], ["touchMove", 120], ["touchMove", 60], ["touchEnd"]]) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 150, y }] : [] });
    }
    await page.waitForFunction(() => scrollY > 30);
  });

  it("tries again after a failed download", async (test) => {
    const page = await site.open(test, "blog.html", { html: BLOG });
    await page.evaluate(() => {
      const working = window.fetch;
      window.fetch = () => Promise.reject(new Error("offline"));
      window.goOnline = () => void (window.fetch = working);
    });
    await assert.rejects(mountOne(page, { pattern: "glider" }), /offline/);
    await assert.rejects(mountOne(page, { rule: "HighLife" }), /offline/);
    await page.evaluate(() => window.goOnline());
    for (const rule of ["Life", "HighLife"]) {
      await mountOne(page, { pattern: "glider", rule, paused: true });
      assert.equal(await generationOf(page), 0n);
    }
  });

  it("opens its board in the full app", async (test) => {
    const page = await site.open(test, "blog.html", { html: BLOG });
    await mountOne(page, { pattern: "r-pentomino", generation: 100 });
    assert.equal(await generationOf(page), 100n);
    const [app] = await Promise.all([page.waitForEvent("popup"), clickOn(page, "edit")]);
    await shows(app, /^generation 100/);
    assert.equal(await call(app, "digest"), nativeRun("pattern=r-pentomino", 100).digest);
  });
});

describe("a viewer on the gpu engine", { skip: !IS_CHROMIUM }, () => {
  let site;
  before(async () => (site = await launch(WEBGPU)));
  after(() => site.close());

  it("is the full app, and survives being destroyed at any moment", async (test) => {
    const page = await site.open(test, "blog.html", { html: BLOG });
    const [state, digest] = await page.evaluate(async () => {
      const start = (options) => window.mount(document.querySelector("#one"), { engine: "gpu", ...options });
      for (const delay of [0, 500, 0, 5, 20, 50, 200]) {
        const viewer = start({ size: 500, interval: 0 });
        await new Promise((resolve) => setTimeout(resolve, delay));
        viewer.destroy();
      }
      const viewer = start({ size: "100x100", cells: 500, interval: 200, seed: 1 });
      await viewer.pause();
      return [await viewer.step(24), await viewer.digest()];
    });
    assert.deepEqual([state.graphics, state.engine, state.generation], ["WebGPU", "gpu", 24n]);
    assert.equal(digest, nativeRun("size=100x100&cells=500&seed=1", 24).digest);
    assert.equal(await page.locator("canvas").count(), 1);
  });
});

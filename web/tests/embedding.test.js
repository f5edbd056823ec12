// Viewers within somebody else's page.

import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import { WEBGL, WEBGPU, call, frames, it, launch, nativeRun, nativeRuns, shows } from "./support.js";

const BLOG = `<!doctype html><title>A blog</title><meta name="viewport" content="width=device-width">
<script type="module">import * as cellwright from "./cellwright.js"; window.mount = cellwright.mount;</script>
<input autofocus><div id="one" style="width:300px"></div><a href="#">After</a><div style="height:3000px"></div>`;

function mountOne(page, options) {
  return page.evaluate(
    (options) => (window.viewer = window.mount(document.querySelector("#one"), options)).ready,
    options,
  );
}

const generationOf = (page) => page.evaluate(async () => (await window.viewer.state()).generation);

describe("a viewer", () => {
  let site;
  before(async () => (site = await launch(WEBGL)));
  after(() => site.close());

  it("passes the checks that any browser can run", async (test) => {
    const page = await site.open(test, "in-page/", { html: "<!doctype html><body>" });
    const names = await page.evaluate(async () => Object.keys((window.checks = (await import("./checks.js")).checks)));
    const runs = nativeRuns();
    for (const name of names) {
      await test.test(name, () => page.evaluate(([name, runs]) => window.checks[name](runs), [name, runs]));
    }
  });

  it("leaves the page its title, storage, wheel and Tab key, and rests out of sight", async (test) => {
    const page = await site.open(test, "blog.html", { html: BLOG });
    const fetched = [];
    page.on("request", (request) => fetched.push(request.url()));
    await mountOne(page, { pattern: "glider", paused: true });
    assert.deepEqual(await page.evaluate(() => [document.title, localStorage.length]), ["A blog", 0]);
    await page.getByRole("button", { name: "Run" }).click();
    await page.getByRole("img").click();
    await page.mouse.wheel(0, 1500);
    await page.waitForFunction(() => scrollY === 1500);
    await frames(page);
    const rested = await generationOf(page);
    await page.waitForTimeout(500);
    assert.equal(await generationOf(page), rested);
    await page.evaluate(() => scrollTo(0, 0));
    while ((await generationOf(page)) === rested) await frames(page);

    await page.locator("input[autofocus]").focus();
    for (let press = 0; press < 10; press++) await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "After");
    assert.deepEqual(
      fetched.filter((url) => /engine|editor/.test(url)),
      [],
    );
  });

  it("runs at the first tap on a phone, and lets a finger scroll", async (test) => {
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
    await page.route("**/core_bg.wasm", (route) => route.abort(), { times: 1 });
    await assert.rejects(mountOne(page, { pattern: "glider" }));
    await mountOne(page, { pattern: "glider", paused: true });
    assert.equal(await generationOf(page), 0n);
  });

  it("opens its board in the full app", async (test) => {
    const page = await site.open(test, "blog.html", { html: BLOG });
    await mountOne(page, { pattern: "r-pentomino", generation: 100 });
    assert.equal(await generationOf(page), 100n);
    const [app] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button", { name: "Edit" }).click()]);
    await shows(app, /^generation 100/);
    assert.equal(await call(app, "digest"), nativeRun("pattern=r-pentomino", 100).digest);
  });
});

describe("a viewer on the gpu engine", () => {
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

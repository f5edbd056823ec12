// A real browser to show the built site, and the native program to compare with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { it as plainTest } from "node:test";
import { gzipSync } from "node:zlib";
import { startChromium } from "./browsers/chromium.js";
import { inTarget } from "./browsers/server.js";
import { startByWebDriver } from "./browsers/webdriver.js";

const NATIVE = process.env.CELLWRIGHT ?? inTarget("debug/cellwright");
/** With these two, the browser is that of a running WebDriver, and not Chromium. */
const { WEBDRIVER, CAPABILITIES } = process.env;
export const IS_CHROMIUM = !WEBDRIVER;

const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-webgpu-adapter=swiftshader",
  "--use-vulkan=swiftshader",
];

export const WEBGPU = {
  name: "WebGPU",
  graphics: "WebGPU",
  engine: "gpu",
  flags: [...SOFTWARE_WEBGL, ...SOFTWARE_WEBGPU],
};
export const WEBGL = { name: "WebGL 2", graphics: "WebGL 2", engine: "cpu", flags: SOFTWARE_WEBGL };
export const WITHOUT_JSPI = {
  ...WEBGL,
  name: "a browser without JSPI",
  flags: WEBGPU.flags,
  prepare: () => {
    delete WebAssembly.Suspending;
    delete WebAssembly.promising;
  },
};

/** The tests during which the process that shows a page has died. */
const crashed = new WeakSet();

/**
 * Declares a test that is run once more if Chromium's own process dies, which on software graphics it rarely does.
 * A fault of the page, even a panic, leaves that process alive, and so fails at once. So does a second crash.
 */
export function it(name, body) {
  plainTest(name, async (test) => {
    try {
      await body(test);
    } catch (error) {
      if (!crashed.has(test)) throw error;
      test.diagnostic(`Chromium crashed, so the test runs again: ${error.message}`);
      await body(test);
    }
  });
}

/** Declares a test that needs what only Chromium lets a test do, such as being a phone. */
export const itInChromium = IS_CHROMIUM ? it : plainTest.skip;

/** Runs the native program, and returns what it prints as JSON. */
export function native(args, input) {
  return JSON.parse(execFileSync(NATIVE, [...args, "--json"], { input, stdio: "pipe" }));
}

/** What the native program makes of the same flags as a link's query. */
export function nativeRun(query, generations) {
  const flags = [...new URLSearchParams(query)].flatMap(([name, value]) =>
    name === "pattern" ? [value] : [`--${name}`, value],
  );
  return native(["run", ...flags, "-g", String(generations)]);
}

/** Boards in some kinds of rule, each with a number of generations and the digest that they lead to. */
export function nativeRuns() {
  const boards = [
    ["size=300x200&edges=wrap&seed=1", 100],
    ["pattern=acorn", 5206],
    ["soup=20&seed=2&rule=B3-k/S23-a4i", 300],
    ["size=64&seed=3&rule=345/2/4", 50],
    ["size=100&seed=4&rule=Bosco", 20],
    ["pattern=wireworld-clock", 100],
  ];
  return boards.map(([query, generations]) => [query, generations, nativeRun(query, generations).digest]);
}

/** Starts a browser and a server. */
export async function launch(mode) {
  const browser = await (IS_CHROMIUM
    ? startChromium(mode.flags)
    : startByWebDriver(WEBDRIVER, JSON.parse(CAPABILITIES)));

  /** Opens an address of the site in a fresh profile. The test fails if the page throws. */
  async function open(test, address, { html, prepare, ...options } = {}) {
    const scripts = [mode.prepare, prepare].filter(Boolean);
    const profile = await browser.newProfile(scripts, { viewport: { width: 640, height: 400 }, ...options });
    const { page, pages, origin, faults } = profile;
    test.after(async () => {
      await profile.close();
      assert.deepEqual(faults, []);
    });
    page.on?.("crash", () => crashed.add(test));
    if (html) pages.set(`/site/${address}`, html);
    await page.goto(new URL(address, `${origin}/site/`).href);
    if (!html) await shows(page, /^generation/);
    return page;
  }

  return { open, close: browser.close };
}

/** Waits until the page's title matches. */
export async function shows(page, title) {
  try {
    await page.waitForFunction((title) => title.test(document.title), title, { polling: 50 });
  } catch (error) {
    throw new Error(`the title stays "${await page.title()}", and never matches ${title}`, { cause: error });
  }
}

/** Calls a method of the full page's viewer. */
export function call(page, method, ...args) {
  return page.evaluate(([method, args]) => window.cellwright[method](...args), [method, args]);
}

/** Tells the page that its tab has been hidden or shown. A headless browser never does that itself. */
export function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

/** Waits until the page has drawn some frames, and so has handled the input before them. */
export async function frames(page, count = 4) {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

export const fragment = (text) => `#rle1=${gzipSync(text).toString("base64url")}`;

/** Drops or pastes a file on the canvas. */
export function give(page, type, name, text) {
  return page.evaluate(
    ([type, name, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], name));
      // Firefox drops the files of a ClipboardEvent that a script makes.
      const event = Object.assign(new Event(type, { bubbles: true, cancelable: true }), {
        dataTransfer: data,
        clipboardData: data,
      });
      document.querySelector("canvas").dispatchEvent(event);
    },
    [type, name, text],
  );
}

/** Presses Enter in the dialog that asks for a download's name, and gives that name and the file's content. */
export async function download(page) {
  const downloaded = page.waitForEvent("download");
  await page.keyboard.press("Enter");
  const file = await downloaded;
  return { name: file.suggestedFilename(), content: await buffer(Readable.from(await file.createReadStream())) };
}

export const countOf = (page, selector) => page.evaluate((it) => document.querySelectorAll(it).length, selector);

/** Does some work at the press of a key. Only then does WebKit allow the clipboard, or count a step in the history. */
export async function atAKey(page, work, argument) {
  const listen = `addEventListener("keydown", () => (window.worked = (${work})(it)), { once: true, capture: true })`;
  await page.evaluate(new Function("it", listen), argument);
  await page.keyboard.press("Shift");
  await page.evaluate(() => window.worked);
}

/** Presses Ctrl+O, and picks a file with this name and text in the browser's dialog. */
export async function pickFile(page, name, text) {
  const chooser = page.waitForEvent("filechooser");
  // Playwright takes a moment to begin intercepting the dialog.
  await frames(page);
  await page.keyboard.press("Control+o");
  await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** Waits until the middle of the screen shows some live cells, which are bright, among dead ones. */
export async function showsCells(page) {
  let share;
  for (let attempt = 0; attempt < 100 && !(share > 0.02 && share < 0.9); attempt++) {
    share = await page.evaluate(
      async (png) => {
        const canvas = new OffscreenCanvas(100, 100).getContext("2d");
        const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
        canvas.drawImage(image, 50 - image.width / 2, 50 - image.height / 2);
        return (
          canvas.getImageData(0, 0, 100, 100).data.filter((value, index) => index % 4 === 1 && value > 128).length / 1e4
        );
      },
      [...(await page.screenshot())],
    );
  }
  assert.ok(share > 0.02 && share < 0.9, `${share} of the pixels are bright`);
}

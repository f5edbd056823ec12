// The built site on a port of this machine, a real Chromium to show it, and the native program to compare with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { it as plainTest } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import sirv from "sirv";

const inTarget = (path) => fileURLToPath(new URL(`../../target/${path}`, import.meta.url));
const SITE = process.env.SITE ?? inTarget("web");
const NATIVE = process.env.CELLWRIGHT ?? inTarget("debug/cellwright");
const findChromium = () =>
  process.env.CHROMIUM ??
  execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome"]).toString().trim();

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

/** Starts a server. The site is in a subfolder, as it is on GitHub Pages. `pages` takes more HTML, by its path. */
export async function serve() {
  const checks = sirv(fileURLToPath(new URL(".", import.meta.url)), { dev: true });
  const files = sirv(SITE, { dev: true });
  const pages = new Map();
  const server = createServer((request, response) => {
    if (pages.has(request.url)) return response.setHeader("content-type", "text/html").end(pages.get(request.url));
    request.url = request.url.replace(/^\/site/, "");
    files(request, response, () => checks(request, response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, pages, origin: `http://127.0.0.1:${server.address().port}` };
}

/** Starts a browser and a server. */
export async function launch(mode) {
  const { server, pages, origin } = await serve();
  const browser = await chromium.launch({ executablePath: findChromium(), args: mode.flags });

  /** Opens an address of the site in a fresh profile. The test fails if the page throws, or asks another server. */
  async function open(test, address, { html, prepare, ...options } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 640, height: 400 }, permissions, ...options });
    context.setDefaultTimeout(120_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack || error.error().message));
    context.on("console", (message) => /panicked/.test(message.text()) && faults.push(message.text()));
    await context.route(
      (url) => url.origin !== origin,
      (route) => {
        faults.push(`a request for ${route.request().url()}`);
        return route.abort();
      },
    );
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    for (const script of [mode.prepare, prepare].filter(Boolean)) await context.addInitScript(script);
    const page = await context.newPage();
    page.on("crash", () => crashed.add(test));
    if (html) pages.set(`/site/${address}`, html);
    await page.goto(new URL(address, `${origin}/site/`).href);
    if (!html) await shows(page, /^generation/);
    return page;
  }

  return { open, close: () => browser.close().then(() => server.close()) };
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
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document
        .querySelector("canvas")
        .dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
    },
    [type, name, text],
  );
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
  const { width, height } = page.viewportSize();
  const clip = { x: width / 2 - 50, y: height / 2 - 50, width: 100, height: 100 };
  let share;
  for (let attempt = 0; attempt < 100 && !(share > 0.02 && share < 0.9); attempt++) {
    share = await page.evaluate(
      async (png) => {
        const canvas = new OffscreenCanvas(100, 100).getContext("2d");
        canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0, 100, 100);
        return (
          canvas.getImageData(0, 0, 100, 100).data.filter((value, index) => index % 4 === 1 && value > 128).length / 1e4
        );
      },
      [...(await page.screenshot({ clip }))],
    );
  }
  assert.ok(share > 0.02 && share < 0.9, `${share} of the pixels are bright`);
}

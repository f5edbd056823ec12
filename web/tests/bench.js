// Times the built page against the native program, in turns. `docs/performance.md` has the command.

import { WEBGL, WEBGPU, call, launch, nativeRun, setHidden, shows } from "./support.js";

const ROUNDS = 5;
const KEY_PRESSES = 20;
const WORK = [
  ["size=4096&edges=wrap&seed=1&engine=cpu", 2000],
  ["soup=1024&seed=1&engine=hashlife", 2 ** 30],
];

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Opens an address for one measurement, and closes it again. */
async function withPage(site, address, measure) {
  let close;
  const page = await site.open({ after: (cleanUp) => (close = cleanUp) }, address);
  return measure(page).finally(close);
}

async function secondsToStep(page, generations, isDrawn) {
  await setHidden(page, !isDrawn);
  // The browser optimises a function only after it has run for a while.
  await call(page, "step", Math.min(generations, 200));
  await call(page, "reset");
  await page.waitForTimeout(2000);
  const start = performance.now();
  await call(page, "step", generations);
  return (performance.now() - start) / 1000;
}

/** The time from a press of Space until the title says that the board has paused. */
async function millisecondsToPause(page) {
  await page.evaluate(() => {
    addEventListener("keydown", (event) => (window.pressedAt = event.timeStamp), { capture: true });
    const noteAnswer = () => document.title.includes("paused") && (window.answeredAt ??= performance.now());
    new MutationObserver(noteAnswer).observe(document.querySelector("title"), { childList: true });
  });
  const times = [];
  while (times.length < KEY_PRESSES) {
    await call(page, "reset");
    await call(page, "run");
    await page.waitForTimeout(1000);
    await page.evaluate(() => (window.answeredAt = undefined));
    await page.keyboard.press("Space");
    await shows(page, /paused/);
    times.push(await page.evaluate(() => window.answeredAt - window.pressedAt));
  }
  return `median ${median(times).toFixed()} ms, longest ${Math.max(...times).toFixed()} ms`;
}

/** This and the next function run in the page. */
async function millisecondsInAViewer([options, generations]) {
  const viewer = (await import("./cellwright.js")).mount(document.body, { ...options, paused: true });
  await viewer.ready;
  const start = performance.now();
  await viewer.step(generations);
  const took = performance.now() - start;
  viewer.destroy();
  return took;
}

/** The memory is that of the module, the scripts and the canvases. */
async function scrollThroughAThread() {
  document.body.innerHTML = '<cellwright-viewer pattern="gosper-gun"></cellwright-viewer><p>A post</p>'.repeat(100);
  const viewers = [...document.querySelectorAll("cellwright-viewer")].map(({ handle }) => handle);
  await Promise.all(viewers.map(({ ready }) => ready));
  const gaps = [];
  for (let before = await new Promise(requestAnimationFrame); scrollY + 2 * innerHeight < document.body.scrollHeight;) {
    scrollBy(0, 100);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  const { memory } = await (await import("./life.js")).default();
  const pixels = viewers.reduce((sum, { controls: { canvas } }) => sum + canvas.width * canvas.height, 0);
  return { gaps, bytes: memory.buffer.byteLength + performance.memory.totalJSHeapSize + 4 * pixels };
}

for (const mode of process.argv.includes("--viewer") ? [] : [WEBGL, WEBGPU]) {
  const site = await launch(mode);
  for (const [board, generations] of mode === WEBGL ? WORK : []) {
    const times = { native: [], hidden: [], drawn: [] };
    const inPage = (isDrawn) => withPage(site, `?${board}&paused`, (page) => secondsToStep(page, generations, isDrawn));
    for (let round = 0; round < ROUNDS; round++) {
      times.native.push(nativeRun(`${board}&threads=1`, generations).seconds);
      times.hidden.push(await inPage(false));
      times.drawn.push(await inPage(true));
    }
    const medians = Object.entries(times).map(([name, seconds]) => `${name} ${median(seconds).toFixed(2)} s`);
    console.log(`${board}: ${medians.join(", ")}`);
  }
  for (const engine of new Set(["cpu", mode.engine])) {
    const answer = await withPage(site, `?size=4096&seed=1&interval=0&engine=${engine}&paused`, millisecondsToPause);
    console.log(`a key, on ${engine} with ${mode.name}: ${answer}`);
  }
  await site.close();
}

const site = await launch(WEBGL);
const html = '<!doctype html><script type="module" src="cellwright.js"></script><body>';
const page = await site.open({ after: () => undefined }, "thread.html", { html });
for (const [options, generations] of [
  [{ size: 1024, edges: "wrap", density: 0.5 }, 1000],
  [{ pattern: "gosper-gun" }, 1e5],
]) {
  const times = [];
  while (times.length < ROUNDS) times.push(await page.evaluate(millisecondsInAViewer, [options, generations]));
  const [middle, longest] = [median(times), Math.max(...times)].map((time) => time.toFixed());
  console.log(`a viewer, ${JSON.stringify(options)}: median ${middle} ms, longest ${longest} ms`);
}
await page.reload();
const { gaps, bytes } = await page.evaluate(scrollThroughAThread);
console.log(
  `100 viewers: frames of ${median(gaps).toFixed()} ms, longest ${Math.max(...gaps).toFixed()} ms; ${(bytes / 1e6).toFixed()} MB`,
);
await site.close();

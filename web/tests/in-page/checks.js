// Checks that run within a page. Those that need real input are in `../*.test.js`.

import { mount } from "../cellwright.js";

const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

function expect(found, wanted) {
  const matches = wanted instanceof RegExp ? wanted.test(found) : String(found) === String(wanted);
  if (!matches) throw new Error(`found ${found}, and not ${wanted}`);
}

const faultOf = (call) =>
  call.then(
    () => "no fault",
    (error) => error.message,
  );
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function until(what, find) {
  for (let attempt = 0; attempt < 2400; attempt++) {
    const found = await find();
    if (found) return found;
    await pause(50);
  }
  throw new Error(`${what} never came`);
}

/** Fills the page with HTML, and gives its first element. */
function show(html) {
  document.body.innerHTML = html;
  return document.body.firstElementChild;
}

function showsCells({ controls: { canvas } }) {
  return until("a picture", () => {
    const pixels = canvas.width ? canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data : [];
    const bright = pixels.filter((value, index) => index % 4 === 1 && value > 160).length;
    return bright > 0 && bright < pixels.length / 8;
  });
}

async function withViewer(options, check) {
  const viewer = mount(show("<div style='width:400px'></div>"), options);
  await check(viewer).finally(() => viewer.destroy());
}

/** Each check is given `runs`: the query, the generations and the native program's digest of some boards. */
export const checks = {
  async "a viewer gives the native program's cells"(runs) {
    for (const [query, generations, digest] of runs) {
      await withViewer({ ...Object.fromEntries(new URLSearchParams(query)), paused: true }, async (viewer) => {
        await showsCells(viewer);
        await viewer.step(generations);
        expect(await viewer.digest(), digest);
      });
    }
  },

  async "the app gives the native program's cells"(runs) {
    const [query, generations, digest] = runs[0];
    const frame = show(`<iframe src="../?${query}&paused" width="640" height="400"></iframe>`);
    const app = await until("the app", () => frame.contentWindow.cellwright);
    await app.step(generations);
    expect(await app.digest(), digest);
    await app.load(GLIDER);
    expect((await app.step(2n ** 50n)).population, 5);
  },

  async "the manual's calls always give generation 10"() {
    for (let round = 0; round < 10; round++) {
      await withViewer({ size: "100x100", cells: 500, interval: round }, async (viewer) => {
        await viewer.pause();
        expect((await viewer.step(10)).generation, 10);
      });
    }
  },

  "a viewer runs, goes far, and comes back": () =>
    withViewer({ pattern: "gosper-gun" }, async (viewer) => {
      await until("a step", async () => (await viewer.state()).generation > 0n);
      await viewer.reset();
      await viewer.pause();
      await viewer.reset();
      expect((await viewer.step(30n * 10n ** 12n)).population, 36n + 5n * 10n ** 12n);
      viewer.controls.back.click();
      expect((await viewer.state()).generation, 30n * 10n ** 12n - 1n);
    }),

  "a call that fails changes nothing": () =>
    withViewer({ rle: GLIDER, paused: true }, async (viewer) => {
      expect(await faultOf(viewer.load("?")), /^the pattern: /);
      expect(await faultOf(viewer.step(-1)), /whole number/);
      expect(await viewer.rle(), /\nbo\$2bo\$3o!/);
      const unanswered = faultOf(viewer.step(10n ** 30n));
      viewer.destroy();
      expect(await unanswered, /destroyed/);
      expect(document.querySelectorAll("div *").length, 0);
    }),

  "a viewer reads a packed file through the app": () =>
    withViewer({ paused: true }, async (viewer) => {
      const packed = new Blob([GLIDER]).stream().pipeThrough(new CompressionStream("gzip"));
      expect((await viewer.load(new Uint8Array(await new Response(packed).arrayBuffer()))).population, 5);
      expect((await viewer.load("[[0, 1, 1], [1, 1, 0], [0, 1, 0]]")).population, 5);
    }),

  async "the element takes a pattern as forums write it"() {
    for (const inside of [
      "<p>x = 3, y = 3, rule = B36/S23</p><p>bo$2bo$3o!</p>",
      "#N &lt;img src=x&gt;<br>x = 3, y = 3, rule = HighLife<br>bo$2bo$3o!",
      "\n  <div>x&nbsp;=&nbsp;3, y = 3, rule = B36/S23<div>bo$2bo$3o!</div></div>",
    ]) {
      const { handle } = show(`<cellwright-viewer paused="paused">${inside}</cellwright-viewer>`);
      const { rule, population, paused } = await handle.state();
      expect([rule, population, paused, handle.controls.root.querySelector("img")], ["B36/S23", 5, true, null]);
    }
  },

  async "the element has a size where its parent gives none"() {
    const viewer = '<cellwright-viewer pattern="glider" paused></cellwright-viewer>';
    for (const html of [`<div style="display:flex">${viewer}</div>`, `<table><tr><td>${viewer}</table>`]) {
      const { handle } = show(html).querySelector("cellwright-viewer");
      await showsCells(handle);
      expect(handle.controls.canvas.clientWidth > 300 && handle.controls.canvas.clientHeight > 150, true);
    }
  },

  async "a misspelt attribute is named, and gives no soup"() {
    const { handle } = show('<cellwright-viewer patern="glider"></cellwright-viewer>');
    expect(await until("a fault", () => handle.controls.fault.textContent), /no attribute named patern/);
    expect((await handle.state()).population, 0);
  },

  "a script pastes, stops, and has its other commands listed": () =>
    withViewer({ rle: `${GLIDER}\n[[ PASTE 2o$2o! -10 0 STOP 8 STARS T 0 "<img src=x>" ]]` }, async (viewer) => {
      await until("the stop", async () => (await viewer.state()).paused);
      const { generation, population } = await viewer.state();
      expect([generation, population, viewer.controls.root.querySelector("img")], [8, 9, null]);
      expect(viewer.controls.notes.textContent, /passed over: STARS$/);
    }),

  async "LifeViewer's markup gives a viewer and a pop-up"() {
    const page = `<meta name="LifeViewer" content="rle code"><script src="../lv-plugin.js"></script>
      <div class="rle"><code>${GLIDER} [[ WIDTH 600 HEIGHT 300 ]]</code><canvas></canvas></div>
      <div class="rle"><code>${GLIDER} [[ TITLE "A glider" ]]</code><a href="" onclick="updateViewer(this); return false">Show</a></div>`;
    const frame = Object.assign(show('<iframe width="700" height="400"></iframe>'), { srcdoc: page });
    const statusIn = (selector) =>
      until(selector, () => {
        const root = frame.contentDocument.querySelector(selector)?.shadowRoot;
        return root?.querySelector(".status").textContent.match(/^generation.*/s)?.[0];
      });
    expect(await statusIn("canvas + div > div"), "generation 0\npopulation 5");
    expect(frame.contentDocument.querySelector("canvas + div").clientWidth, 600);
    frame.contentDocument.querySelector("a").click();
    expect(await statusIn("dialog > div > div"), "generation 0\npopulation 5");
    expect(frame.contentDocument.querySelector("dialog span").textContent, "A glider");
    frame.contentDocument.querySelector("dialog button").click();
    await until("the pop-up's end", () => !frame.contentDocument.querySelector("dialog"));
  },
};

// Viewers for a page that has LifeViewer's markup. `docs/embedding.md` describes it.

import { add } from "./controls.js";
import { messageOf } from "./loading.js";
import { patternIn } from "./markup.js";
import { withAModule } from "./modules.js";
import { Viewer } from "./viewer.js";

const USUAL_SIDE = 560;
/** Forums put all code into boxes of this class, and those that hold a pattern get a link. */
const CODE_BOX = "codebox";

/** Each viewer that has taken the place of a canvas, by the element around them. */
const embedded = new WeakMap<Element, Viewer>();
let popup: { dialog: HTMLDialogElement; viewer: Viewer } | undefined;

function settings(): { boxClass: string; sourceName: string; sourceHeight?: string; limitsWidth: boolean } {
  const words = document.querySelector<HTMLMetaElement>("meta[name=LifeViewer]")?.content.match(/\S+/g);
  const [boxClass = "", sourceName = "", ...others] =
    words && words.length >= 2 ? words : "rle code 37 limit".split(" ");
  const sourceHeight = others.find((word) => /^\d+$/.test(word));
  return { boxClass, sourceName, sourceHeight, limitsWidth: others.includes("limit") };
}

function sourceIn(box: Element | null): HTMLElement | undefined {
  const name = CSS.escape(settings().sourceName);
  return box?.querySelector<HTMLElement>(`${name} ${name}`) ?? box?.querySelector<HTMLElement>(name) ?? undefined;
}

function boxAround(element: Element): Element | null {
  return element.closest(`div.${CSS.escape(settings().boxClass)}, div.${CODE_BOX}`);
}

function start(parent: Element, source: HTMLElement): Viewer {
  // With no text the viewer would show a soup.
  const text = patternIn(source) ?? "x = 0, y = 0\n!";
  return new Viewer(parent, { query: new URLSearchParams(), text, waitsForItsScript: true });
}

function resize(place: HTMLElement, width: number, height: number): void {
  const [across, down] = [`${String(width)}px`, `${String(height)}px`];
  // On a narrow screen it shrinks both ways.
  Object.assign(place.style, {
    width: across,
    maxWidth: "100%",
    height: `min(${down}, ${String((100 * height) / width)}vw + 80px)`,
  });
}

async function embed(box: Element, source: HTMLElement, canvas: HTMLCanvasElement): Promise<void> {
  const place = document.createElement("div");
  canvas.after(place);
  canvas.style.display = "none";
  const widest = settings().limitsWidth && source.offsetWidth >= USUAL_SIDE / 2 ? source.offsetWidth : Infinity;
  const sideOf = (name: string): number => Number(canvas.getAttribute(name)) || USUAL_SIDE;
  resize(place, Math.min(sideOf("width"), widest), sideOf("height"));
  const viewer = start(place, source);
  embedded.set(box, viewer);
  await viewer.ready.catch(() => undefined);
  if (!viewer.wishes) return;

  const { sizes, thumbnailDivisor, launchesAPopup } = viewer.wishes;
  const [width, height] = [Math.min(sizes[0] || sideOf("width"), widest), sizes[1] || sideOf("height")];
  resize(place, width / thumbnailDivisor, height / thumbnailDivisor);
  if (thumbnailDivisor === 1) return;
  const { cover, bar, notes } = viewer.controls;
  const shown = [bar, notes].filter((part) => !part.hidden);
  const shrink = (isSmall: boolean): void => {
    viewer.magnify(isSmall ? 1 / thumbnailDivisor : 1);
    cover.hidden = !isSmall;
    for (const part of shown) part.hidden = isSmall;
  };
  shrink(true);
  cover.addEventListener("click", () => {
    if (launchesAPopup) {
      updateViewer(source);
      return;
    }
    resize(place, width, height);
    shrink(false);
  });
}

/** Shows the pattern that belongs to a link or a button in the page's one pop-up. */
export function updateViewer(element: Element): void {
  const source = sourceIn(boxAround(element));
  if (!source) return;
  popup?.viewer.destroy();
  popup?.dialog.remove();
  const dialog = add(document.body, "dialog");
  dialog.style.cssText = "padding:0;border:0;border-radius:8px;background:#151923;color:#f0f3f9;font:14px system-ui";
  const heading = add(dialog, "form", { method: "dialog" });
  heading.style.cssText = "display:flex;gap:8px;align-items:center;margin:0;padding:6px 8px";
  const title = add(heading, "span");
  title.style.cssText = "flex:1;width:0;overflow:hidden;white-space:nowrap;text-overflow:ellipsis";
  add(heading, "button", { textContent: "Close" });
  const place = add(dialog, "div");
  resize(place, USUAL_SIDE, USUAL_SIDE);
  place.style.maxHeight = "calc(100dvh - 90px)";
  const viewer = start(place, source);
  popup = { dialog, viewer };
  dialog.addEventListener("close", () => {
    viewer.destroy();
    dialog.remove();
  });
  dialog.setAttribute("aria-label", "Pattern viewer");
  dialog.showModal();
  const fitToTheScript = (): void => {
    title.textContent = viewer.wishes?.title ?? "";
    resize(place, viewer.wishes?.sizes[2] || USUAL_SIDE, viewer.wishes?.sizes[3] || USUAL_SIDE);
  };
  viewer.ready.then(fitToTheScript, () => undefined);
}

/** Reads the pattern again, for the viewer that belongs to a link or a button. */
export function updateMe(element: Element): void {
  const box = boxAround(element);
  const [viewer, source] = [box && embedded.get(box), sourceIn(box)];
  if (!viewer || !source) return;
  viewer.load(patternIn(source) ?? "").catch((error: unknown) => {
    viewer.controls.showFault(messageOf(error));
  });
}

/** It fails if the box holds something else. */
async function linkIfAPattern(source: HTMLElement): Promise<void> {
  const text = patternIn(source) ?? "";
  await withAModule(text, (Board) => Board.checkIsAPattern(text));
  const link = add(document.createElement("p"), "a", { href: "", textContent: "Show in Viewer" });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    updateViewer(source);
  });
  source.before(link.parentElement ?? link);
}

function scan(): void {
  const { boxClass, sourceHeight } = settings();
  for (const box of document.querySelectorAll(`div.${CSS.escape(boxClass)}, div.${CODE_BOX}`)) {
    const [source, canvas] = [sourceIn(box), box.querySelector("canvas")];
    if (!source) continue;
    if (!box.classList.contains(boxClass)) {
      if (!box.parentElement?.classList.contains(boxClass)) linkIfAPattern(source).catch(() => undefined);
    } else if (canvas) {
      if (sourceHeight) Object.assign(source.style, { maxHeight: `${sourceHeight}px`, overflow: "auto" });
      void embed(box, source, canvas);
    }
  }
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", scan);
else scan();

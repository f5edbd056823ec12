// The module that other pages import. It has `mount`, and defines the element `<cellwright-viewer>`.

import { patternIn } from "./markup.js";
import type { Handle, Options } from "./types.js";
import { EMPTY_BOARD, Viewer } from "./viewer.js";

export type { Handle, Options, State } from "./types.js";

const FLAGS = [
  "pattern",
  "rule",
  "size",
  "edges",
  "density",
  "cells",
  "soup",
  "seed",
  "generation",
  "interval",
  "engine",
  "paused",
  "theme",
];

/** Adds a viewer to an element, which it fills. If the element has no height, the board takes 5/8 of its width. */
export function mount(element: Element | ShadowRoot, { rle, ...flags }: Options = {}): Handle {
  const given = Object.entries<Options[keyof Options]>(flags).filter(([, value]) => value !== undefined);
  const unknown = given.find(([name]) => !FLAGS.includes(name));
  if (unknown) throw new TypeError(`cellwright has no option named ${unknown[0]}`);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return new Viewer(element, { query, text: rle });
}

/** Whether HTML gives every element this attribute, or a framework may have added it. */
function isOfAnyElement(name: string): boolean {
  if (!/^[a-z]+$/.test(name) || ["class", "role", "is", "itemprop", "popover"].includes(name)) return true;
  for (const property in HTMLElement.prototype) if (property.toLowerCase() === name) return true;
  return false;
}

/** Shows the pattern that is written inside it. Its attributes are the options of `mount`. */
export class CellwrightViewer extends HTMLElement {
  /** Steers the viewer, while the element is in a document. */
  handle: Handle | undefined;
  readonly #root = this.attachShadow({ mode: "open" });

  constructor() {
    super();
    const style = new CSSStyleSheet();
    style.replaceSync(":host(:not([hidden])) { display: block }");
    this.#root.adoptedStyleSheets = [style];
  }

  connectedCallback(): void {
    // The text inside may not have been parsed yet.
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", this.#mount.bind(this));
    else this.#mount();
  }

  disconnectedCallback(): void {
    this.handle?.destroy();
    this.handle = undefined;
  }

  #mount(): void {
    if (!this.isConnected || this.handle) return;
    const flags = FLAGS.filter((name) => this.hasAttribute(name)).map((name) => [name, this.getAttribute(name) ?? ""]);
    const text = patternIn(this) ?? this.getAttribute("rle") ?? undefined;
    const unknown = this.getAttributeNames().filter(
      (name) => ![...FLAGS, "rle"].includes(name) && !isOfAnyElement(name),
    );
    const notes = unknown.map((name) => `there is no attribute named ${name}; there are ${FLAGS.join(", ")}`);
    // A soup in place of the pattern that was meant would hide the mistake.
    const isMistaken = notes.length > 0 && text === undefined && !this.hasAttribute("pattern");
    const query = new URLSearchParams(isMistaken ? EMPTY_BOARD : flags);
    const viewer = new Viewer(this.#root, { query, text, notes });
    const showMistake = (): void => {
      if (isMistaken) viewer.controls.showFault(notes.join("\n"));
    };
    viewer.ready.then(showMistake, () => undefined);
    this.handle = viewer;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "cellwright-viewer": CellwrightViewer;
  }
}

if (!customElements.get("cellwright-viewer")) customElements.define("cellwright-viewer", CellwrightViewer);

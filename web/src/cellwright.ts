// The module that other pages import. It has `mount`, and defines the element `<cellwright-viewer>`.

import type { Handle, Options } from "./types.js";
import { Viewer } from "./viewer.js";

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

/** Adds a viewer to an element, which it fills. If the element has no height, the viewer takes 5/8 of its width. */
export function mount(element: Element | ShadowRoot, { rle, ...flags }: Options = {}): Handle {
  const given = Object.entries<Options[keyof Options]>(flags).filter(([, value]) => value !== undefined);
  const unknown = given.find(([name]) => !FLAGS.includes(name));
  if (unknown) throw new TypeError(`cellwright has no option named ${unknown[0]}`);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return new Viewer(element, { query, text: rle });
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
    // Forums turn the ends of lines into <br>, and people indent their HTML.
    const copy = document.createElement("template").content.ownerDocument.importNode(this, true);
    copy.querySelectorAll("br").forEach((lineBreak) => {
      lineBreak.replaceWith(lineBreak.nextSibling?.textContent?.startsWith("\n") ? "" : "\n");
    });
    const text = copy.textContent.replace(/^[^\S\n]+/gm, "").trim() || undefined;
    this.handle = new Viewer(this.#root, { query: new URLSearchParams(flags).toString(), text });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "cellwright-viewer": CellwrightViewer;
  }
}

if (!customElements.get("cellwright-viewer")) customElements.define("cellwright-viewer", CellwrightViewer);

// The full page: one viewer, whose board comes from the address.

import * as storage from "./storage.js";
import type { Handle } from "./types.js";
import { Viewer } from "./viewer.js";

declare global {
  interface Window {
    /** Steers the page's viewer from the browser's console. */
    cellwright: Handle;
  }
}

const start = { query: location.search.slice(1), fragment: location.hash.slice(1), drawing: storage.readDrawing() };
const viewer = new Viewer(document.body, start, true);
window.cellwright = viewer;

// A link that differs only in its fragment does not load the page again.
window.addEventListener("hashchange", () => {
  storage.followAddress();
  viewer.engine?.openFragment(location.hash.slice(1));
});

window.addEventListener("beforeunload", (event) => {
  if (viewer.host.hasUnkeptDrawing) event.preventDefault();
});

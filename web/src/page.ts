// The full page: one viewer, whose board is the drawing that was made at this place in the tab's history, or else
// the one that the address describes.

import { Drawings } from "./drawings.js";
import { Editor } from "./editor.js";
import { migrate } from "./migration.js";
import type { Handle } from "./types.js";

declare global {
  interface Window {
    /** Steers the page's viewer from the browser's console. */
    cellwright: Handle;
  }
}

const address = (): { query: string; fragment: string } => ({
  query: location.search.slice(1),
  fragment: location.hash.slice(1),
});

const drawings = new Drawings();
const viewer = new Editor(document.body, { ...address(), after: migrate(drawings) }, drawings);
window.cellwright = viewer;

// Back, Forward and a link do not load the page again if only the fragment made them a new place in the history.
window.addEventListener("popstate", () => {
  // A reload asks before it loses the drawing.
  if (!viewer.engine || viewer.host.hasUnkeptDrawing) location.reload();
  else viewer.engine.navigate(address().query, address().fragment);
});

window.addEventListener("beforeunload", (event) => {
  if (viewer.host.hasUnkeptDrawing || drawings.hasUnstored) event.preventDefault();
});

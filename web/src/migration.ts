// Moves drawings from web storage, where the first release of the page kept them, into the database.
//
// It kept one drawing for the tab and one "last board" for all tabs, each as a gzipped pattern file in Base64.

import { setDrawingOfThisVisit, type Drawings } from "./drawings.js";

const LAST_BOARD = "cellwright.last-board";
const TAB_DRAWING = "cellwright.drawing";
const TAB_DRAWING_ADDRESS = "cellwright.drawing-address";

export async function migrate(drawings: Drawings): Promise<void> {
  await drawings.loaded;
  // One that is damaged, or whose storage is turned off, must not hold up the other or the page.
  await move(drawings, () => localStorage, LAST_BOARD).catch(() => undefined);
  const name = await move(drawings, () => sessionStorage, TAB_DRAWING).catch(() => undefined);
  if (name !== undefined && sessionStorage.getItem(TAB_DRAWING_ADDRESS) === location.href) setDrawingOfThisVisit(name);
}

/** Returns the name of the new copy. The old one is removed only once the new one is stored. */
async function move(drawings: Drawings, storage: () => Storage, key: string): Promise<string | undefined> {
  const text = storage().getItem(key);
  if (text === null) return undefined;
  const content = Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
  // A gzip file ends in its checksum and its length. As the id, they make one drawing of two equal copies.
  const id = Array.from(content.slice(-8), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const twin = drawings.names().find((name) => name.startsWith(id) && drawings.read(name)?.length === content.length);
  const name = twin ?? `${id}-${String(Date.now())}.gz`;
  if (await drawings.write(name, content)) storage().removeItem(key);
  return name;
}

// The viewer's two WebAssembly modules, which have the same calls. `life` runs only plain Life, and is about half the
// size of `core`, which runs every rule.

import type { Board } from "./core.js";
import startLife, { Board as LifeBoard } from "./life.js";
import { freshAddress, loadedOnce } from "./loading.js";

/** This only spares a download that would be of no use. It is `life` itself that decides what it runs. */
const NAMES_ANOTHER_RULE = /rule\s*=\s*(?!(b3\/?s23|s23\/b3|23\/3|life)\b)\w/i;

const loadLife = loadedOnce(() => startLife());
const loadCore = loadedOnce(async (attempt) => {
  const core = (await import(freshAddress("./core.js", attempt))) as typeof import("./core.js");
  await core.default();
  return core;
});

/** `life` gives up by throwing, which leaks what it had begun. So that may happen only once. */
let needsEveryRule = false;

/** Does some work with the smaller module if that succeeds, and otherwise with the larger. `text` may name its rule. */
export async function withAModule<T>(text: string, work: (board: typeof Board) => T): Promise<T> {
  needsEveryRule ||= NAMES_ANOTHER_RULE.test(text);
  if (!needsEveryRule) await loadLife();
  try {
    if (!needsEveryRule) return work(LifeBoard);
  } catch {
    needsEveryRule = true;
  }
  return work((await loadCore()).Board);
}

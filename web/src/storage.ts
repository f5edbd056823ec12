// What the page keeps between visits. An embedded viewer keeps nothing.
//
// Unsaved drawing is kept twice. The tab's own copy comes back by itself after a reload of the same address.
// The other is the "last board", which any later visit can reopen.

const SETTINGS = "cellwright.settings";
const DAMAGED_SETTINGS = "cellwright.settings-damaged";
const DRAWING = "cellwright.drawing";
const DRAWING_ADDRESS = "cellwright.drawing-address";
const LAST_BOARD = "cellwright.last-board";

/** Storage throws if it is full, or if the person has turned it off. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function decode(text: string | null): Uint8Array | undefined {
  return text === null ? undefined : Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
}

export function readSettings(): string | undefined {
  return attempt(() => localStorage.getItem(SETTINGS)) ?? undefined;
}

export function writeSettings(text: string): void {
  attempt(() => {
    localStorage.setItem(SETTINGS, text);
  });
}

export function setSettingsAside(): void {
  attempt(() => {
    localStorage.setItem(DAMAGED_SETTINGS, readSettings() ?? "");
    localStorage.removeItem(SETTINGS);
  });
}

export function readDrawing(): Uint8Array | undefined {
  return attempt(() => {
    const isForThisAddress = sessionStorage.getItem(DRAWING_ADDRESS) === location.href;
    return isForThisAddress ? decode(sessionStorage.getItem(DRAWING)) : undefined;
  });
}

export function readLastBoard(): Uint8Array | undefined {
  return attempt(() => decode(localStorage.getItem(LAST_BOARD)));
}

/** Says whether the drawing will survive a reload. */
export function keepDrawing(content: Uint8Array): boolean {
  const text = btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join(""));
  attempt(() => {
    localStorage.setItem(LAST_BOARD, text);
  });
  const kept = attempt(() => {
    sessionStorage.setItem(DRAWING, text);
    sessionStorage.setItem(DRAWING_ADDRESS, location.href);
    return true;
  });
  return kept ?? false;
}

/** Keeps the tab's drawing tied to it when its address changes without a reload. */
export function followAddress(): void {
  attempt(() => {
    sessionStorage.setItem(DRAWING_ADDRESS, location.href);
  });
}

export function forgetDrawing(): void {
  attempt(() => {
    sessionStorage.removeItem(DRAWING);
  });
}

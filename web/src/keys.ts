// Which keys are the viewer's, and which stay the browser's. `src/app/keys.rs` has what they do.

/** With Ctrl or Command, only these are taken. They edit, open and save, as in any program. */
const WITH_CONTROL = new Set(["a", "z", "y", "s", "o", " ", "delete", "backspace"]);
const WITH_CONTROL_AND_SHIFT = new Set(["z", "s"]);
const MODIFIERS = new Set(["control", "meta", "shift", "alt"]);

/** Whether the viewer should get this key. Copy, cut and paste reach it as events of their own. */
export function isForTheViewer(event: KeyboardEvent): boolean {
  const typed = event.key.toLowerCase();
  // On a Cyrillic or Greek keyboard, a shortcut goes by the place of its key.
  const key = /^\P{ASCII}$/u.test(typed) ? event.code.replace("Key", "").toLowerCase() : typed;
  if (MODIFIERS.has(key)) return true;
  if (/^f\d+$/.test(key)) return key === "f2";
  if (event.ctrlKey || event.metaKey) {
    const movesInAField = event.target instanceof HTMLInputElement && /^(arrow|home|end)/.test(key);
    return !event.altKey && (movesInAField || (event.shiftKey ? WITH_CONTROL_AND_SHIFT : WITH_CONTROL).has(key));
  }
  // Option types brackets on many Mac keyboards.
  if (event.altKey) return /^[^a-z0-9 ]$/.test(key);
  // Tab steps, so Shift+Tab is the keyboard's way out of the viewer.
  return !(key === "tab" && event.shiftKey && !(event.target instanceof HTMLInputElement));
}

/** Keeps the browser's shortcuts from the viewer, and the viewer's from the browser. */
export function routeKey(event: KeyboardEvent): void {
  if (!isForTheViewer(event)) event.stopPropagation();
  else if (event.ctrlKey || event.metaKey) event.preventDefault();
}

// The settings that the page keeps between visits. An embedded viewer keeps none.

const SETTINGS = "cellwright.settings";
const DAMAGED_SETTINGS = "cellwright.settings-damaged";

/** Storage throws if it is full, or if the person has turned it off. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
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

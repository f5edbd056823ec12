// The copies of unsaved drawings, in IndexedDB. `src/app/kept.rs` says what they are, and how they are named.
//
// The app cannot wait for the database, so the page also holds every copy in memory. Tabs tell each other of changes.

import { openDB, type DBSchema, type IDBPDatabase } from "./idb.js";

const DATABASE = "cellwright";
const DRAWINGS = "drawings";

interface Schema extends DBSchema {
  [DRAWINGS]: { key: string; value: Uint8Array };
}

/** What one transaction does. */
interface Change {
  added?: { name: string; content: Uint8Array };
  removed: string[];
}

export class Drawings {
  /** This is settled once the stored copies are in memory, or have proved to be out of reach. */
  readonly loaded: Promise<void>;
  /** Learns that a copy is only in memory. */
  onFailure: () => void = () => undefined;

  /** This stays undefined if the person has turned storage off. */
  private database: IDBPDatabase<Schema> | undefined;
  private readonly contents = new Map<string, Uint8Array>();
  /** The copies that the database does not have yet, each with the older ones that it will replace there. */
  private readonly unstored = new Map<string, string[]>();
  private readonly otherTabs = new BroadcastChannel("cellwright.drawings");

  constructor() {
    this.otherTabs.onmessage = ({ data }: MessageEvent<Change>) => {
      this.apply(data);
    };
    this.loaded = this.load().catch(() => undefined);
  }

  private async load(): Promise<void> {
    this.database = await openDB<Schema>(DATABASE, 1, { upgrade: (fresh) => fresh.createObjectStore(DRAWINGS) });
    for await (const { key, value } of this.database.transaction(DRAWINGS).store) this.contents.set(key, value);
  }

  /** Whether closing the tab would lose a copy. */
  get hasUnstored(): boolean {
    return this.unstored.size > 0;
  }

  names(): string[] {
    return [...this.contents.keys()];
  }

  read(name: string): Uint8Array | undefined {
    return this.contents.get(name);
  }

  /** Adds a copy in place of an older one, and says whether the database has taken it. */
  async write(name: string, content: Uint8Array, replaced?: string): Promise<boolean> {
    const change = { added: { name, content }, removed: replaced === undefined ? [] : this.retire(replaced) };
    this.unstored.set(name, change.removed);
    const isStored = await this.commit(change);
    if (isStored) this.unstored.delete(name);
    else this.onFailure();
    return isStored;
  }

  remove(name: string): void {
    void this.commit({ removed: this.retire(name) });
  }

  /** Stops waiting for a copy to be stored, and returns the names that the database may have for it. */
  private retire(name: string): string[] {
    const names = [name, ...(this.unstored.get(name) ?? [])];
    this.unstored.delete(name);
    return names;
  }

  private apply({ added, removed }: Change): void {
    for (const name of removed) this.contents.delete(name);
    if (added) this.contents.set(added.name, added.content);
  }

  private async commit(change: Change): Promise<boolean> {
    this.apply(change);
    if (!this.database) return false;
    try {
      const transaction = this.database.transaction(DRAWINGS, "readwrite");
      const requests: Promise<unknown>[] = change.removed.map((name) => transaction.store.delete(name));
      if (change.added) requests.push(transaction.store.put(change.added.content, change.added.name));
      // Otherwise the commit would wait for this page's next turn, which a closing tab never has.
      transaction.commit();
      await Promise.all([...requests, transaction.done]);
    } catch {
      return false;
    }
    this.otherTabs.postMessage(change);
    return true;
  }
}

/** Names the copy that belongs to the tab's current place in its history, if one does. */
export function drawingOfThisVisit(): string | undefined {
  return (history.state as { drawing?: string } | null)?.drawing;
}

/** Ties a copy to the tab's current place in its history, so that a reload, Back and Forward all return to it. */
export function setDrawingOfThisVisit(drawing: string | undefined): void {
  if (drawing === drawingOfThisVisit()) return;
  try {
    history.replaceState({ drawing }, "");
  } catch {
    // Safari limits how often this may be done. The older name still leads to the drawing's latest copy.
  }
}

// What a viewer's Rust half asks of the page: files, the clipboard, storage and the title.
// `src/front/page/host.rs` declares the same methods.

import { writeToTheClipboard } from "./clipboard.js";
import { drawingOfThisVisit, setDrawingOfThisVisit, type Drawings } from "./drawings.js";
import type { Viewer as Engine } from "./engine.js";
import { messageOf } from "./loading.js";
import * as storage from "./storage.js";

/** A file is read whole, and is then copied once more into WebAssembly's memory. */
const MOST_FILE_BYTES = 256 * 2 ** 20;
/** Each new title makes the browser redraw its tab, so one that differs only in its numbers waits this long. */
const MILLISECONDS_BETWEEN_TITLES = 250;

/** The parts of the viewer that the host needs. */
export interface Owner {
  readonly frame: HTMLElement;
  readonly engine: Engine | undefined;
  started(fault?: string): void;
  deviceWasLost(): void;
  link(): Promise<string>;
}

export class Host {
  /** Whether a reload would lose some drawing, since no copy of it has been made. */
  hasUnkeptDrawing = false;
  readonly isTheWholePage: boolean;
  /** Whether fingers are the only way to point. */
  readonly hasATouchScreen = !matchMedia("(any-pointer: fine)").matches && navigator.maxTouchPoints > 0;
  private title = "";
  private titleTimer: number | undefined;
  /** This element is not in the document, so the browser may collect it during its dialog unless it is kept here. */
  private fileInput: HTMLInputElement | undefined;

  constructor(
    private readonly owner: Owner,
    /** Only the full page keeps drawings. */
    readonly drawings: Drawings | undefined,
  ) {
    this.isTheWholePage = drawings !== undefined;
    if (drawings) {
      drawings.onFailure = () => {
        this.say(
          "warning: the browser's storage is full or turned off, so the drawing cannot be kept; save it as a file",
        );
      };
    }
  }

  private say(message: string): void {
    this.owner.engine?.say(message);
  }

  /** The first board has been made. With a fault, it is an empty one in place of what was asked for. */
  started(fault?: string): void {
    this.owner.started(fault);
  }

  deviceWasLost(): void {
    this.owner.deviceWasLost();
  }

  showTitle(title: string): void {
    if (!this.isTheWholePage) return;
    this.title = title;
    const words = (text: string): string => text.replace(/[\d,.]/g, "");
    if (words(title) !== words(document.title)) document.title = title;
    else {
      this.titleTimer ??= setTimeout(() => {
        [document.title, this.titleTimer] = [this.title, undefined];
      }, MILLISECONDS_BETWEEN_TITLES);
    }
  }

  pickFile(): void {
    this.fileInput = Object.assign(document.createElement("input"), { type: "file" });
    this.fileInput.addEventListener("change", () => void this.open(this.fileInput?.files?.[0]));
    this.fileInput.click();
  }

  async open(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      if (file.size > MOST_FILE_BYTES) throw new Error("a page opens files of up to 256 MiB; use the desktop program");
      const content = new Uint8Array(await file.arrayBuffer());
      this.owner.engine?.open(file.name, content);
    } catch (error) {
      this.say(`error: ${file.name}: ${messageOf(error)}`);
    }
  }

  download(name: string, content: Uint8Array<ArrayBuffer>): void {
    // With a type of text, some browsers would add .txt to the name.
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    // The browser does not say when it has finished reading.
    setTimeout(URL.revokeObjectURL.bind(URL), 60_000, href);
  }

  async copy(text: string): Promise<boolean> {
    try {
      await writeToTheClipboard(text);
      return true;
    } catch {
      this.say("error: the browser did not let the page write to the clipboard");
      return false;
    }
  }

  /** Pastes for the menu's entry. The keys need no permission, since they bring the text with them. */
  async paste(): Promise<void> {
    try {
      const text = await navigator.clipboard.readText();
      this.owner.engine?.paste(text);
    } catch {
      this.say("error: the browser did not let the page read the clipboard; paste with the keyboard");
    }
  }

  async share(): Promise<void> {
    try {
      const link = await this.owner.link();
      if (this.isTheWholePage) history.replaceState(history.state, "", link);
      if (await this.copy(link)) this.say("copied a link to this board");
      else if (this.isTheWholePage) this.say("the address bar now has a link to this board");
    } catch (error) {
      this.say(`error: ${messageOf(error)}`);
    }
  }

  async toggleFullScreen(): Promise<void> {
    try {
      await (document.fullscreenElement ? document.exitFullscreen() : this.owner.frame.requestFullscreen());
    } catch {
      this.say("error: the browser does not allow a full screen here");
    }
  }

  readSettings(): string | undefined {
    return this.isTheWholePage ? storage.readSettings() : undefined;
  }

  writeSettings(text: string): void {
    if (this.isTheWholePage) storage.writeSettings(text);
  }

  setSettingsAside(): void {
    storage.setSettingsAside();
  }

  drawingOfThisVisit(): string | undefined {
    return drawingOfThisVisit();
  }

  /** Learns the name of the board's drawing, if it has one, and whether any of its drawing has no copy. */
  noteDrawing(name: string | undefined, hasUnkeptDrawing: boolean): void {
    this.hasUnkeptDrawing = hasUnkeptDrawing;
    if (this.isTheWholePage) setDrawingOfThisVisit(name);
  }
}

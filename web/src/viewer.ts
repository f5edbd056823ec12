// A viewer in somebody's page, from its loading to `destroy`, and the calls that steer it. It is for reading. The full
// app is fetched only for editing, for the engines `gpu` and `streamlife`, or to read a format that no post has.

import { Controls } from "./controls.js";
import type { Board } from "./core.js";
import { freshAddress, loadedOnce, messageOf } from "./loading.js";
import { withAModule } from "./modules.js";
import { Screen } from "./screen.js";
import type { Handle, State } from "./types.js";

export const EMPTY_BOARD = "cells=0&soup=1&paused";
/** The options that hold for a pattern that is loaded later, too. */
const LASTING_OPTIONS = ["engine", "interval", "theme"];
const LONGEST_LINK = 65_536;
const MOST_CELLS_IN_A_LINK = 2n ** 22n;
const MILLISECONDS_BETWEEN_TURNS = 12;

const loadEditor = loadedOnce(
  (attempt) => import(freshAddress("./editor.js", attempt)) as Promise<typeof import("./editor.js")>,
);

export interface Start {
  query: URLSearchParams;
  text?: string;
  /** Whether it stands still unless its script has AUTOSTART, as LifeViewer does. */
  waitsForItsScript?: boolean;
  notes?: string[];
}

/** What a script asks of the page around the viewer. A length of 0 is one that it does not give. */
export interface Wishes {
  sizes: number[];
  title: string;
  thumbnailDivisor: number;
  launchesAPopup: boolean;
}

/** Lets the page draw and take input. Unlike a timer, this is not slowed down in a hidden tab. */
function turn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(port1.close.bind(port1));
}

/** The content as a string, unless it is packed, a picture, or in some other encoding than UTF-8. */
function plainText(content: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(content);
  return text.includes("\0") || text.includes("\ufffd") ? undefined : text;
}

async function packed(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function makeBoard({ query, text, waitsForItsScript }: Start, isTrusted: boolean): Promise<Board> {
  const make = (text: string | undefined): Promise<Board> =>
    withAModule(
      query.has("rule") ? `rule=${String(query.get("rule"))}` : (text ?? ""),
      (Board) => new Board(query.toString(), text, !waitsForItsScript, isTrusted),
    );
  try {
    return await make(text);
  } catch (error) {
    if (!(await withAModule("", (Board) => Board.needsTheApp(messageOf(error))))) throw error;
    return make(await (await loadEditor()).convert(new TextEncoder().encode(text)));
  }
}

export class Viewer implements Handle {
  readonly controls = new Controls();
  readonly ready: Promise<void>;
  wishes: Wishes | undefined;
  private readonly screen = new Screen(this.controls);
  /** Once the full app has taken the viewer's place, it gets all calls. */
  private editor: Handle | undefined;
  private lastCall: Promise<unknown>;
  private isDestroyed = false;

  constructor(
    parent: ParentNode,
    private start: Start,
  ) {
    parent.append(this.controls.host);
    this.controls.edit.addEventListener("click", () => void this.edit());
    this.ready = this.open();
    // The viewer shows the fault itself, so a page need not handle it.
    this.lastCall = this.ready.catch((error: unknown) => {
      this.controls.showFault(messageOf(error));
    });
  }

  private get needsTheApp(): boolean {
    return ["gpu", "streamlife"].includes(this.start.query.get("engine") ?? "");
  }

  private async open(): Promise<void> {
    if (this.needsTheApp) return this.becomeAnEditor(this.start.query);
    try {
      await this.show(this.start, false);
    } catch (error) {
      await this.show({ query: new URLSearchParams(EMPTY_BOARD) }, false);
      throw error;
    }
  }

  private async show(start: Start, isTrusted: boolean): Promise<void> {
    this.screen.replaceBoard(await makeBoard(start, isTrusted));
    if (this.isDestroyed) this.screen.close();
    const embedding = this.board.embedding();
    const { sizes, title, thumbnailDivisor, launchesAPopup, hasNoControls, hasNoStepBack, isViewOnly } = embedding;
    const { bar, run, back, step, reset, speed } = this.controls;
    this.start = start;
    this.wishes = { sizes: [...sizes], title, thumbnailDivisor, launchesAPopup };
    bar.hidden = hasNoControls;
    for (const control of [run, back, step, reset, speed.parentElement]) control?.toggleAttribute("hidden", isViewOnly);
    back.hidden ||= hasNoStepBack;
    this.controls.showNotes([...(start.notes ?? []), ...embedding.notes]);
    this.controls.showFault("");
    embedding.free();
  }

  /** Draws all that the script sizes so many times as large, as a thumbnail needs. */
  magnify(factor: number): void {
    this.screen.magnification = factor;
    this.screen.refresh();
  }

  private get board(): Board {
    if (!this.screen.board)
      throw new Error(this.isDestroyed ? "the viewer was destroyed" : "the viewer has not loaded");
    return this.screen.board;
  }

  /** Opens the board in a new tab, where drawings are kept. One that is too large for a link is edited in place. */
  private async edit(): Promise<void> {
    try {
      // Safari opens a tab only at the click itself, and the link takes a moment.
      const tab = window.open();
      const link = await this.linkToTheBoard().catch(() => undefined);
      if (tab && link) {
        tab.location.replace(link);
        return;
      }
      tab?.close();
      const query = new URLSearchParams(this.board.soupQuery() ?? this.start.query);
      query.set("generation", this.board.facts()[0]);
      await this.becomeAnEditor(query);
    } catch (error) {
      this.controls.showFault(messageOf(error));
    }
  }

  private async becomeAnEditor(query: URLSearchParams): Promise<void> {
    const { Editor } = await loadEditor();
    if (this.isDestroyed) throw new Error("the viewer was destroyed");
    if (this.editor) return;
    this.screen.close();
    this.controls.frame.remove();
    this.editor = new Editor(this.controls.root, { query: query.toString(), text: this.start.text });
    return this.editor.ready;
  }

  /** Makes a call after the earlier ones. An editor keeps that order itself, and must get the first calls early. */
  private call<T>(ofTheEditor: (editor: Handle) => Promise<T>, own: () => T | Promise<T>): Promise<T> {
    if (this.needsTheApp && !this.editor) {
      return loadEditor().then(() => (this.editor ? ofTheEditor(this.editor) : own()));
    }
    if (this.editor) return ofTheEditor(this.editor);
    const answer = this.lastCall.then(() => (this.editor ? ofTheEditor(this.editor) : own()));
    this.lastCall = answer.catch(() => undefined);
    return answer;
  }

  /** Changes the board, and gives its state once any step has arrived. */
  private steer(ofTheEditor: (editor: Handle) => Promise<State>, change: () => unknown): Promise<State> {
    return this.call(ofTheEditor, async () => {
      await this.finishTheStep();
      await change();
      await this.finishTheStep();
      this.screen.refresh();
      const [generation, population, rule, engine] = this.board.facts();
      const counts = { generation: BigInt(generation), population: BigInt(population) };
      return { ...counts, paused: this.board.paused, rule, engine, graphics: "Canvas" };
    });
  }

  private async finishTheStep(): Promise<void> {
    while (this.board.isStepping) {
      this.board.work(0, MILLISECONDS_BETWEEN_TURNS);
      if (this.screen.board?.isStepping) await turn();
    }
  }

  run(): Promise<State> {
    return this.steer(
      (editor) => editor.run(),
      () => (this.board.paused = false),
    );
  }

  pause(): Promise<State> {
    return this.steer(
      (editor) => editor.pause(),
      () => (this.board.paused = true),
    );
  }

  step(generations: number | bigint = 1): Promise<State> {
    return this.steer(
      (editor) => editor.step(generations),
      () => this.board.step(String(generations)),
    );
  }

  reset(): Promise<State> {
    return this.steer(
      (editor) => editor.reset(),
      () => this.board.reset(),
    );
  }

  load(pattern: string | Uint8Array): Promise<State> {
    const replace = async (): Promise<void> => {
      const query = new URLSearchParams([...this.start.query].filter(([name]) => LASTING_OPTIONS.includes(name)));
      const { waitsForItsScript } = this.start;
      if (!waitsForItsScript) query.set("paused", String(this.board.paused));
      const text =
        typeof pattern === "string" ? pattern : (plainText(pattern) ?? (await (await loadEditor()).convert(pattern)));
      await this.show({ query, text, waitsForItsScript }, !waitsForItsScript);
    };
    return this.steer((editor) => editor.load(pattern), replace);
  }

  state(): Promise<State> {
    return this.steer(
      (editor) => editor.state(),
      () => undefined,
    );
  }

  rle(): Promise<string> {
    return this.call(
      (editor) => editor.rle(),
      () => this.finishTheStep().then(() => this.board.rle()),
    );
  }

  digest(): Promise<string> {
    return this.call(
      (editor) => editor.digest(),
      () => this.finishTheStep().then(() => this.board.digest()),
    );
  }

  link(): Promise<string> {
    return this.call(
      (editor) => editor.link(),
      () => this.finishTheStep().then(this.linkToTheBoard.bind(this)),
    );
  }

  private async linkToTheBoard(): Promise<string> {
    const { board } = this;
    const soup = board.soupQuery();
    const query = [soup, board.paused && "paused"].filter(Boolean).join("&");
    const isSmall = BigInt(board.facts()[1]) <= MOST_CELLS_IN_A_LINK;
    const fragment = soup === undefined && isSmall ? `#rle1=${await packed(board.rle())}` : "";
    if ((soup ?? fragment) === "" || query.length + fragment.length > LONGEST_LINK) {
      throw new Error("the board is too large for a link");
    }
    return new URL(`./${query && `?${query}`}${fragment}`, import.meta.url).href;
  }

  destroy(): void {
    this.isDestroyed = true;
    this.editor?.destroy();
    this.screen.close();
    this.controls.host.remove();
  }
}

// The full app in a page: its canvas, its life from loading to `destroy`, and the calls that steer it.

import load, { asText, Viewer as Engine } from "./engine.js";
import { keepPixelRatio } from "./canvas.js";
import { noteAGesture } from "./clipboard.js";
import type { Drawings } from "./drawings.js";
import { Host, type Owner } from "./host.js";
import { hasJspi } from "./jspi.js";
import { routeKey } from "./keys.js";
import { loadedOnce, messageOf } from "./loading.js";
import type { Handle, State } from "./types.js";

/** A device that is lost again at once is replaced no faster than this. */
const MILLISECONDS_BETWEEN_DEVICES = 500;

/** The first board. `src/front/page/start.rs` says which of these wins. */
export interface Start {
  query: string;
  fragment?: string;
  text?: string;
  /** The board is made only once this is settled. */
  after?: Promise<void>;
}

/** All editors of a page share one module. JSPI needs instructions that older browsers refuse, so they get their own. */
const loadEngine = loadedOnce(() =>
  load({ module_or_path: new URL(hasJspi ? "engine_bg.wasm" : "engine_plain.wasm", import.meta.url) }),
);

/** Reads any pattern file, and gives it as text that a viewer reads. */
export async function convert(content: Uint8Array): Promise<string> {
  await loadEngine();
  return asText(content);
}

export class Editor implements Handle, Owner {
  readonly frame = document.createElement("div");
  readonly host: Host;
  readonly ready: Promise<void>;
  engine: Engine | undefined;
  started: (fault?: string) => void = () => undefined;

  private readonly note = document.createElement("p");
  private readonly listening = new AbortController();
  private readonly observer: IntersectionObserver;
  private canvas: HTMLCanvasElement | undefined;
  /** This is settled once the engine takes calls. */
  private readonly opened: Promise<void>;
  /** This is settled once the latest canvas draws. The engine must not be freed before that. */
  private attached: Promise<unknown> = Promise.resolve();
  private isInSight = true;
  private needsADevice = false;

  /** A viewer that is given `drawings` is the full page. */
  constructor(parent: ParentNode, start: Start, drawings?: Drawings) {
    this.host = new Host(this, drawings);
    this.frame.style.cssText =
      "position:relative;width:100%;height:100%;aspect-ratio:8/5;overflow:hidden;background:#0d1117";
    this.note.style.cssText =
      "position:absolute;inset:0;margin:0;padding:1em;display:grid;place-items:center;color:#c9d1d9;font:16px system-ui";
    this.showNote("Loading cellwright…");
    parent.append(this.frame);
    this.listen();
    this.observer = new IntersectionObserver((entries) => {
      this.isInSight = entries.at(-1)?.isIntersecting ?? true;
      this.restOrWake();
    });
    this.observer.observe(this.frame);

    this.opened = this.open(start);
    this.ready = new Promise((resolve, reject) => {
      this.started = (fault) => {
        if (fault === undefined) resolve();
        else reject(new Error(fault));
      };
      this.opened.catch((error: unknown) => {
        this.showNote(`cellwright cannot run here: ${messageOf(error)}`);
        this.started(messageOf(error));
      });
    });
    // The viewer shows the fault itself, so a page need not handle it.
    this.ready.catch(() => undefined);
  }

  private get isDestroyed(): boolean {
    return this.listening.signal.aborted;
  }

  private showNote(text: string): void {
    this.note.textContent = text;
    this.frame.append(this.note);
  }

  private async open({ query, fragment, text, after }: Start): Promise<void> {
    await Promise.all([loadEngine(), after]);
    if (this.isDestroyed) throw new Error("the viewer was destroyed");
    const engine = (this.engine = new Engine(this.host, query, fragment ?? "", text));
    try {
      await (this.attached = this.attach(engine, this.host.isTheWholePage));
    } finally {
      // The task also frees the device, so it must run even if the viewer has been destroyed meanwhile.
      if (hasJspi) void engine.runSuspendably();
      else engine.run();
    }
    this.restOrWake();
  }

  /** Draws through WebGPU if the browser has it, and otherwise through WebGL 2. */
  private async attach(engine: Engine, takesFocus: boolean): Promise<void> {
    // A canvas keeps the first kind of context that it is asked for, so each attempt needs a new one.
    const attempt = async (usesWebGpu: boolean): Promise<void> => {
      this.canvas?.remove();
      const canvas = (this.canvas = document.createElement("canvas"));
      canvas.style.cssText = "position:absolute;inset:0;width:100%;height:100%";
      canvas.ariaLabel = "A Game of Life board";
      canvas.addEventListener("webglcontextlost", () => {
        if (canvas === this.canvas) this.deviceWasLost();
      });
      keepPixelRatio(canvas, () => this.engine?.redraw());
      this.frame.append(canvas);
      await engine.attach(canvas, usesWebGpu);
    };
    // eframe takes the focus as it starts, which an embedded viewer must not.
    this.frame.inert = true;
    try {
      if (hasJspi && "gpu" in navigator) await attempt(true).catch(() => attempt(false));
      else await attempt(false);
    } catch (error) {
      throw new Error(`it needs WebGPU or WebGL 2 (${messageOf(error)})`, { cause: error });
    } finally {
      this.frame.inert = false;
    }
    this.note.remove();
    if (takesFocus) this.canvas?.focus({ preventScroll: true });
  }

  deviceWasLost(): void {
    this.needsADevice = true;
    setTimeout(this.restOrWake.bind(this), MILLISECONDS_BETWEEN_DEVICES);
  }

  /** A viewer that nobody can see does no work, and waits with replacing a lost device. */
  private restOrWake(): void {
    const { engine } = this;
    const isSeen = this.isInSight && !document.hidden;
    engine?.rest(!isSeen);
    if (engine && isSeen && this.needsADevice) {
      this.needsADevice = false;
      const replaced = this.attached.then(() => this.attach(engine, this.hasFocus()));
      this.attached = replaced.catch((error: unknown) => {
        this.showNote(`The graphics were lost, and cellwright is waiting for them: ${messageOf(error)}`);
        this.deviceWasLost();
      });
    }
  }

  private hasFocus(): boolean {
    return this.frame.matches(":focus-within");
  }

  /** These listeners come before eframe's, and keep from it what it would mishandle. */
  private listen(): void {
    const options = { capture: true, signal: this.listening.signal };
    const { frame, host } = this;
    const openFile = (event: Event, files: FileList | undefined): void => {
      if (!files?.length) return;
      event.preventDefault();
      event.stopPropagation();
      void host.open(files[0]);
    };
    for (const type of ["keydown", "pointerup", "touchend"]) frame.addEventListener(type, noteAGesture, options);
    frame.addEventListener("keydown", routeKey, options);
    frame.addEventListener(
      "drop",
      (event) => {
        openFile(event, event.dataTransfer?.files);
      },
      options,
    );
    document.addEventListener(
      "paste",
      (event) => {
        if (this.hasFocus()) openFile(event, event.clipboardData?.files);
      },
      options,
    );
    document.addEventListener("visibilitychange", this.restOrWake.bind(this), options);
    // eframe reports a finger twice, as a pointer and as a touch. The panels need only the touch.
    for (const type of ["pointerdown", "pointerup"] as const) {
      frame.addEventListener(
        type,
        (event) => {
          if (event.pointerType === "touch") event.stopPropagation();
        },
        options,
      );
    }
    // Until an editor has been clicked, the wheel and a finger scroll the page that it is in.
    for (const type of ["wheel", "touchstart", "touchmove", "touchend"] as const) {
      frame.addEventListener(
        type,
        (event) => {
          if (this.hasFocus()) return;
          if (host.isTheWholePage) this.canvas?.focus();
          else event.stopPropagation();
        },
        { ...options, passive: true },
      );
    }
    // Rust's panics end WebAssembly with this error, after which no call can be trusted.
    const noteCrash = (error: unknown): void => {
      if (error instanceof WebAssembly.RuntimeError && /engine_(bg|plain)\.wasm/.test(error.stack ?? "")) {
        this.canvas?.remove();
        this.showNote("cellwright has stopped unexpectedly. Reload the page to go on.");
      }
    };
    window.addEventListener(
      "error",
      (event) => {
        noteCrash(event.error);
      },
      options,
    );
    window.addEventListener(
      "unhandledrejection",
      (event) => {
        noteCrash(event.reason);
      },
      options,
    );
  }

  private async call(name: string, argument: string | Uint8Array = ""): Promise<string> {
    await this.opened;
    if (!this.engine) throw new Error("the viewer was destroyed");
    const bytes = typeof argument === "string" ? new TextEncoder().encode(argument) : argument;
    return (await this.engine.call(name, bytes)) as string;
  }

  private async steer(name: string, argument?: string | Uint8Array): Promise<State> {
    const counts = (key: string, value: string): unknown =>
      key === "generation" || key === "population" ? BigInt(value) : value;
    return JSON.parse(await this.call(name, argument), counts) as State;
  }

  run(): Promise<State> {
    return this.steer("run");
  }

  pause(): Promise<State> {
    return this.steer("pause");
  }

  step(generations: number | bigint = 1): Promise<State> {
    return this.steer("step", String(generations));
  }

  reset(): Promise<State> {
    return this.steer("reset");
  }

  load(pattern: string | Uint8Array): Promise<State> {
    return this.steer("load", pattern);
  }

  state(): Promise<State> {
    return this.steer("state");
  }

  rle(): Promise<string> {
    return this.call("rle");
  }

  digest(): Promise<string> {
    return this.call("digest");
  }

  async link(): Promise<string> {
    const page = this.host.isTheWholePage ? location.pathname : new URL(".", import.meta.url).href;
    return new URL(page + (await this.call("link")), location.href).href;
  }

  destroy(): void {
    const { engine } = this;
    this.engine = undefined;
    this.listening.abort();
    this.observer.disconnect();
    this.frame.remove();
    void Promise.allSettled([this.opened, this.attached]).then(() => {
      engine?.close();
      engine?.free();
      // A browser has room for only about 16 WebGL contexts, and is slow to collect old ones.
      this.canvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
      this.canvas = undefined;
    });
  }
}

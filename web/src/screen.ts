// A viewer's board on its canvas: the frames that run and draw it while it is in sight, and what the controls do to it.

import { ICONS, setIcon, type Controls } from "./controls.js";
import type { Board } from "./core.js";
import { listenForGestures } from "./gestures.js";
import { messageOf } from "./loading.js";
import { Painter } from "./painter.js";

/** All viewers together step for this long in a frame. */
const MILLISECONDS_OF_WORK = 12;
const MOST_PIXELS_ACROSS = 2048;

/** The screens whose boards are at work. */
const busy = new Set<Screen>();

/** A long count is shown by its first digits. */
function briefly(count: string): string {
  return count.length > 15 ? Number(count).toExponential(3) : BigInt(count).toLocaleString("en");
}

export class Screen {
  board: Board | undefined;
  magnification = 1;
  private readonly painter: Painter;
  private readonly observers: { disconnect(): void }[];
  private isInSight = false;
  private isStale = true;
  private request: number | undefined;
  private lastFrameAt: number | undefined;
  private pixelsPerPoint = 1;

  constructor(private readonly controls: Controls) {
    this.painter = new Painter(controls.canvas);
    const sight = new IntersectionObserver((entries) => {
      this.isInSight = entries.at(-1)?.isIntersecting ?? true;
      if (this.isInSight) this.refresh();
      else this.rest();
    });
    const size = new ResizeObserver(this.refresh.bind(this));
    this.observers = [sight, size];
    for (const observer of [sight, size]) observer.observe(controls.stage);
    this.listen();
  }

  private listen(): void {
    const { run, back, step, reset, speed, zoomIn, zoomOut, fit, canvas } = this.controls;
    const act = (action: (board: Board) => unknown): void => {
      this.controls.showFault("");
      this.guard(action);
      this.refresh();
    };
    const on = (control: HTMLElement, action: (board: Board) => unknown): void => {
      control.addEventListener(control === speed ? "input" : "click", act.bind(null, action));
    };
    on(run, (board) => (board.paused = !board.paused || board.isStepping));
    on(back, (board) => board.stepBack());
    on(step, (board) => board.step());
    on(reset, (board) => board.reset());
    on(speed, (board) => (board.speed = 2 ** speed.valueAsNumber));
    on(zoomIn, (board) => board.zoom(2, 0, 0));
    on(zoomOut, (board) => board.zoom(0.5, 0, 0));
    on(fit, (board) => board.fit());
    const inPixels = (x: number, y: number): [number, number] =>
      this.painter.unturned(x * this.pixelsPerPoint, y * this.pixelsPerPoint);
    listenForGestures(canvas, {
      pan: (x, y) => act((board) => board.pan(...inPixels(x, y))),
      zoom: (factor, x, y) => act((board) => board.zoom(factor, ...inPixels(x, y))),
    });
  }

  private guard(action: (board: Board) => unknown): void {
    try {
      if (this.board) action(this.board);
    } catch (error) {
      this.controls.showFault(messageOf(error));
    }
  }

  /** Draws again soon, since the board or the canvas has changed. */
  refresh(): void {
    this.isStale = true;
    this.requestFrame();
  }

  private requestFrame(): void {
    if (this.isInSight && this.board) this.request ??= requestAnimationFrame(this.frame.bind(this));
  }

  private frame(now: number): void {
    this.request = undefined;
    const seconds = (now - (this.lastFrameAt ?? now)) / 1000;
    this.lastFrameAt = undefined;
    busy.delete(this);
    this.guard((board) => {
      if (!board.paused || board.isStepping) {
        this.isStale = board.work(seconds, Math.ceil(MILLISECONDS_OF_WORK / (busy.size + 1))) || this.isStale;
      }
      if (this.isStale) this.draw(board);
      if (board.paused && !board.isStepping) return;
      busy.add(this);
      this.lastFrameAt = now;
      this.requestFrame();
    });
  }

  private draw(board: Board): void {
    const { canvas, run, speed, status, text } = this.controls;
    const [generation, population, rule, , message] = board.facts();
    if (board.paused && !board.isStepping) setIcon(run, "Run", ICONS.run);
    else setIcon(run, "Pause", ICONS.pause);
    speed.valueAsNumber = Math.min(24, Math.max(0, Math.round(Math.log2(board.speed))));
    speed.setAttribute("aria-valuetext", `${board.speed.toFixed()} generations a second`);
    status.textContent = `generation ${briefly(generation)}\npopulation ${briefly(population)}`;
    canvas.setAttribute("aria-label", `A pattern of ${briefly(population)} cells in the rule ${rule.slice(0, 60)}`);
    text.textContent = message;
    this.isStale = false;

    const { clientWidth, clientHeight } = canvas;
    this.pixelsPerPoint = Math.min(devicePixelRatio, 2, MOST_PIXELS_ACROSS / Math.max(clientWidth, clientHeight));
    const [width, height] = [
      Math.round(clientWidth * this.pixelsPerPoint),
      Math.round(clientHeight * this.pixelsPerPoint),
    ];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (width > 0 && height > 0) board.draw(this.painter, width, height, this.pixelsPerPoint * this.magnification);
  }

  /** Stops the frames, and frees the pixels. A thread may have a hundred viewers. */
  private rest(): void {
    if (this.request !== undefined) cancelAnimationFrame(this.request);
    this.request = this.lastFrameAt = undefined;
    busy.delete(this);
    this.board?.rest();
    Object.assign(this.controls.canvas, { width: 0, height: 0 });
  }

  replaceBoard(board: Board | undefined): void {
    this.board?.free();
    this.board = board;
    this.refresh();
  }

  close(): void {
    for (const observer of this.observers) observer.disconnect();
    this.rest();
    this.replaceBoard(undefined);
  }
}

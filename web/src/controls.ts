// A viewer's elements and their style. They lie in a shadow root, which keeps the page's style out.

const STYLE = `
  :host { display: block; height: 100%; }
  [hidden] { display: none !important; }
  .frame { display: flex; flex-direction: column; height: 100%; background: #151923; color: #f0f3f9;
    font: 14px/1.3 system-ui, sans-serif; text-align: left; white-space: normal; color-scheme: dark; }
  .strut { display: block; flex: none; max-width: 100%; }
  .stage { position: relative; flex: 1 1 auto; width: 100%; aspect-ratio: 8/5; min-height: 0; background: #080a12; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; touch-action: pan-x pan-y; cursor: grab; }
  .text, .fault { position: absolute; margin: 0; padding: 8px; text-align: center; overflow-wrap: anywhere; white-space: pre-line; }
  .text { inset: auto 0 0; pointer-events: none; color: #ffd678; font-size: 18px; text-shadow: 0 0 3px #000, 0 0 3px #000; }
  .fault { inset: 0 0 auto; max-height: 80%; overflow: auto; background: #1d2230; color: #ff8a80; }
  .bar { display: flex; flex-wrap: wrap; align-items: center; gap: 4px; padding: 4px; }
  button { min-width: 34px; height: 34px; padding: 0 8px; border: 0; border-radius: 6px; background: #2a3143; color: inherit;
    font: inherit; cursor: pointer; touch-action: manipulation; }
  button:hover { background: #373f56; }
  button.run { background: #4fdcc3; color: #04211c; }
  button.cover { position: absolute; inset: 0; width: 100%; height: 100%; background: none; }
  button svg { display: block; margin: auto; fill: currentColor; }
  :focus-visible { outline: 2px solid #ffc857; outline-offset: -2px; }
  label { display: flex; align-items: center; gap: 4px; color: #a9b3c7; }
  input { width: 76px; accent-color: #4fdcc3; }
  .status { flex: 1 1 150px; width: 0; color: #a9b3c7; font-size: 12px; font-variant-numeric: tabular-nums; overflow: hidden;
    white-space: pre; text-overflow: ellipsis; }
  details { contain: inline-size; padding: 0 8px 4px; color: #a9b3c7; font-size: 12px; overflow-wrap: anywhere; }
`;

/** Each is a path in a square of 16 units. */
export const ICONS = {
  run: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  step: "M2 3l8 5-8 5zM11 3h3v10h-3z",
  back: "M14 3L6 8l8 5zM2 3h3v10H2z",
  reset: "M8 2a6 6 0 1 1-6 6h2a4 4 0 1 0 4-4v2L4 3l4-3z",
  in: "M7 2h2v5h5v2H9v5H7V9H2V7h5z",
  out: "M2 7h12v2H2z",
  fit: "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
};

let sheet: CSSStyleSheet | undefined;

/** Adds a new element to a parent. */
export function add<Name extends keyof HTMLElementTagNameMap>(
  parent: ParentNode,
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]> = {},
): HTMLElementTagNameMap[Name] {
  return parent.appendChild(Object.assign(document.createElement(name), properties));
}

function addShape(parent: ParentNode, name: string, attributes: Record<string, string>): SVGElement {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [attribute, value] of Object.entries(attributes)) shape.setAttribute(attribute, value);
  return shape;
}

export function setIcon(button: HTMLButtonElement, name: string, path: string): void {
  if (button.title === name) return;
  button.title = name;
  button.setAttribute("aria-label", name);
  button.replaceChildren();
  addShape(addShape(button, "svg", { width: "16", height: "16", "aria-hidden": "true" }), "path", { d: path });
}

export class Controls {
  readonly host = document.createElement("div");
  readonly root = this.host.attachShadow({ mode: "open" });
  readonly frame = add(this.root, "div", { className: "frame" });
  readonly stage = add(this.frame, "div", { className: "stage" });
  readonly canvas = add(this.stage, "canvas", { width: 0, height: 0 });
  readonly text = add(this.stage, "p", { className: "text" });
  readonly fault = add(this.stage, "p", { className: "fault", hidden: true });
  /** It covers a thumbnail. */
  readonly cover = add(this.stage, "button", { className: "cover", title: "Open the viewer", hidden: true });
  readonly bar = add(this.frame, "div", { className: "bar" });
  readonly run = this.button("Run", ICONS.run);
  readonly back = this.button("Step back", ICONS.back);
  readonly step = this.button("Step", ICONS.step);
  readonly reset = this.button("Reset", ICONS.reset);
  /** Its value is the logarithm of the generations a second. */
  readonly speed = add(add(this.bar, "label", { textContent: "Speed" }), "input", {
    type: "range",
    min: "0",
    max: "24",
  });
  readonly zoomOut = this.button("Zoom out", ICONS.out);
  readonly zoomIn = this.button("Zoom in", ICONS.in);
  readonly fit = this.button("Fit", ICONS.fit);
  readonly status = add(this.bar, "span", { className: "status", textContent: "Loading…" });
  readonly edit = add(this.bar, "button", { textContent: "Edit" });
  readonly notes = add(this.frame, "details", { hidden: true });

  constructor() {
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
    // This gives the viewer a width where its parent takes that from its contents, as a table's cell does.
    addShape(this.frame, "svg", { class: "strut", width: "560", height: "0", "aria-hidden": "true" });
    this.run.className = "run";
    this.canvas.setAttribute("role", "img");
    this.fault.setAttribute("role", "alert");
  }

  private button(name: string, path: string): HTMLButtonElement {
    const button = add(this.bar, "button");
    setIcon(button, name, path);
    return button;
  }

  showFault(text: string): void {
    Object.assign(this.fault, { textContent: text, hidden: !text });
  }

  showNotes(notes: string[]): void {
    this.notes.replaceChildren();
    add(this.notes, "summary", { textContent: "Notes for the author" });
    for (const note of notes) add(this.notes, "div", { textContent: note });
    this.notes.hidden = notes.length === 0 || this.bar.hidden;
  }
}

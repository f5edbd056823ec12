// Lays what the Rust half has drawn on a viewer's canvas. `src/front/viewer/board.rs` declares the same methods.

/** All viewers draw on one thread, and so can share the canvas that holds an image before it is scaled. */
let scratch: CanvasRenderingContext2D | undefined;

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser has no canvas to spare");
  return context;
}

export class Painter {
  private radians = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** `placing` has the image's pixel for the canvas's middle, its pixels for each of the canvas's, and its degrees of turn. */
  image(pixels: Uint8Array<ArrayBuffer>, width: number, placing: Float64Array): void {
    const [x = 0, y = 0, step = 1, degrees = 0] = placing;
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length), width);
    const context = contextOf(this.canvas);
    const [left, top] = [this.canvas.width >> 1, this.canvas.height >> 1];
    this.radians = (degrees * Math.PI) / 180;
    context.resetTransform();
    if (step === 1 && degrees === 0) {
      context.putImageData(image, Math.round(left - x), Math.round(top - y));
      return;
    }
    scratch ??= contextOf(document.createElement("canvas"));
    if (scratch.canvas.width !== width || scratch.canvas.height !== image.height) {
      Object.assign(scratch.canvas, { width, height: image.height });
    }
    scratch.putImageData(image, 0, 0);
    context.translate(left, top);
    context.rotate(this.radians);
    context.scale(1 / step, 1 / step);
    context.drawImage(scratch.canvas, -x, -y);
    context.resetTransform();
  }

  /** What a way across the canvas was before the latest image's turn. */
  unturned(x: number, y: number): [number, number] {
    const [sine, cosine] = [Math.sin(this.radians), Math.cos(this.radians)];
    return [x * cosine + y * sine, y * cosine - x * sine];
  }

  /** The place is in pixels from the middle of the latest image, before its turn. The text stays upright. */
  label(text: string, x: number, y: number, size: number): void {
    const context = contextOf(this.canvas);
    const [sine, cosine] = [Math.sin(this.radians), Math.cos(this.radians)];
    const left = this.canvas.width / 2 + x * cosine - y * sine;
    const top = this.canvas.height / 2 + x * sine + y * cosine;
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: size / 5 });
    Object.assign(context, { font: `${String(size)}px system-ui`, fillStyle: "#ffd678", strokeStyle: "#151923" });
    text.split("\n").forEach((line, index, lines) => {
      const middle = top + (index - (lines.length - 1) / 2) * 1.15 * size;
      context.strokeText(line, left, middle);
      context.fillText(line, left, middle);
    });
  }
}

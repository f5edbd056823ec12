// Moving a viewer's camera. The wheel and one finger are the page's, so that a reader can always scroll past.

/** Places and distances are in CSS pixels, and places count from the middle of the canvas. */
export interface Camera {
  pan(x: number, y: number): void;
  zoom(factor: number, x: number, y: number): void;
}

export function listenForGestures(canvas: HTMLCanvasElement, camera: Camera): void {
  const fromMiddle = (x: number, y: number): [number, number] => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [x - left - width / 2, y - top - height / 2];
  };

  let dragged = { clientX: 0, clientY: 0 };
  canvas.addEventListener("pointerdown", (event) => {
    dragged = event;
    if (event.pointerType === "mouse" && event.button === 0) canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || !canvas.hasPointerCapture(event.pointerId)) return;
    camera.pan(event.clientX - dragged.clientX, event.clientY - dragged.clientY);
    dragged = event;
  });
  // A pinch on a touchpad comes as the wheel with Ctrl.
  const zoomByWheel = (event: WheelEvent): void => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    camera.zoom(2 ** (-Math.max(-25, Math.min(25, event.deltaY)) / 50), ...fromMiddle(event.clientX, event.clientY));
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });

  let pair: { x: number; y: number; gap: number } | undefined;
  const followTwoFingers = (event: TouchEvent): void => {
    const [before, one, other] = [pair, event.targetTouches.item(0), event.targetTouches.item(1)];
    pair = undefined;
    if (!one || !other) return;
    if (event.cancelable) event.preventDefault();
    const gap = Math.max(1, Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY));
    pair = { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2, gap };
    if (!before || event.type !== "touchmove") return;
    camera.pan(pair.x - before.x, pair.y - before.y);
    camera.zoom(gap / before.gap, ...fromMiddle(pair.x, pair.y));
  };
  for (const type of ["touchstart", "touchmove", "touchend"] as const) {
    canvas.addEventListener(type, followTwoFingers, { passive: false });
  }
}

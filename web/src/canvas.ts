/**
 * Gives a canvas as many pixels as `devicePixelRatio` says, which the panels and the pointer rely on. When Chromium's
 * developer tools imitate a phone, eframe is told the real screen's pixels instead, and would show everything magnified.
 */
export function keepPixelRatio(canvas: HTMLCanvasElement, redraw: () => void): void {
  new MutationObserver(() => {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    // `clientWidth` is rounded, so a difference this small is no fault.
    if (Math.abs(canvas.width - width) <= devicePixelRatio + 1) return;
    Object.assign(canvas, { width, height: Math.round(canvas.clientHeight * devicePixelRatio) });
    redraw();
  }).observe(canvas, { attributeFilter: ["width"] });
}

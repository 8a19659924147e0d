import type { Sketch } from "#layout/sketch.ts";

/** Where the origin of a sketch falls on a canvas, and its scale on each axis. */
export interface Projection {
  readonly x: number;
  readonly y: number;
  readonly scaleX: number;
  readonly scaleY: number;
}

/** Clears the canvas, fits it to its box, and draws the sketch if there is one. */
export function paintSketch(canvas: HTMLCanvasElement, sketch: Sketch | undefined, to: Projection): void {
  const ratio = window.devicePixelRatio;
  canvas.width = sketch ? canvas.clientWidth * ratio : 0;
  canvas.height = sketch ? canvas.clientHeight * ratio : 0;
  const context = canvas.getContext("2d");
  if (!sketch || !context) return;

  // A canvas knows nothing of custom properties, so the element resolves them.
  const colours = sketch.colours.map((colour) => {
    canvas.style.color = colour;
    return getComputedStyle(canvas).color;
  });
  const { rectangles, tones, opacities } = sketch;
  context.scale(ratio, ratio);
  for (let index = 0; index < tones.length; index++) {
    const [left, top, width, height] = rectangles.subarray(4 * index, 4 * index + 4);
    if (tones[index] !== tones[index - 1]) context.fillStyle = colours[tones[index]];
    context.globalAlpha = opacities[index];
    context.fillRect(
      to.x + left * to.scaleX,
      to.y + top * to.scaleY,
      Math.max(1, width * to.scaleX),
      Math.max(1, height * to.scaleY),
    );
  }
}

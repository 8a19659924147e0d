import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { boxesIn, overlaps } from "./drawing.ts";
import { colourOf, type Reach, type Staging } from "./figures.ts";
import { intensityOf } from "./heat.ts";
import { hostColour, token } from "./marks.ts";
import type { Item, Wire } from "./scene.ts";

/** A scene from afar, as rectangles for a canvas. However large the scene, a few fall on each pixel row. */
export interface Sketch {
  /** Left, top, width and height of each, with tops measured from that of the reach. */
  readonly rectangles: Float32Array;
  /** For each, a position in `colours`. */
  readonly tones: Uint8Array;
  readonly opacities: Float32Array;
  readonly colours: readonly string[];
}

const DIMMED = 0.15;
/** Wires are left out once a row of nodes is thinner than a pixel or two. */
const MAX_GRAIN_OF_WIRES = 20;

/** `grain` is the height in the scene of one pixel on the screen. */
export function* sketchScene({ scene, emphasis, heat }: Staging, reach: Reach, grain: number): Task<Sketch> {
  const rectangles: number[] = [];
  const tones: number[] = [];
  const opacities: number[] = [];
  const colours: string[] = [];
  const drawnTo = new Map<string, number>();

  /** Things come in order from the top, so one is left out if the last of its kind came within a few pixels. */
  function add(left: number, width: number, { top, bottom }: Reach, colour: string, opacity: number): void {
    const kind = `${Math.round(left / 48)} ${Math.round(width / 48)} ${colour} ${opacity.toFixed(1)}`;
    const [from, to] = [Math.max(top, reach.top), Math.min(bottom, reach.bottom)];
    if (grain > MAX_GRAIN_OF_WIRES && to < (drawnTo.get(kind) ?? Number.NEGATIVE_INFINITY) + 3 * grain)
      return;
    drawnTo.set(kind, to);
    if (!colours.includes(colour)) colours.push(colour);
    rectangles.push(left, from - reach.top, width, to - from);
    tones.push(colours.indexOf(colour));
    opacities.push(opacity);
  }

  function addItem(
    item: Item,
    left: number,
    width: number,
    at: Reach,
    colour: string,
    opacity: number,
  ): void {
    const intensity = intensityOf(heat, item);
    const shown = emphasis.lit && !emphasis.lit.has(item) ? DIMMED : heat ? 0.4 : 1;
    if (emphasis.selected.has(item)) add(left, width, at, token("accent"), Math.min(1, 2 * opacity + 0.1));
    else if (intensity > 0) add(left, width, at, token("heat"), intensity * Math.max(0.6, opacity));
    else add(left, width, at, colour, opacity * shown);
  }

  let count = 0;
  for (const frame of scene.frames) {
    if (isPausePoint(count++)) yield;
    if (!overlaps(frame, reach)) continue;
    addItem(
      frame,
      frame.left,
      frame.right - frame.left,
      frame,
      token("text-faint"),
      frame.isOpen ? 0.04 : 0.1,
    );
  }
  for (const band of scene.bands.filter((band) => overlaps(band, reach))) {
    const colour = token(band.placement.kind === "replicated" ? "secret" : "text-faint");
    add(band.left, band.right - band.left, band, colour, 0.1);
  }
  for (const [track, runs] of grain > MAX_GRAIN_OF_WIRES ? [] : yield* runsByTrack(scene.wires, reach)) {
    for (const run of runs) add(track - 1, 2, run, token("text-faint"), 0.3);
  }
  for (const box of boxesIn(scene, reach)) {
    if (isPausePoint(count++)) yield;
    const at = { top: box.top, bottom: box.top + box.height };
    addItem(box, box.x - box.width / 2, box.width, at, colourOf(scene.chart, box), 0.7);
  }
  for (const arrow of scene.arrows) {
    if (isPausePoint(count++)) yield;
    const { from, to, y } = arrow;
    const at = { top: y - 1, bottom: y + 1 };
    if (!overlaps(at, reach)) continue;
    addItem(arrow, Math.min(from.x, to.x), Math.abs(to.x - from.x), at, hostColour(from.firstLane), 0.5);
  }
  return {
    rectangles: Float32Array.from(rectangles),
    tones: Uint8Array.from(tones),
    opacities: Float32Array.from(opacities),
    colours,
  };
}

/** The stretches of each track that wires cover. A value that every iteration uses has thousands on one. */
function* runsByTrack(wires: readonly Wire[], reach: Reach): Task<Map<number, Reach[]>> {
  const tracks = new Map<number, Reach[]>();
  const inReach = wires.filter((wire) => overlaps(wire, reach)).sort((a, b) => a.top - b.top);
  for (const [index, { track, top, bottom }] of inReach.entries()) {
    if (isPausePoint(index)) yield;
    const runs = tracks.get(track) ?? [];
    tracks.set(track, runs);
    const joined = runs.length > 0 && runs[runs.length - 1].bottom >= top ? runs.pop() : undefined;
    runs.push({ top: joined?.top ?? top, bottom: Math.max(bottom, joined?.bottom ?? bottom) });
  }
  return tracks;
}

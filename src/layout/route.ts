import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Chart } from "./chart.ts";
import { spreadOut } from "./place.ts";
import { type Box, extentOf, GAP, GRID, type Lanes, type Row, type Wire } from "./scene.ts";
import { KEY } from "./secrecy.ts";

/** What a bend costs, in tracks of detour. */
const BEND = 3;
const ARRIVAL_SPACING = 10;
/** The tallest that a bend gets where rows are far apart. */
const MAX_BEND_HEIGHT = 72;

/** Joins each pair of boxes that an edge runs between. Messages are arrows, not wires. */
export function* findWires(chart: Chart, boxes: readonly Box[], owners: Int32Array): Task<Wire[]> {
  const { graph, arrival, secrecy, crossings } = chart;
  const holdsWholeOps = Uint8Array.from(boxes, ({ shape, frame }) =>
    Number(shape === "bar" && !frame?.group.selection.steps),
  );
  const wires = new Map<number, Wire>();

  function addEdge(node: NodeId, operand: NodeId): void {
    if (owners[operand] === owners[node] || arrival[operand]) return;
    // Nearly every group draws masks, so a key's wire says something only where it reaches the draw.
    if (secrecy[operand] === KEY && boxes[owners[node]].shape === "bar") return;
    const key = owners[operand] * boxes.length + owners[node];
    let wire = wires.get(key);
    if (!wire) {
      wire = join(boxes[owners[operand]], boxes[owners[node]]);
      wires.set(key, wire);
    }
    wire.secrecy = Math.max(wire.secrecy, secrecy[operand]);
  }

  for (let node = 0, next = 0; node < owners.length; node++) {
    if (isPausePoint(node)) yield;
    // Most of a large graph is hidden in folded ops, where only the edges from other ops can show.
    const isHidden = holdsWholeOps[owners[node]];
    for (; next < crossings.length && crossings[next] === node; next += 2)
      if (isHidden) addEdge(node, crossings[next + 1]);
    if (!isHidden) for (const operand of graph.operands(node)) addEdge(node, operand);
  }
  return [...wires.values()];
}

function join(source: Box, target: Box): Wire {
  const [top, bottom] = [Math.min(source.top, target.top), Math.max(source.top + source.height, target.top)];
  const wire = { source, target, top, bottom, secrecy: KEY, track: 0, arrival: 0 };
  source.outputs.push(wire);
  target.inputs.push(wire);
  return wire;
}

/**
 * A wire bends in the gap under its source, runs straight down a track that no box or other value takes, and
 * bends again above its target. Wires are routed as they end, so short ones get the inner tracks and long ones
 * nest around them. With no track left, or to go upwards, a wire joins the bundle on the left edge.
 */
export function* routeWires(rows: readonly Row[], lanes: Lanes, staysInLane: boolean): Task<void> {
  const trackCount = extentOf(lanes, lanes.count).right / GRID;
  const busyUntil = new Int32Array(trackCount).fill(-1);
  const carried = new Array<Box | undefined>(trackCount);

  function findTrack({ source, target }: Wire): number {
    const { left, right } = staysInLane
      ? extentOf(lanes, source.firstLane)
      : extentOf(lanes, 0, lanes.count - 1);
    if (target.row <= source.row) return left;
    if (target.row === source.row + 1) return source.x;
    const [from, to] = [source.x / GRID, target.x / GRID];
    let best: number | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (let track = left / GRID + 1; track < right / GRID; track++) {
      const isShared = carried[track] === source;
      if (!isShared && busyUntil[track] > source.row) continue;
      const leaving = isShared ? 0 : Math.abs(track - from) + (track === from ? 0 : BEND + 1);
      const cost = leaving + Math.abs(track - to) + (track === to ? 0 : BEND);
      if (cost < least) [best, least] = [track, cost];
    }
    if (best === undefined) return left;
    busyUntil[best] = target.row;
    carried[best] = source;
    return best * GRID;
  }

  let routed = 0;
  for (const [index, { boxes }] of rows.entries()) {
    const ending = boxes.flatMap((box) => box.inputs).sort((a, b) => b.source.row - a.source.row);
    for (const wire of ending) {
      if (isPausePoint(routed++)) yield;
      wire.track = findTrack(wire);
    }
    for (const box of boxes) {
      const reach = box.width / 2 + (box.shape === "bar" ? 2 * GRID : 0);
      const [first, last] = [(box.x - reach) / GRID, (box.x + reach) / GRID];
      busyUntil.fill(index, first, last + 1);
      carried.fill(undefined, first, last + 1);
      spreadArrivals(box);
    }
  }
}

function spreadArrivals({ shape, inputs, x, width }: Box): void {
  const reach = shape === "node" ? width / 4 : 0;
  inputs.sort((a, b) => a.track - b.track);
  const spacing = Math.min(ARRIVAL_SPACING, (2 * reach) / inputs.length);
  const arrivals = spreadOut(
    inputs.map(({ track }) => track),
    inputs.map(() => spacing),
    { left: x - reach, right: x + reach },
  );
  for (const [position, wire] of inputs.entries()) wire.arrival = Math.round(arrivals[position]);
}

/** The heights at which a wire starts, starts and ends each of its two bends, and ends. */
function wireHeights({ source, target }: Wire, rows: readonly Row[]): number[] {
  const [start, below, above] = [source.top + source.height, rows[source.row].bottom, rows[target.row].top];
  if (target.row <= source.row) return [start, below, below, above, above, target.top];
  const bend = Math.min(MAX_BEND_HEIGHT, above - rows[target.row - 1].bottom);
  const settled = target.row === source.row + 1 ? below : below + GAP;
  return [start, below, settled, above - bend, above, target.top];
}

/** As SVG path data, measured from `top`. What lies beyond `top` and `bottom` is pulled in to them. */
export function wirePath(wire: Wire, rows: readonly Row[], top: number, bottom: number): string {
  const [y0, y1, y2, y3, y4, y5] = wireHeights(wire, rows).map(
    (y) => Math.max(top, Math.min(bottom, y)) - top,
  );
  const { source, target, track, arrival } = wire;
  const isUpward = target.row <= source.row;
  const bend = (fromX: number, fromY: number, toX: number, toY: number, bulge: number): string => {
    if (fromX === toX) return "";
    const middle = (fromY + toY) / 2 + (isUpward ? bulge : 0);
    return `V${fromY}C${fromX} ${middle} ${toX} ${middle} ${toX} ${toY}`;
  };
  // Without the bends that are out of reach, all the wires that pass along one track have the same path.
  const isBeyond = (from: number, to: number): boolean =>
    from === to && (from === 0 || from === bottom - top);
  const [startX, endX] = [isBeyond(y0, y2) ? track : source.x, isBeyond(y3, y5) ? track : arrival];
  return `M${startX} ${y0}${bend(startX, y1, track, y2, GAP)}${bend(track, y3, endX, y4, -GAP)}V${y5}`;
}

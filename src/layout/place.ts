import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { type Box, centreOf, type Extent, extentOf, GRID, type Lanes, type Row, type Wire } from "./scene.ts";
import { KEY } from "./secrecy.ts";

/** Which neighbours pull on a box in each sweep. The last lines chains up under their sources. */
const SWEEPS = [
  { downwards: true, pulls: (box: Box) => box.inputs },
  { downwards: false, pulls: (box: Box) => box.outputs },
  { downwards: true, pulls: allWires },
  { downwards: false, pulls: (box: Box) => (box.outputs.length > 0 ? box.outputs : box.inputs) },
  { downwards: true, pulls: (box: Box) => (box.inputs.some(carriesData) ? box.inputs : box.outputs) },
];

/** A neighbour that reaches into another lane decides a box's order, but hardly draws it from the middle of its own. */
const PULL_FROM_OUTSIDE = 0.01;

function allWires(box: Box): Wire[] {
  return [...box.inputs, ...box.outputs];
}

function carriesData(wire: Wire): boolean {
  return wire.secrecy !== KEY;
}

/** Reduces crossings and bends, by sorting each lane's boxes to the mean of their neighbours, row by row. */
export function* placeBoxes(rows: readonly Row[], lanes: Lanes): Task<void> {
  const slots: Box[][] = [];
  for (const { boxes } of rows) {
    if (boxes[0].shape === "bar") continue;
    const byLane: Box[][] = [];
    for (const box of boxes) if (!byLane[box.firstLane]?.push(box)) byLane[box.firstLane] = [box];
    slots.push(...Object.values(byLane));
  }
  for (const { downwards, pulls } of SWEEPS) {
    for (let index = 0; index < slots.length; index++) {
      if (isPausePoint(index)) yield;
      const boxes = slots[downwards ? index : slots.length - 1 - index];
      const extent = extentOf(lanes, boxes[0].firstLane, boxes[0].lastLane);
      for (const box of boxes) box.x = barycentre(box, pulls(box), extent);
      boxes.sort((a, b) => a.x - b.x);
      const room = boxes.map(({ shape, width }) => (shape === "port" ? width + GRID : width + 2 * GRID));
      const spread = spreadOut(
        boxes.map(({ x }) => x),
        room,
        extent,
      );
      for (const [position, box] of boxes.entries()) box.x = Math.round(spread[position] / GRID) * GRID;
    }
  }
}

function barycentre(box: Box, wires: readonly Wire[], extent: Extent): number {
  const centre = centreOf(extent);
  let sum = 0;
  let weights = 0;
  for (const wire of wires) {
    const { x, row, firstLane, lastLane } = wire.source === box ? wire.target : wire.source;
    const isOutside = firstLane < box.firstLane || lastLane > box.lastLane;
    const weight = (carriesData(wire) ? 1 : 0.2) / Math.max(1, Math.abs(row - box.row));
    sum += weight * (x - centre) * (isOutside ? PULL_FROM_OUTSIDE : 1);
    weights += weight;
  }
  return weights === 0 ? box.x : centre + sum / weights;
}

/**
 * The centres nearest to those wanted, which come in rising order, at which each thing has its room and all lie
 * within the extent. Neighbours that collide are pooled and move as one.
 */
export function spreadOut(wanted: readonly number[], room: readonly number[], extent: Extent): number[] {
  const pools: { count: number; width: number; left: number }[] = [];
  const clamped = ({ left, width }: (typeof pools)[number]): number =>
    Math.max(extent.left, Math.min(extent.right - width, left));
  for (const [index, centre] of wanted.entries()) {
    let pool = { count: 1, width: room[index], left: centre - room[index] / 2 };
    for (let last = pools.at(-1); last && clamped(last) + last.width > clamped(pool); last = pools.at(-1)) {
      const count = last.count + pool.count;
      const left = (last.left * last.count + (pool.left - last.width) * pool.count) / count;
      pool = { count, width: last.width + pool.width, left };
      pools.pop();
    }
    pools.push(pool);
  }

  const centres: number[] = [];
  for (const pool of pools) {
    for (let member = 0, left = clamped(pool); member < pool.count; member++) {
      const width = room[centres.length];
      centres.push(left + width / 2);
      left += width;
    }
  }
  return centres;
}

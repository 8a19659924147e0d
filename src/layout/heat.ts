import { costBy } from "#analyse/cost.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { type Frame, type Item, ownerOf, type Scene } from "./scene.ts";
import { counted, formatBytes } from "./words.ts";

export type Measure = "bytes" | "rounds" | "error";

/** A measure of the things that are drawn. Those that it does not list have none of it. */
export interface Heat {
  readonly measure: Measure;
  readonly values: ReadonlyMap<Item, number>;
  readonly highest: number;
}

/** `errors` holds, by logical op, how far its value is from the clear computation's. */
export function* measureHeat(scene: Scene, measure: Measure, errors?: ArrayLike<number>): Task<Heat> {
  const { chart } = scene;
  const { priced } = chart.subject;
  const arrows = new Map<Item, Item>();
  for (const arrow of scene.arrows) arrows.set(arrow.from, arrow).set(arrow.to, arrow);
  const itemOf = (node: NodeId): Item => {
    const box = ownerOf(scene, node);
    if (box.shape === "node") return box;
    return box.shape === "bar" ? (box.frame as Frame) : (arrows.get(box) as Item);
  };

  const values = new Map<Item, number>();
  if (measure === "error" && errors) {
    for (let node = 0; node < chart.graph.size; node++) {
      if (isPausePoint(node)) yield;
      const error = errors[chart.origin(node)];
      if (error > 0 && error > (values.get(itemOf(node)) ?? 0)) values.set(itemOf(node), error);
    }
  } else if (measure !== "error" && priced) {
    const costs = yield* costBy(priced, (node) => itemOf(chart.priced ? node : priced.physical.origin(node)));
    for (const [item, cost] of costs) if (cost[measure] > 0) values.set(item, cost[measure]);
  }
  return { measure, values, highest: [...values.values()].reduce((a, b) => Math.max(a, b), 0) };
}

/** From 0 to 1. The root keeps small costs in sight beside a large one. */
export function intensityOf(heat: Heat | undefined, item: Item): number {
  const value = heat?.values.get(item);
  return heat && value ? Math.sqrt(value / heat.highest) : 0;
}

export function formatMeasure(measure: Measure, value: number): string {
  if (measure === "error") return value.toExponential(0);
  return measure === "bytes" ? formatBytes(value) : counted(value, "round");
}

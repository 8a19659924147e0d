// From what is drawn back to what it means, and from one item to the next.
import type { Pick } from "./marks.ts";
import { selectionOf } from "./resolve.ts";
import { centreOf, HEADER_HEIGHT, type Item, type Scene } from "./scene.ts";
import type { OpsSelection } from "./selection.ts";
import { counted, formatBytes, formatRounds, groupLabel, partLabel } from "./words.ts";

export type Direction = "up" | "down" | "left" | "right";

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Going up or down, how many pixels sideways weigh as one along the way. */
const SIDEWAYS = 1000;

export function pickOf(scene: Scene, item: Item): Omit<Pick, "isSelected"> {
  const { chart } = scene;
  if ("sends" in item) {
    if (item.sends.length === 1) return { selection: selectionOf(chart, item.sends[0]) };
    const [from, to] = [item.from, item.to].map(({ firstLane }) => chart.subject.hosts[firstLane]);
    return { selection: { ...(item.from.frame?.group.selection as OpsSelection), link: { from, to } } };
  }
  const [part, isOpen] = "group" in item ? [item.group, item.isOpen] : [item.part, false];
  const selection = selectionOf(chart, part);
  return typeof part === "number" ? { selection } : { selection, fold: { key: part.key, isOpen } };
}

/** For a screen reader, and for a tooltip where the text is cut short. */
export function describeItem({ chart }: Scene, item: Item): string {
  const { hosts } = chart.subject;
  if ("sends" in item) {
    const what = item.sends.length === 1 ? "message" : counted(item.sends.length, "message");
    const route = `from ${hosts[item.from.firstLane]} to ${hosts[item.to.firstLane]}`;
    return `${what} ${route}, ${formatBytes(item.bytes)}, ${formatRounds(item)}`;
  }
  if ("group" in item) {
    const { title, detail } = groupLabel(chart, item.group);
    const traffic =
      item.summary.sends.length > 0 && `${formatBytes(item.summary.bytes)}, ${formatRounds(item.summary)}`;
    return [title, detail, counted(item.group.nodes.length, "op"), traffic].filter(Boolean).join(", ");
  }
  const { title, detail } = partLabel(chart, item.part);
  const node = typeof item.part === "number" ? item.part : item.part.nodes[0];
  return [`${title} on ${chart.graph.placement(node).name}`, detail].filter(Boolean).join(", ");
}

/** Where an item's title is. */
export function pointOf(item: Item): Point {
  if ("sends" in item) return { x: (item.from.x + item.to.x) / 2, y: item.y };
  if ("group" in item) return { x: centreOf(item), y: item.top + HEADER_HEIGHT / 2 };
  if (item.shape === "bar" && item.frame) return pointOf(item.frame);
  return { x: item.x, y: item.top + (item.shape === "node" ? HEADER_HEIGHT : item.height) / 2 };
}

export function topmost(items: Iterable<Item>): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (!best || pointOf(item).y < pointOf(best).y) best = item;
  return best;
}

/** The next item that the keyboard stops at. */
export function neighbour(scene: Scene, from: Point, direction: Direction): Item | undefined {
  const sign = direction === "down" || direction === "right" ? 1 : -1;
  const isVertical = direction === "up" || direction === "down";
  let best: Item | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const item of [
    ...scene.frames,
    ...scene.arrows,
    ...scene.boxes.filter(({ shape }) => shape === "node"),
  ]) {
    const { x, y } = pointOf(item);
    if (!isVertical && y !== from.y) continue;
    const ahead = sign * (isVertical ? y - from.y : x - from.x);
    const distance = ahead + Math.abs(x - from.x) / SIDEWAYS;
    if (ahead > 0 && distance < least) [best, least] = [item, distance];
  }
  return best;
}

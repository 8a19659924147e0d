import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Chart } from "./chart.ts";
import { selectedNodes } from "./resolve.ts";
import type { Arrow, Box, Frame, Item, Scene } from "./scene.ts";
import { PUBLIC, SECRET } from "./secrecy.ts";
import type { Selection } from "./selection.ts";

/** What the user wants to stand out. */
export interface Focus {
  readonly selection: Selection | null;
  /** Dims all but what the selection is made from and what is made from it. */
  readonly isTracing: boolean;
  /** Dims what this host cannot see. */
  readonly viewer: string | null;
}

export interface Emphasis {
  /** The outermost items that are selected, and the folded ones that hide a part of the selection. */
  readonly selected: ReadonlySet<Item>;
  /** Missing if nothing is dimmed. */
  readonly lit?: ReadonlySet<Item>;
}

export function* emphasise(scene: Scene, { selection, isTracing, viewer }: Focus): Task<Emphasis> {
  const { chart } = scene;
  const nodes = selection ? yield* selectedNodes(chart, selection) : new Int32Array();
  const selected = new Set<Item>();
  const isTraced = isTracing && nodes.length > 0;
  const viewerLane = viewer === null ? -1 : chart.subject.hosts.indexOf(viewer);
  if (nodes.length === 0 && viewerLane < 0) return { selected };

  const isSelected = new Uint8Array(chart.graph.size);
  const inBox = new Int32Array(scene.boxes.length);
  mark(nodes, scene.owners, isSelected, inBox);
  if (selection) addSelected(scene, selection, inBox, isSelected, selected);
  if (!isTraced && viewerLane < 0) return { selected };

  const isLit = isTraced ? yield* trace(chart, isSelected) : new Uint8Array(chart.graph.size).fill(1);
  if (viewerLane >= 0) yield* hideFrom(chart, viewerLane, isLit);
  return { selected, lit: litItems(scene, isLit) };
}

/** It stands alone because the engine optimises a small function far sooner. */
function mark(nodes: Int32Array, owners: Int32Array, isSelected: Uint8Array, inBox: Int32Array): void {
  for (let index = 0; index < nodes.length; index++) {
    isSelected[nodes[index]] = 1;
    inBox[owners[nodes[index]]]++;
  }
}

function addSelected(
  scene: Scene,
  selection: Selection,
  inBox: Int32Array,
  isSelected: Uint8Array,
  selected: Set<Item>,
): void {
  const touched = new Set(scene.boxes.filter((_, position) => inBox[position] > 0));
  const inFrame = new Map<Frame, number>();
  for (const [position, count] of inBox.entries()) {
    for (let { frame } = scene.boxes[position]; frame && count > 0; frame = frame.parent) {
      inFrame.set(frame, (inFrame.get(frame) ?? 0) + count);
    }
  }

  // A frame can have the very nodes of the step or message inside it, and is then not what was picked.
  const picksMessages =
    selection.kind === "node" || (selection.kind === "ops" && selection.link !== undefined);
  const steps = (selection.kind === "ops" && selection.steps?.length) || 0;
  const covered = new Set<Item | undefined>();
  for (const frame of scene.frames) {
    const { group } = frame;
    const canBeWhole =
      !(picksMessages && scene.chart.priced) && (group.selection.steps?.length ?? 0) >= steps;
    if (covered.has(frame.parent)) covered.add(frame);
    else if (canBeWhole && inFrame.get(frame) === group.nodes.length) {
      selected.add(frame);
      covered.add(frame);
    }
  }
  for (const arrow of scene.arrows) {
    const { from, to, sends } = arrow;
    const isEnd = (send: NodeId): number => isSelected[send] | isSelected[scene.chart.arrival[send]];
    if (covered.has(from.frame) || !(touched.has(from) || touched.has(to)) || !sends.some(isEnd)) continue;
    selected.add(arrow);
    if (picksMessages || from.shape === "port") covered.add(from).add(to);
  }
  for (const box of touched) if (!covered.has(box.frame) && !covered.has(box)) selected.add(box);
}

/** Operands come before their uses, so one pass in each direction finds them all. */
function* trace({ graph }: Chart, isSelected: Uint8Array): Task<Uint8Array> {
  const isSource = isSelected.slice();
  const isUse = isSelected.slice();
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      isUse[node] |= isUse[graph.operand(node, position)];
    }
  }
  for (let node = graph.size - 1; node >= 0; node--) {
    if (isPausePoint(node)) yield;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      isSource[graph.operand(node, position)] |= isSource[node];
    }
    isUse[node] |= isSource[node];
  }
  return isUse;
}

/** A host sees its own memory. Of logical values it sees the public ones, its own, and those that it uses in the clear. */
export function* hideFrom(chart: Chart, lane: number, isLit: Uint8Array): Task<void> {
  const { graph, secrecy } = chart;
  const isSeen = new Uint8Array(graph.size);
  for (let node = graph.size - 1; node >= 0; node--) {
    if (isPausePoint(node)) yield;
    if (chart.priced) {
      isSeen[node] = Number(chart.lane[node] === lane);
    } else if (secrecy[node] !== SECRET && chart.lanesOf(graph.placement(node)).includes(lane)) {
      isSeen[node] = 1;
      for (const operand of graph.operands(node)) {
        const isOnlyMeasured = graph.type(node).kind === "shape";
        if (!isOnlyMeasured) isSeen[operand] = 1;
      }
    } else if (secrecy[node] === PUBLIC && graph.placement(node).kind === "host") {
      isSeen[node] = 1;
    }
    isLit[node] &= isSeen[node];
  }
}

function litItems({ chart, boxes, owners, arrows }: Scene, isLit: Uint8Array): Set<Item> {
  const isBoxLit = new Uint8Array(boxes.length);
  for (let node = 0; node < owners.length; node++) isBoxLit[owners[node]] |= isLit[node];
  const lit = new Set<Box | Frame | Arrow>(boxes.filter((_, position) => isBoxLit[position]));
  for (const [position, box] of boxes.entries()) {
    if (!isBoxLit[position]) continue;
    for (let frame = box.frame; frame && !lit.has(frame); frame = frame.parent) lit.add(frame);
  }
  for (const arrow of arrows) {
    if (arrow.sends.some((send) => isLit[send] | isLit[chart.arrival[send]])) lit.add(arrow);
  }
  return lit;
}

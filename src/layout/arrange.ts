import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import type { Chart } from "./chart.ts";
import type { Folding } from "./folding.ts";
import { stackInRows, type Unit } from "./layers.ts";
import { type Group, isOpen, type Outline, type Part } from "./outline.ts";
import { placeBoxes } from "./place.ts";
import { findWires, routeWires } from "./route.ts";
import {
  type Arrow,
  type Band,
  type Box,
  centreOf,
  extentOf,
  type Frame,
  GAP,
  GRID,
  HEADER_HEIGHT,
  type Lanes,
  NODE_HEIGHT,
  type Row,
  type Scene,
} from "./scene.ts";
import { nodeWidth } from "./text.ts";
import { type Messages, messagesOf, type Summary } from "./traffic.ts";
import { partLabel } from "./words.ts";

const MIN_LANE = 132;
const MAX_LANE = 300;
const MAX_NODE = 216;
const RIGHT_MARGIN = 18;
const PORT_SIZE = 2 * GRID;
const LINE_HEIGHT = 22;
const MESSAGES_PER_ROW = 6;
/** Nested frames step inwards by this much, as far as the margin allows. */
const INSET = 4;
const MAX_INSETS = 3;
const PADDING = 10;
/** Past this many boxes, only what the user has opened by hand unfolds. */
const MAX_BOXES = 250_000;

/** Lanes that fill a width, as far as they stay readable. */
export function lanesFor(hostCount: number, available: number): Lanes {
  const count = Math.max(1, hostCount);
  const gutter = available - count * MIN_LANE < 160 ? 42 : 78;
  const fitting = Math.floor((available - gutter - RIGHT_MARGIN) / count / (2 * GRID)) * 2 * GRID;
  return { gutter, count, width: Math.max(MIN_LANE, Math.min(MAX_LANE, fitting)) };
}

export function* arrange(outline: Outline, folding: Folding, lanes: Lanes): Task<Scene> {
  const builder = new Builder(outline, folding, lanes);
  yield* builder.fill(outline.root, undefined, 0);
  const { chart, rows, boxes, frames, bands, arrows, owners } = builder;
  const wires = yield* findWires(chart, boxes, owners);
  yield* placeBoxes(rows, lanes);
  yield* routeWires(rows, lanes, chart.level === "physical");
  const width = extentOf(lanes, lanes.count - 1).right + RIGHT_MARGIN;
  return { chart, lanes, width, height: builder.y + GAP, rows, boxes, frames, bands, arrows, wires, owners };
}

/** How a part is to be drawn. */
type Plan = Unit &
  (
    | { readonly as: "frame"; readonly group: Group; readonly summary: Summary; readonly isOpen: boolean }
    | { readonly as: "message"; readonly message: Messages }
    | NodePlan
  );

interface NodePlan {
  readonly as: "node";
  readonly part: Part;
  readonly lanes: readonly number[];
  readonly width: number;
  readonly band?: Placement;
}

function assignByLane(owners: Int32Array, nodes: Int32Array, lane: Int32Array, bars: Int32Array): void {
  for (let index = 0; index < nodes.length; index++) owners[nodes[index]] = bars[lane[nodes[index]]];
}

/** Goes down the page, and gives everything its row and height. */
class Builder {
  readonly chart: Chart;
  readonly rows: Row[] = [];
  readonly boxes: Box[] = [];
  readonly frames: Frame[] = [];
  readonly bands: Band[] = [];
  readonly arrows: Arrow[] = [];
  readonly owners: Int32Array;
  /** The bottom of what has been laid out. */
  y = -PADDING;
  private planned = 0;
  /** Logical wires cross lanes, and need more room to bend. */
  private readonly gap: number;

  constructor(
    private readonly outline: Outline,
    private readonly folding: Folding,
    private readonly lanes: Lanes,
  ) {
    this.chart = outline.chart;
    this.gap = this.chart.priced ? GAP : GAP + PADDING;
    this.owners = new Int32Array(this.chart.graph.size);
  }

  /** Recurs once for each level of the outline, which is shallow whatever the graph. */
  *fill(group: Group, frame: Frame | undefined, depth: number): Task<void> {
    const { parts, uses } = yield* this.outline.open(group);
    const plans: Plan[] = [];
    for (const part of parts) {
      if (isPausePoint(this.planned++) || typeof part !== "number") yield;
      plans.push(typeof part === "number" ? this.planNode(part) : this.planGroup(part));
    }
    for (const stretch of yield* stackInRows(plans, uses)) {
      const first = plans[stretch[0][0]];
      if (first.as === "frame") {
        yield* this.addFrame(first, frame, depth);
        continue;
      }
      const band = first.as === "node" ? first.band : undefined;
      const top = this.y + GAP + PADDING;
      if (band) this.y = top + HEADER_HEIGHT + PADDING - this.gap;
      for (const row of stretch) {
        if (isPausePoint(this.rows.length)) yield;
        const inRow = row.map((position) => plans[position]);
        if (first.as === "node") this.addNodes(inRow as NodePlan[], frame);
        else
          this.addMessages(
            inRow.flatMap((plan) => (plan.as === "message" ? plan.message : [])),
            frame,
          );
      }
      if (band) this.addBand(band, top);
    }
  }

  private planNode(node: NodeId): Plan {
    const { chart } = this;
    const placement = chart.graph.placement(node);
    if (!chart.arrival[node]) return this.planBox(node, chart.lanesOf(placement), placement);
    const message = messagesOf(chart, [node]);
    const share = 1 / (MESSAGES_PER_ROW + 0.5);
    return { as: "message", message, zone: `round ${message.firstRound}`, slot: 0, share };
  }

  private planGroup(group: Group): Plan {
    const summary = this.outline.summary(group);
    const folding = this.planned > MAX_BOXES ? { ...this.folding, depth: "ops" as const } : this.folding;
    const open = isOpen(group, folding);
    if (open || (this.chart.priced && summary.lanes.length > 1)) {
      return { as: "frame", group, summary, isOpen: open, slot: 0, share: 1 };
    }
    return this.planBox(group, summary.lanes, summary.placement);
  }

  private planBox(part: Part, lanes: readonly number[], placement?: Placement): Plan {
    const { left, right } = extentOf(this.lanes, lanes[0], lanes.at(-1));
    const room = right - left - 2 * GRID;
    const width = nodeWidth(partLabel(this.chart, part), typeof part !== "number", Math.min(room, MAX_NODE));
    const band = placement?.kind === "host" ? undefined : placement;
    const zone = placement && (band ? `on ${band.name}` : "hosts");
    // A wide lane keeps a part of itself free for the wires that pass by.
    const share = (width + 2 * GRID) / Math.min(room + 2 * GRID, 0.8 * room + 40);
    return { as: "node", part, lanes, width, band, zone, slot: lanes[0], share };
  }

  private addNodes(plans: readonly NodePlan[], frame?: Frame): void {
    const top = this.addRow(this.y + this.gap, NODE_HEIGHT);
    for (const { part, lanes, width } of plans) {
      const position = this.addBox("node", part, lanes, frame, { top, width, height: NODE_HEIGHT });
      if (typeof part === "number") this.owners[part] = position;
      else for (let index = 0; index < part.nodes.length; index++) this.owners[part.nodes[index]] = position;
    }
  }

  private addMessages(messages: readonly Messages[], frame?: Frame): void {
    const { chart } = this;
    const top = this.addRow(this.y + GAP, (messages.length - 1) * LINE_HEIGHT + PORT_SIZE);
    for (const [line, message] of messages.entries()) {
      const size = { top: top + line * LINE_HEIGHT, width: PORT_SIZE, height: PORT_SIZE };
      for (const end of [message.sends[0], chart.arrival[message.sends[0]]]) {
        this.owners[end] = this.addBox("port", end, [chart.lane[end]], frame, size);
      }
      this.addArrow(message, size.top + PORT_SIZE / 2, messages[line - 1]);
    }
  }

  private *addFrame(plan: Plan & { as: "frame" }, parent: Frame | undefined, depth: number): Task<void> {
    const { group, summary, isOpen } = plan;
    const inset = INSET * Math.min(depth, MAX_INSETS);
    const isInOneLane = this.chart.priced && summary.lanes.length === 1;
    const { gutter, count } = this.lanes;
    const inner = isInOneLane ? extentOf(this.lanes, summary.lanes[0]) : extentOf(this.lanes, 0, count - 1);
    const left = inner.left + inset - (isInOneLane ? MAX_INSETS * INSET : gutter - INSET);
    const right = inner.right - inset + (isInOneLane ? MAX_INSETS * INSET : RIGHT_MARGIN - INSET);
    const top = this.y + GAP;
    const frame: Frame = { group, summary, isOpen, parent, left, right, top, bottom: top };
    this.frames.push(frame);
    if (isOpen) {
      this.y = top + HEADER_HEIGHT + PADDING - GAP;
      yield* this.fill(group, frame, depth + 1);
      this.y += PADDING;
    } else {
      this.addBars(frame);
    }
    frame.bottom = this.y;
  }

  private addBars(frame: Frame): void {
    const { group, summary } = frame;
    const top = frame.top + HEADER_HEIGHT + 2;
    const height = Math.max(PORT_SIZE, summary.arrows.length * LINE_HEIGHT);
    this.addRow(frame.top, top + height + 8 - frame.top);
    const bars = new Int32Array(this.lanes.count);
    for (const lane of summary.lanes) {
      bars[lane] = this.addBox("bar", group, [lane], frame, { top, width: PORT_SIZE, height });
    }
    assignByLane(this.owners, group.nodes, this.chart.lane, bars);
    for (const [line, arrow] of summary.arrows.entries()) {
      this.addArrow(arrow, top + (line + 0.5) * LINE_HEIGHT, summary.arrows[line - 1]);
    }
  }

  private addArrow(messages: Messages, y: number, previous?: Messages): void {
    const [send] = messages.sends;
    const [from, to] = [send, this.chart.arrival[send]].map((end) => this.boxes[this.owners[end]]);
    const startsRound =
      previous?.firstRound !== messages.firstRound || previous.lastRound !== messages.lastRound;
    this.arrows.push({ ...messages, from, to, y, startsRound });
  }

  private addBand(placement: Placement, top: number): void {
    const lanes = this.chart.lanesOf(placement);
    this.y += GAP;
    this.bands.push({ placement, ...extentOf(this.lanes, lanes[0], lanes.at(-1)), top, bottom: this.y });
    this.y += PADDING;
  }

  private addRow(top: number, height: number): number {
    this.y = top + height;
    this.rows.push({ top, bottom: this.y, boxes: [] });
    return top;
  }

  /** Adds it to the last row, and returns its position. */
  private addBox(
    shape: Box["shape"],
    part: Part,
    lanes: readonly number[],
    frame: Frame | undefined,
    { top, width, height }: Pick<Box, "top" | "width" | "height">,
  ): number {
    const row = this.rows.length - 1;
    const [firstLane, lastLane] = [lanes[0], lanes[lanes.length - 1]];
    const x = centreOf(extentOf(this.lanes, firstLane, lastLane));
    const box = {
      shape,
      part,
      row,
      firstLane,
      lastLane,
      frame,
      x,
      top,
      width,
      height,
      inputs: [],
      outputs: [],
    };
    this.rows[row].boxes.push(box);
    return this.boxes.push(box) - 1;
  }
}

// A laid-out graph. It flows downwards through one lane for each host, and is measured in CSS pixels.
import type { NodeId } from "#ir/graph.ts";
import type { Placement } from "#ir/placement.ts";
import type { Chart } from "./chart.ts";
import type { Group, Part } from "./outline.ts";
import type { Messages, Summary } from "./traffic.ts";

/** Boxes and the runs of wires sit on multiples of this, so that what is nearly in line is exactly so. */
export const GRID = 6;
/** Between rows, where wires bend. */
export const GAP = 24;
export const NODE_HEIGHT = 38;
export const HEADER_HEIGHT = 28;

export interface Scene {
  readonly chart: Chart;
  readonly lanes: Lanes;
  readonly width: number;
  readonly height: number;
  /** These are all in order from the top. */
  readonly rows: readonly Row[];
  readonly boxes: readonly Box[];
  readonly frames: readonly Frame[];
  readonly bands: readonly Band[];
  readonly arrows: readonly Arrow[];
  readonly wires: readonly Wire[];
  /** For each node of the chart, the position of the box that shows or hides it. */
  readonly owners: Int32Array;
}

export interface Lanes {
  /** The margin on the left, where rounds are marked. */
  readonly gutter: number;
  readonly width: number;
  readonly count: number;
}

export interface Extent {
  readonly left: number;
  readonly right: number;
}

export interface Row {
  readonly top: number;
  readonly bottom: number;
  readonly boxes: Box[];
}

/** What wires join. */
export interface Box {
  /** A bar is one host's part in a folded frame, and a port is one end of a message. */
  readonly shape: "node" | "bar" | "port";
  readonly part: Part;
  readonly row: number;
  readonly firstLane: number;
  readonly lastLane: number;
  /** The innermost frame around it. */
  readonly frame?: Frame;
  /** Its centre. */
  x: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly inputs: Wire[];
  readonly outputs: Wire[];
}

/** A group with a header: open, around its parts, or folded, around a bar for each host. */
export interface Frame extends Extent {
  readonly group: Group;
  readonly summary: Summary;
  readonly isOpen: boolean;
  readonly parent?: Frame;
  readonly top: number;
  bottom: number;
}

/** The backdrop of ops on a placement that spans several hosts. */
export interface Band extends Extent {
  readonly placement: Placement;
  readonly top: number;
  readonly bottom: number;
}

export interface Arrow extends Messages {
  readonly from: Box;
  readonly to: Box;
  readonly y: number;
  /** Whether it is the first of its rounds, where they are named. */
  readonly startsRound: boolean;
}

export interface Wire {
  readonly source: Box;
  readonly target: Box;
  readonly top: number;
  readonly bottom: number;
  /** A position in `SECRECIES`. */
  secrecy: number;
  /** Where it runs past the rows between its ends, and where it arrives. */
  track: number;
  arrival: number;
}

/** What can be selected. */
export type Item = Box | Frame | Arrow;

export function extentOf({ gutter, width }: Lanes, firstLane: number, lastLane = firstLane): Extent {
  return { left: gutter + firstLane * width, right: gutter + (lastLane + 1) * width };
}

export function centreOf({ left, right }: Extent): number {
  return (left + right) / 2;
}

export function ownerOf(scene: Scene, node: NodeId): Box {
  return scene.boxes[scene.owners[node]];
}

// How fast each fabric is to the vendor's scheduler, read from the schedules that come with public HLS reports.
import type { Device, Fabric } from "../devices.ts";

/** In nanoseconds. */
export interface Delays {
  /** An adder takes `carry[0] + carry[1] * width`. */
  readonly carry: readonly [number, number];
  readonly gate: number;
  readonly blockRam: number;
  readonly lutRam: number;
  /** A 32-bit multiplier with no register in it. Other cores' delays scale with this. */
  readonly multiplier: number;
  /** A product that fits one DSP slice. */
  readonly slice: number;
}

interface Reading extends Delays {
  /** The part whose schedules were read, and its speed grade. */
  readonly part: string;
  readonly grade: number;
}

const READINGS = {
  artix7: {
    ...{ part: "xc7z020-1", grade: 1 },
    ...{ carry: [1.62, 0.0295], gate: 0.98, blockRam: 3.25, lutRam: 2.32, multiplier: 8.5, slice: 6.38 },
  },
  kintex7: {
    ...{ part: "xc7v585t-2", grade: 2 },
    ...{ carry: [0.94, 0.018], gate: 0.6, blockRam: 2.26, lutRam: 1.14, multiplier: 5.7, slice: 3.07 },
  },
  "ultrascale+": {
    ...{ part: "xczu9eg-2", grade: 2 },
    ...{ carry: [0.69, 0.01], gate: 0.35, blockRam: 1.24, lutRam: 0.67, multiplier: 3.42, slice: 2.53 },
  },
  "virtex+": {
    ...{ part: "xcu55c-2", grade: 2 },
    ...{ carry: [0.66, 0.007], gate: 0.3, blockRam: 1.2, lutRam: 0.69, multiplier: 3.17, slice: 2.38 },
  },
} as const satisfies Partial<Record<Fabric, Reading>>;

/** No schedule for an UltraScale part was seen, so it borrows a neighbour's. */
function readingOf({ fabric, grade }: Device): Reading {
  return READINGS[fabric !== "ultrascale" ? fabric : grade === 1 ? "kintex7" : "ultrascale+"];
}

/** A grade is about 15% faster than the one below: xczu5eg-1 against xczu7ev-2, xc7a200t-2 against xc7z020-1. */
const GRADE_STEP = 0.85;

/** How much slower the part is than the one that its delays were read from. */
export function slownessOf(device: Device): number {
  return GRADE_STEP ** (device.grade - readingOf(device).grade);
}

/** The part whose delays stand in for this one's, unless they were read from its own fabric and grade. */
export function standInFor(device: Device): string | undefined {
  return device.fabric === "ultrascale" || slownessOf(device) !== 1 ? readingOf(device).part : undefined;
}

export function delaysOf(device: Device): Delays {
  const { carry, gate, blockRam, lutRam, multiplier, slice } = readingOf(device);
  const scale = slownessOf(device);
  return {
    carry: [carry[0] * scale, carry[1] * scale],
    gate: gate * scale,
    blockRam: blockRam * scale,
    lutRam: lutRam * scale,
    multiplier: multiplier * scale,
    slice: slice * scale,
  };
}

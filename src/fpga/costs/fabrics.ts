// How fast each fabric is to the vendor's scheduler, and its floating-point cores.
// Delays are read from the schedules that come with public HLS reports, and areas from their instance tables.
import type { Device } from "../devices.ts";

/** In nanoseconds. */
export interface Delays {
  /** An adder takes `carry[0] + carry[1] * width`. */
  readonly carry: readonly [number, number];
  readonly gate: number;
  readonly blockRam: number;
  readonly lutRam: number;
  /** A 32-bit multiplier with no register in it. Other cores' delays scale with this. */
  readonly multiplier: number;
}

const DELAYS = {
  /** xc7z020-1 */
  slow: { carry: [1.62, 0.0295], gate: 0.98, blockRam: 3.25, lutRam: 2.32, multiplier: 8.5 },
  /** xc7v585t-2 */
  middling: { carry: [0.94, 0.018], gate: 0.6, blockRam: 2.26, lutRam: 1.14, multiplier: 5.7 },
  /** xczu7ev-2 and xczu9eg-2 */
  fast: { carry: [0.69, 0.01], gate: 0.35, blockRam: 1.24, lutRam: 0.67, multiplier: 3.42 },
} as const satisfies Record<string, Delays>;

export type Speed = keyof typeof DELAYS;

export function speedOf({ fabric, grade }: Device): Speed {
  if (fabric === "artix7") return "slow";
  return fabric === "kintex7" || (fabric === "ultrascale" && grade === 1) ? "middling" : "fast";
}

/** A grade is about 15% faster than the one below: xczu5eg-1 against xczu7ev-2, xc7a200t-2 against xc7z020-1. */
const GRADE_STEP = 0.85;

/** How much slower the part is than the one that its speed was read from. */
export function slownessOf(device: Device): number {
  return GRADE_STEP ** (device.grade - (speedOf(device) === "slow" ? 1 : 2));
}

export function delaysOf(device: Device): Delays {
  const { carry, gate, blockRam, lutRam, multiplier } = DELAYS[speedOf(device)];
  const scale = slownessOf(device);
  return {
    carry: [carry[0] * scale, carry[1] * scale],
    gate: gate * scale,
    blockRam: blockRam * scale,
    lutRam: lutRam * scale,
    multiplier: multiplier * scale,
  };
}

/** A core with this many stages, each of `delay` nanoseconds. */
export type Staged = readonly [stages: number, delay: number, lut: number, ff: number];

export interface FloatCore {
  readonly dsp: number;
  /** By rising depth. The shallowest that meets the clock is used. Kintex fabric takes `fast`. */
  readonly slow: readonly Staged[];
  readonly fast: readonly Staged[];
  /** The speeds for which no report was seen. */
  readonly unseen?: readonly ("slow" | "fast")[];
}

/** By width and operator. */
export const FLOAT_CORES: Readonly<Record<string, FloatCore>> = {
  "32 add": {
    dsp: 2,
    slow: [[5, 7.256, 390, 205]],
    fast: [
      [4, 6.437, 214, 227],
      [5, 5.1, 206, 205],
    ],
  },
  "32 multiply": {
    dsp: 3,
    slow: [[4, 5.702, 321, 143]],
    fast: [
      [2, 8.419, 135, 128],
      [3, 7.016, 135, 128],
      [4, 3.97, 140, 143],
    ],
  },
  "32 divide": {
    dsp: 0,
    slow: [[16, 6.08, 994, 761]],
    fast: [
      [9, 7.05, 802, 411],
      [10, 5.7, 802, 411],
    ],
    unseen: ["slow"],
  },
  "32 compare": { dsp: 0, slow: [[2, 5.43, 239, 66]], fast: [[2, 2.78, 66, 66]] },
  "32 sqrt": {
    dsp: 0,
    slow: [
      [12, 8.13, 615, 405],
      [16, 6.2, 615, 405],
    ],
    fast: [[8, 6.6, 615, 405]],
    unseen: ["fast"],
  },
  "32 exp": {
    dsp: 7,
    slow: [
      [9, 7.68, 924, 324],
      [10, 7.1, 924, 324],
    ],
    fast: [[8, 4.9, 905, 324]],
    unseen: ["slow"],
  },
  "32 log": { dsp: 13, slow: [[13, 6.9, 905, 521]], fast: [[9, 6.3, 905, 521]], unseen: ["slow", "fast"] },
  "32 from integer": { dsp: 0, slow: [[6, 6.41, 554, 340]], fast: [[4, 5.2, 339, 168]] },
  "32 resize": { dsp: 0, slow: [[2, 5.2, 277, 128]], fast: [[2, 2.9, 277, 128]] },
  "32 to integer": { dsp: 0, slow: [[2, 6.1, 467, 66]], fast: [[1, 3.6, 467, 0]] },
  "64 add": {
    dsp: 3,
    slow: [
      [5, 8.23, 1149, 445],
      [7, 7.29, 1141, 630],
    ],
    fast: [[5, 5.07, 781, 445]],
  },
  "64 multiply": {
    dsp: 11,
    slow: [
      [6, 7.79, 578, 317],
      [7, 6.72, 586, 342],
    ],
    fast: [[5, 7.04, 203, 299]],
  },
  "64 divide": {
    dsp: 0,
    slow: [
      [31, 8.62, 3658, 3211],
      [59, 4.5, 3658, 3211],
    ],
    fast: [[22, 7.1, 3658, 3211]],
  },
  "64 compare": { dsp: 0, slow: [[2, 5.46, 469, 130]], fast: [[2, 3.4, 469, 130]] },
  "64 sqrt": {
    dsp: 0,
    slow: [
      [31, 8.62, 2180, 1832],
      [57, 4.5, 2180, 1832],
    ],
    fast: [[17, 7.1, 2180, 1832]],
    unseen: ["slow", "fast"],
  },
  "64 exp": {
    dsp: 26,
    slow: [[18, 7.3, 2599, 1549]],
    fast: [[13, 6.2, 2599, 1549]],
    unseen: ["slow", "fast"],
  },
  "64 log": { dsp: 61, slow: [[31, 7.2, 1510, 1909]], fast: [[18, 6.9, 1510, 1909]], unseen: ["fast"] },
  "64 from integer": { dsp: 0, slow: [[6, 6.28, 645, 412]], fast: [[4, 5.1, 415, 260]] },
  "64 resize": { dsp: 0, slow: [[2, 4.44, 138, 100]], fast: [[2, 2.3, 139, 100]] },
  "64 to integer": { dsp: 0, slow: [[2, 6.8, 900, 130]], fast: [[1, 4.2, 900, 0]], unseen: ["slow", "fast"] },
};

// The vendor's floating-point cores. Stages and areas are from the instance tables of public HLS reports, and
// delays from their schedules. Each row says which of its figures no report gave.
import type { Device } from "../devices.ts";
import { slownessOf } from "./fabrics.ts";

type Unseen = "delay" | "stages and delay" | "area" | "delay and area" | "stages, delay and area";

/** A core with this many stages, each of `delay` nanoseconds. */
type Row = readonly [stages: number, delay: number, lut: number, ff: number, dsp: number, unseen?: Unseen];

/** For each fabric, by rising depth. The shallowest that meets the clock is used. */
interface Rows {
  /** xc7z020-1 */
  readonly slow: readonly Row[];
  /** Zynq UltraScale+ at grade 2, which a Kintex-7 matches grade for grade. */
  readonly fast: readonly Row[];
  /** xcu55c-2. Without any, `fast` stands in. */
  readonly card?: readonly Row[];
}

const ALL = "stages, delay and area";
const TIMING = "stages and delay";

/** By width and operator. */
const CORES: Readonly<Record<string, Rows>> = {
  "32 add": {
    slow: [[5, 7.256, 390, 205, 2]],
    fast: [
      [4, 6.437, 214, 227, 2],
      [5, 4.69, 206, 205, 2],
    ],
    card: [[5, 2.97, 220, 205, 2]],
  },
  "32 multiply": {
    slow: [[4, 5.702, 321, 143, 3]],
    fast: [
      [2, 8.419, 135, 128, 3],
      [3, 7.016, 135, 128, 3],
      [4, 3.26, 140, 143, 3],
    ],
    card: [[4, 2.32, 78, 143, 3]],
  },
  "32 divide": {
    slow: [[16, 6.08, 994, 761, 0, "delay"]],
    fast: [
      [9, 6.96, 802, 411, 0],
      [10, 5.14, 802, 411, 0, "area"],
    ],
  },
  "32 compare": {
    slow: [[2, 5.43, 239, 66, 0]],
    fast: [[2, 2.84, 66, 66, 0]],
    card: [[2, 1.9, 46, 0, 0, "delay"]],
  },
  "32 sqrt": {
    slow: [
      [12, 8.13, 615, 405, 0, TIMING],
      [16, 6.2, 615, 405, 0, ALL],
    ],
    fast: [[8, 6.6, 615, 405, 0, ALL]],
  },
  "32 exp": {
    slow: [
      [9, 7.68, 924, 277, 7, "delay"],
      [10, 7.1, 924, 324, 7, ALL],
    ],
    fast: [[8, 4.44, 905, 324, 7]],
  },
  "32 log": { slow: [[13, 6.9, 905, 521, 13, ALL]], fast: [[9, 6.3, 905, 521, 13, ALL]] },
  "32 sin": { slow: [[29, 7, 2820, 1576, 9, "delay"]], fast: [[11, 7, 2649, 1541, 12, "delay"]] },
  "32 from integer": { slow: [[6, 6.41, 554, 340, 0]], fast: [[4, 5.67, 339, 168, 0]] },
  "32 resize": { slow: [[2, 5.2, 277, 128, 0, "delay"]], fast: [[2, 2.89, 277, 128, 0, "area"]] },
  "32 to integer": { slow: [[2, 6.1, 467, 66, 0, "delay"]], fast: [[1, 3.6, 467, 0, 0, ALL]] },
  "32 to fixed": { slow: [[4, 6, 800, 100, 0, "delay"]], fast: [[3, 3.6, 800, 100, 0, ALL]] },
  "32 from fixed": { slow: [[4, 6, 800, 100, 0, "delay"]], fast: [[3, 3.6, 800, 100, 0, ALL]] },
  "64 add": {
    slow: [
      [5, 8.23, 1149, 445, 3, TIMING],
      [7, 7.29, 1141, 630, 3, "delay"],
    ],
    fast: [[5, 5.88, 781, 445, 3]],
    card: [[5, 2.89, 698, 457, 3]],
  },
  "64 multiply": {
    slow: [
      [6, 7.79, 578, 317, 11],
      [7, 6.72, 586, 342, 11, "delay"],
    ],
    fast: [[5, 7.04, 203, 299, 11]],
    card: [[5, 3.33, 109, 312, 8]],
  },
  "64 divide": {
    slow: [
      [31, 8.62, 3658, 3211, 0, TIMING],
      [59, 4.5, 3658, 3211, 0, ALL],
    ],
    fast: [[22, 5.92, 3658, 3211, 0, "area"]],
    card: [[22, 3.31, 3658, 3211, 0, "area"]],
  },
  "64 compare": {
    slow: [[2, 5.46, 469, 130, 0, TIMING]],
    fast: [[2, 3.07, 113, 130, 0]],
    card: [[2, 2, 113, 130, 0, "delay and area"]],
  },
  "64 sqrt": {
    slow: [
      [31, 8.62, 2180, 1832, 0, ALL],
      [57, 4.5, 2180, 1832, 0, ALL],
    ],
    fast: [[17, 7.1, 2180, 1832, 0, ALL]],
    card: [[17, 3.62, 2180, 1832, 0, "area"]],
  },
  "64 exp": { slow: [[18, 7.3, 2599, 1549, 26, ALL]], fast: [[13, 6.2, 2599, 1549, 26, ALL]] },
  "64 log": { slow: [[31, 7.2, 1510, 1909, 61, TIMING]], fast: [[18, 6.9, 1510, 1909, 61, ALL]] },
  "64 sin": {
    slow: [[51, 7, 6856, 4909, 86, "delay"]],
    fast: [[16, 7, 6981, 4778, 86, ALL]],
    card: [[16, 3.6, 6981, 4778, 86, "delay"]],
  },
  "64 from integer": {
    slow: [[6, 6.28, 645, 412, 0, "delay"]],
    fast: [[4, 5.62, 415, 260, 0]],
    card: [[4, 2.61, 415, 260, 0, "area"]],
  },
  "64 resize": { slow: [[2, 4.44, 138, 100, 0, "delay"]], fast: [[2, 2.36, 139, 100, 0]] },
  "64 to fixed": { slow: [[3, 6, 1100, 130, 0, ALL]], fast: [[2, 3.6, 1100, 130, 0, ALL]] },
  "64 from fixed": { slow: [[4, 6, 1100, 130, 0, ALL]], fast: [[3, 3.6, 1100, 130, 0, ALL]] },
  "64 to integer": { slow: [[2, 6.8, 900, 130, 0, ALL]], fast: [[1, 4.2, 900, 0, 0, ALL]] },
};

/** Where both were seen, a card's cores have the depths of Zynq UltraScale+ ones in about half the time. */
const CARD_SPEED = 0.5;
/** With a cycle this many times its delay, the tool would choose a core with fewer stages than any here. */
const SLACK = 2.5;
const LOGIC = ["to integer", "to fixed", "from fixed"];
const ROUNDINGS = ["floor", "ceil", "trunc", "rint"];

export interface FloatCore {
  readonly stages: number;
  readonly delay: number;
  readonly lut: number;
  readonly ff: number;
  readonly dsp: number;
  /** Whether it is plain logic rather than one of the vendor's cores. */
  readonly isLogic: boolean;
  /** Which of its figures rest on no report. */
  readonly unseen?: Unseen;
}

/** An operator that has no row is priced as the nearest that has. */
export function floatCore(bits: number, operator: string, device: Device, budget: number): FloatCore {
  const known = CORES[`${bits} ${operator === "cos" ? "sin" : operator}`];
  const isRounding = ROUNDINGS.includes(operator);
  const all = known ?? CORES[`${bits} ${isRounding ? "to integer" : "log"}`];
  const own = device.fabric === "artix7" ? all.slow : device.fabric === "virtex+" ? all.card : all.fast;
  const scale = slownessOf(device) * (own ? 1 : CARD_SPEED);
  const rows = own ?? all.fast;
  const met = rows.find(([, delay]) => delay * scale <= budget);
  const [stages, given, lut, ff, dsp, unseen] = met ?? (rows.at(-1) as Row);
  const delay = given * scale;
  const stretch = Math.max(1, delay / budget);
  const isTooDeep = stages > 2 && met === rows[0] && SLACK * delay < budget;
  return {
    ...{ stages: Math.ceil(stages * stretch), delay: Math.min(budget, delay) },
    ...{ lut, ff: Math.round(ff * stretch), dsp, isLogic: isRounding || LOGIC.includes(operator) },
    unseen: known && own && met && !isTooDeep ? unseen : ALL,
  };
}

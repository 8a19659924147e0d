import { format, scaleLinear, scaleLog } from "d3";
import type { Axis } from "#libraries/matplotlib/figure.ts";
import type { Scale } from "./paths.ts";

export interface Tick {
  readonly value: number;
  readonly label: string;
}

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const plainly = format(",.12~g");

export function scaleOf({ scale, limits }: Axis, from: number, to: number): Scale {
  if (scale === "linear") return nanSafe(scaleLinear(limits, [from, to]));
  const logarithmic = nanSafe(scaleLog(limits, [from, to]));
  return (value) => (value < 0 ? Number.NaN : logarithmic(value));
}

/** D3 gives `undefined` for NaN. */
function nanSafe(scale: Scale): Scale {
  return (value) => scale(value) ?? Number.NaN;
}

function powerLabel(exponent: number): string {
  return `10${String(exponent)
    .replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])
    .replace("-", "⁻")}`;
}

/** About `count` round values with their labels, unless the program chose its own. */
export function ticksOf({ scale, limits, ticks, tickLabels }: Axis, count: number): Tick[] {
  const [low, high] = limits.toSorted((a, b) => a - b);
  if (ticks) {
    const all = ticks.map((value, index) => ({
      value,
      label: tickLabels ? (tickLabels[index] ?? "") : plainly(value),
    }));
    const inside = all.filter(({ value }) => value >= low && value <= high);
    return inside.filter((_, index) => index % Math.ceil(inside.length / (6 * count)) === 0);
  }
  const [first, last] = [Math.ceil(Math.log10(low)), Math.floor(Math.log10(high))];
  if (scale === "log" && last > first) {
    const exponents = scaleLinear([first, last], [0, 1]).ticks(count).filter(Number.isInteger);
    const whole = exponents.length > 1 ? exponents : [first, last];
    return whole.map((exponent) => ({ value: 10 ** exponent, label: powerLabel(exponent) }));
  }
  const linear = scaleLinear([low, high], [0, 1]);
  const reach = Math.max(-low, high);
  const label = reach >= 1e7 || reach < 1e-3 ? format(".12~e") : linear.tickFormat(count);
  const values = linear.ticks(count);
  return values.map((value) => ({ value, label: value === 0 ? "0" : label(value) }));
}

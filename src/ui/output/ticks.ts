import { format, scaleLinear, scaleLog } from "d3";
import type { Axis } from "#libraries/matplotlib/figure.ts";
import type { Scale } from "./paths.ts";

export interface Tick {
  readonly value: number;
  readonly label: string;
}

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const plainly = format(",.12~g");

/** On a logarithmic axis zero is infinitely far off, where bars begin. D3's scales give NaN for it. */
export function scaleOf({ scale, limits }: Axis, from: number, to: number): Scale {
  const measure = scale === "log" ? Math.log : Number;
  const [first, last] = limits.map(measure);
  return (value) => from + ((measure(value) - first) * (to - from)) / (last - first || 1);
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
  const usual = scale === "log" ? plainly : linear.tickFormat(count);
  const label = reach >= 1e7 || reach < 1e-3 ? format(".12~e") : usual;
  const isWideLog = scale === "log" && high > 5 * low;
  const values = isWideLog
    ? scaleLog([low, high], [0, 1])
        .ticks()
        .filter((value) => /^[125]e/.test(value.toExponential(0)))
    : linear.ticks(count);
  return values.map((value) => ({ value, label: value === 0 ? "0" : label(value) }));
}

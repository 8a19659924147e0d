// How time and memory grow with an input.
import { duration, figure, type Table, verdict } from "./row.ts";

const FACTOR = 10;
/** "About ten times", with room for a sort's logarithm and for noise. */
const MOST_GROWTH = 13;
/** A smaller difference from start-up is lost in noise, and counts as this. */
const RESOLUTION: Cost = { ms: 100, bytes: 10e6 };

export interface Trial {
  readonly name: string;
  /** The smaller of the two that are tried. */
  readonly size: number;
  readonly unit: string;
}

export interface Cost {
  readonly ms: number;
  readonly bytes: number;
}

export function megabytes(bytes: number): string {
  return `${figure(bytes / 1e6)} MB`;
}

export async function growthTable<Each extends Trial>(
  caption: string,
  trials: readonly Each[],
  measure: (trial: Each, size: number) => Cost | Promise<Cost>,
): Promise<Table> {
  const body: string[][] = [];
  for (const trial of trials) {
    const { name, size, unit } = trial;
    const [small, large] = [await measure(trial, size), await measure(trial, FACTOR * size)];
    const startUp = await measure(trial, unit === "MB" ? 0.1 : 3);
    const growth = (["ms", "bytes"] as const).map(
      (key) =>
        Math.max(large[key] - startUp[key], RESOLUTION[key]) /
        Math.max(small[key] - startUp[key], RESOLUTION[key]),
    );
    body.push([
      name,
      `${figure(size)} → ${figure(FACTOR * size)} ${unit}`,
      `${duration(small.ms)} → ${duration(large.ms)}`,
      `${megabytes(small.bytes)} → ${megabytes(large.bytes)}`,
      verdict(growth.map((ratio) => `${ratio.toFixed(1)}x`).join(", "), Math.max(...growth) <= MOST_GROWTH),
    ]);
  }
  return { caption, head: ["Work", "Input", "Time", "Memory", "Their growth, past start-up"], body };
}

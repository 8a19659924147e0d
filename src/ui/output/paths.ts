// Marks as SVG path data. Whatever would land on pixels already drawn is left out, so a million points stay cheap.
import * as d3 from "d3";
import type { Bars, Marker } from "#libraries/matplotlib/figure.ts";

/** From data to pixels. NaN where a value has no place, as below zero on a logarithmic axis. */
export type Scale = (value: number) => number;

/** Far enough outside any figure to be clipped, and near enough for a browser to draw towards. */
const FAR = 1e6;

const SYMBOLS: Record<Marker, d3.SymbolType> = {
  point: d3.symbolCircle,
  circle: d3.symbolCircle,
  square: d3.symbolSquare,
  triangle: d3.symbolTriangle,
  diamond: d3.symbolDiamond2,
  star: d3.symbolStar,
  cross: d3.symbolTimes,
  plus: d3.symbolPlus,
};

function pixel(position: number): number {
  return Math.round(10 * Math.min(Math.max(position, -FAR), FAR)) / 10;
}

/** Runs of points in pixels, broken at gaps. A run within one column of pixels keeps only its ends and extremes. */
export function polylines(xs: Float64Array, ys: Float64Array, x: Scale, y: Scale): [number, number][][] {
  const lines: [number, number][][] = [[]];
  let column: { left: number; first: number; top: number; bottom: number; last: number } | undefined;
  const flush = (): void => {
    if (!column) return;
    const { left, first, top, bottom, last } = column;
    const heights = [first, top, bottom, last].filter((height, index, all) => height !== all[index - 1]);
    for (const height of heights) lines[lines.length - 1].push([left, height]);
    column = undefined;
  };
  for (let index = 0; index < xs.length; index++) {
    const [across, down] = [x(xs[index]), y(ys[index])];
    if (!Number.isFinite(across + down)) {
      flush();
      if (lines[lines.length - 1].length > 0) lines.push([]);
      continue;
    }
    const height = pixel(down);
    if (column && Math.abs(across - column.left) >= 0.5) flush();
    column ??= { left: pixel(across), first: height, top: height, bottom: height, last: height };
    column.top = Math.min(column.top, height);
    column.bottom = Math.max(column.bottom, height);
    column.last = height;
  }
  flush();
  return lines.filter((line) => line.length > 0);
}

export function pathThrough(lines: readonly (readonly [number, number][])[]): string {
  return lines.map((points) => `M${points.join("L")}`).join("");
}

export function symbolPath(marker: Marker, area: number): string {
  return d3.symbol(SYMBOLS[marker], area * (marker === "point" ? 0.25 : 1)).digits(2)() as string;
}

/** The points to draw: of those that share a square of the grid, only the topmost. */
export function visiblePoints(
  xs: Float64Array,
  ys: Float64Array,
  x: Scale,
  y: Scale,
): Map<number, [number, number]> {
  const grid = xs.length > 5000 ? 4 : 0.1;
  const squares = new Map<number, number>();
  for (let index = 0; index < xs.length; index++) {
    const square = Math.round(x(xs[index]) / grid) * FAR + Math.round(y(ys[index]) / grid);
    if (Number.isFinite(square)) squares.set(square, index);
  }
  const indices = [...squares.values()].sort((a, b) => a - b);
  return new Map(indices.map((index) => [index, [pixel(x(xs[index])), pixel(y(ys[index]))]]));
}

export function barPath(bars: Bars, index: number, x: Scale, y: Scale): string {
  const [left, right] = bars.x.map((edges) => pixel(x(edges[index])));
  const [bottom, top] = bars.y.map((edges) => pixel(y(edges[index])));
  return Number.isNaN(left + right + bottom + top) ? "" : `M${left},${bottom}V${top}H${right}V${bottom}Z`;
}

// Tensors as the page shows them: a few elements as text, or a sample of all as shades.
import { range } from "d3-array";
import { elementCount } from "#ir/shape.ts";
import { elementAt, type Tensor } from "#ir/tensor.ts";
import { floatRepr } from "#python/text.ts";
import type { Stretch } from "./timeline.ts";

/** A share is only its low bits: those above them are junk. */
export interface Shown {
  readonly tensor: Tensor;
  readonly bits?: number;
}

/** Evenly spaced elements, row by row. Each is from -1 to 1, or NaN where there is none. */
export interface HeatMap {
  readonly width: number;
  readonly height: number;
  readonly shades: Float32Array;
  /** The index of the element behind each shade. */
  readonly elements: Float64Array;
  /** Ring elements have no sign or size worth a colour. */
  readonly isRing: boolean;
}

/** A tensor as a table whose columns are its last axis. A vector is wrapped. */
export interface Sheet {
  readonly shape: readonly number[];
  readonly rows: number;
  readonly columns: number;
  /** The most characters that an element takes. */
  readonly digits: number;
  readonly heat: HeatMap;
}

export interface SheetPart {
  readonly heads: readonly { readonly column: number; readonly text: string }[];
  readonly rows: readonly {
    readonly row: number;
    readonly head: string;
    readonly cells: readonly { readonly element: number; readonly text: string; readonly shade: number }[];
  }[];
}

const SIGNIFICANT_DIGITS = 8;
const FLOAT_DIGITS = 14;
const PREVIEW_ELEMENTS = 4;
const WRAP = 4;
const MAP = { width: 128, height: 64 };

export function valueAt({ tensor, bits }: Shown, element: number): number | bigint {
  const value = elementAt(tensor, element);
  return bits !== undefined && typeof value === "bigint" ? BigInt.asUintN(bits, value) : value;
}

export function textAt(shown: Shown, element: number): string {
  const value = valueAt(shown, element);
  if (shown.tensor.dtype.kind === "bool") return value ? "True" : "False";
  if (typeof value === "bigint") return String(value);
  return Number.isFinite(value) ? String(Number(value.toPrecision(SIGNIFICANT_DIGITS))) : floatRepr(value);
}

export function previewOf(shown: Shown): string {
  const count = elementCount(shown.tensor.shape);
  const texts = range(Math.min(count, PREVIEW_ELEMENTS)).map((element) => textAt(shown, element));
  return [...texts, ...(count > PREVIEW_ELEMENTS ? ["…"] : [])].join(", ") || "empty";
}

export function indicesOf(shape: readonly number[], element: number): number[] {
  return shape.map((length, axis) => Math.floor(element / elementCount(shape.slice(axis + 1))) % length);
}

function scaleOf(values: readonly number[], { bits }: Shown): number {
  if (bits !== undefined) return 2 ** bits - 1;
  return (
    values.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0) || 1
  );
}

function sample(shown: Shown, most: { width: number; height: number }): HeatMap & { scale: number } {
  const { shape, dtype } = shown.tensor;
  const count = elementCount(shape);
  const wrapped = count <= most.width ? count : Math.ceil(Math.sqrt((count * most.width) / most.height));
  const columns = shape.length > 1 && (shape.at(-1) as number) > 1 ? (shape.at(-1) as number) : wrapped;
  const rows = Math.ceil(count / columns) || 0;
  const [width, height] = [Math.min(columns, most.width), Math.min(rows, most.height)];
  const elements = Float64Array.from(
    { length: width * height },
    (_, at) =>
      Math.floor((Math.floor(at / width) * rows) / height) * columns +
      Math.floor(((at % width) * columns) / width),
  );
  const values = Array.from(elements, (element) =>
    element < count ? Number(valueAt(shown, element)) : Number.NaN,
  );
  const scale = scaleOf(values, shown);
  const isRing = dtype.kind === "ring" || dtype.kind === "planes";
  return {
    width,
    height,
    elements,
    shades: Float32Array.from(values, (value) => shade(value, scale)),
    isRing,
    scale,
  };
}

function shade(value: number, scale: number): number {
  return Math.max(-1, Math.min(value / scale, 1));
}

export function thumbnailOf(shown: Shown): HeatMap {
  return sample(shown, { width: MAP.width / 4, height: MAP.height / 8 });
}

function columnsOf({ shape }: Tensor): number {
  return shape.length > 1 ? (shape.at(-1) as number) : Math.min(elementCount(shape), WRAP);
}

const samples = new WeakMap<Shown, ReturnType<typeof sample>>();

/** The table's shades must agree with the map's, and it is asked for at every scroll. */
function mapOf(shown: Shown): ReturnType<typeof sample> {
  const heat = samples.get(shown) ?? sample(shown, MAP);
  samples.set(shown, heat);
  return heat;
}

export function sheetOf(shown: Shown): Sheet {
  const { shape, dtype } = shown.tensor;
  const columns = columnsOf(shown.tensor);
  const heat = mapOf(shown);
  const digits = dtype.kind === "float" ? FLOAT_DIGITS : Math.ceil(Math.log10(heat.scale + 1)) + 2;
  return {
    shape,
    columns,
    rows: Math.ceil(elementCount(shape) / columns) || 0,
    digits: Math.max(digits, 5),
    heat,
  };
}

export function sheetPart(shown: Shown, rows: Stretch, columns: Stretch): SheetPart {
  const { shape } = shown.tensor;
  const [count, width] = [elementCount(shape), columnsOf(shown.tensor)];
  const { scale } = mapOf(shown);
  const shownColumns = range(columns.from, Math.min(columns.to, width));
  return {
    heads: shownColumns.map((column) => ({ column, text: shape.length > 1 ? `${column}` : `+${column}` })),
    rows: range(rows.from, Math.min(rows.to, Math.ceil(count / width) || 0)).map((row) => ({
      row,
      head: shape.length > 1 ? indicesOf(shape.slice(0, -1), row).join(", ") : `${row * width}`,
      cells: shownColumns
        .map((column) => row * width + column)
        .filter((element) => element < count)
        .map((element) => ({
          element,
          text: textAt(shown, element),
          shade: shade(Number(valueAt(shown, element)), scale),
        })),
    })),
  };
}

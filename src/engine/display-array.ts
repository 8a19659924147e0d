import type { Task } from "#ir/task.ts";
import { extentOf, type Raster } from "#libraries/matplotlib/figure.ts";
import { NDArray } from "#libraries/numpy/core/ndarray.ts";
import type { Element } from "#libraries/numpy/core/storage.ts";
import { floatFormatter } from "#libraries/numpy/text/floats.ts";
import { printState } from "#libraries/numpy/text/options.ts";
import { repr } from "#python/text.ts";
import type { Value } from "#python/values.ts";

const TABLE_ROWS = 16;
const TABLE_COLUMNS = 10;
const HEAT_MAP_SIDE = 256;

/** A vector or a matrix, cut down to what the page can show. A vector is one row. */
export interface ArrayDisplay {
  readonly kind: "array";
  readonly shape: readonly number[];
  readonly dtype: string;
  readonly text: string;
  /** The indices in the table, which leaves out the middle of a long axis. */
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  readonly table: readonly (readonly string[])[];
  /** Evenly spaced elements, which are all of them in a small array. */
  readonly heatMap: Raster;
}

function ends(length: number, most: number): number[] {
  const count = Math.min(length, most);
  return Array.from({ length: count }, (_, index) => (index < count / 2 ? index : length - count + index));
}

function spread(length: number, most: number): number[] {
  const count = Math.min(length, most);
  return Array.from({ length: count }, (_, index) => Math.floor((index * length) / count));
}

/** `undefined` for a value that reads better as text. */
export function* displayArray(array: Value): Task<ArrayDisplay | undefined> {
  if (!(array instanceof NDArray)) return undefined;
  const { shape, strides, dtype, storage, offset, ndim, size } = array;
  if (!dtype.isNumeric || ndim < 1 || ndim > 2 || size < 2) return undefined;
  const [height, width] = ndim === 1 ? [1, size] : shape;
  const pick = (rows: number[], columns: number[]): Element[][] =>
    rows.map((row) =>
      columns.map((column) => storage.get(offset + row * strides[0] + column * strides[ndim - 1])),
    );

  const [rows, columns] = [ends(height, TABLE_ROWS), ends(width, TABLE_COLUMNS)];
  const elements = pick(rows, columns);
  let format: (element: Element) => string = String;
  if (dtype.kind === "b") format = (element) => (element ? "True" : "False");
  if (dtype.kind === "f")
    format = floatFormatter(elements.flat() as number[], dtype, printState().options) as typeof format;

  const sample = pick(spread(height, HEAT_MAP_SIDE), spread(width, HEAT_MAP_SIDE));
  const values = Float64Array.from(sample.flat(), Number);
  const [least, greatest] = extentOf([values]);
  const reach = Math.max(-least, greatest);
  // Values of both signs centre on zero.
  const scale: Raster["scale"] =
    least < 0 && greatest > 0
      ? { map: "RdBu", isReversed: true, range: [-reach, reach] }
      : { map: "viridis", isReversed: false, range: least <= greatest ? [least, greatest] : [0, 1] };

  return {
    kind: "array",
    shape: [...shape],
    dtype: dtype.name,
    text: yield* repr(array),
    rows,
    columns,
    table: elements.map((row) => row.map((element) => format(element))),
    heatMap: { rows: sample.length, columns: sample[0].length, values, scale },
  };
}

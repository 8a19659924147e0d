/** Reading and writing through basic, integer-array and boolean indices. */
import { broadcastShapes } from "#ir/shape.ts";
import { asIndex, isIndex, resolveSlice } from "#python/convert.ts";
import { type PyException, pyError, valueError } from "#python/errors.ts";
import { Ellipsis, PySlice, PyTuple, type Value } from "#python/values.ts";
import { gatherBits, haveSameBits, SHORT_RUN, scatterBits } from "./bulk.ts";
import {
  assign,
  cast,
  checkWriteable,
  denseCopy,
  elementsOf,
  floatsOf,
  toElement,
  trimmedTo,
} from "./casts.ts";
import { asArray, scalarArray } from "./coerce.ts";
import { bool, float64, int64 } from "./dtypes.ts";
import { allocate, axesOf, checkSize, NDArray, type Shape, shapeText, sizeOf } from "./ndarray.ts";
import { box, isScalar, OtherScalar } from "./scalars.ts";
import { FloatStorage } from "./storage.ts";
import { broadcastTo, mayOverlap, stretchesTo, transpose } from "./views.ts";
import { offsetsOf, Walk } from "./walk.ts";

function indexError(message: string): PyException {
  return pyError("IndexError", message);
}

export function checkedIndex(index: number, length: number, axis: number): number {
  if (index >= -length && index < length) return index < 0 ? index + length : index;
  throw indexError(`index ${index} is out of bounds for axis ${axis} with size ${length}`);
}

function plainIndex(key: Value): number | undefined {
  if (typeof key === "number") return key;
  return key instanceof OtherScalar && key.dtype.isInteger ? Number(key.value) : undefined;
}

/** The fast path: where one element lies, if the key is an integer for each axis. */
export function elementOffset({ shape, strides, offset }: NDArray, key: Value): number | undefined {
  if (!(key instanceof PyTuple)) {
    const index = shape.length === 1 ? plainIndex(key) : undefined;
    return index === undefined ? undefined : offset + checkedIndex(index, shape[0], 0) * strides[0];
  }
  if (key.items.length !== shape.length) return undefined;
  let at = offset;
  for (let axis = 0; axis < shape.length; axis++) {
    const index = plainIndex(key.items[axis]);
    if (index === undefined) return undefined;
    at += checkedIndex(index, shape[axis], axis) * strides[axis];
  }
  return at;
}

type Index = number | PySlice | NDArray | null | typeof Ellipsis;

function asIndexItem(item: Value): Index {
  if (item === null || item === Ellipsis || item instanceof PySlice || typeof item === "number") return item;
  if (typeof item !== "boolean" && isIndex(item)) return asIndex(item);
  const array = asArray(item);
  if (array.dtype === bool) return array;
  if (array.dtype.isInteger) return array.ndim === 0 ? Number(array.first) : array;
  if (item instanceof NDArray)
    throw indexError("arrays used as indices must be of integer (or boolean) type");
  if (array.size === 0) return cast(array, int64);
  throw indexError(
    "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid indices",
  );
}

function axesTaken(index: Index): number {
  if (index instanceof NDArray && index.dtype === bool) return index.ndim;
  return index === null || index === Ellipsis ? 0 : 1;
}

/** The places that one array index picks, as distances in the storage. */
interface Picks {
  readonly shape: Shape;
  readonly distances: Float64Array;
}

function maskPicks(array: NDArray, axis: number, mask: NDArray): Picks {
  for (const [inner, length] of mask.shape.entries()) {
    if (length === array.shape[axis + inner]) continue;
    throw indexError(
      `boolean index did not match indexed array along axis ${axis + inner}; size of axis is ${array.shape[axis + inner]} but size of corresponding boolean axis is ${length}`,
    );
  }
  const distances = flaggedOffsets(mask, array.strides.slice(axis, axis + mask.ndim));
  return { shape: [distances.length], distances };
}

/** Where the mask's true elements would lie, in an array of its shape with these strides. */
export function flaggedOffsets(mask: NDArray, strides: readonly number[]): Float64Array {
  const flags = elementsOf<number>(mask);
  let count = 0;
  for (let index = 0; index < flags.length; index++) count += (flags[index] + 255) >> 8;
  // Every place is written, and kept only if it is flagged: a branch would be mispredicted half the time.
  const distances = new Float64Array(count + 1);
  const masked = mask.view(mask.shape, strides, 0);
  let [read, written] = [0, 0];
  for (const walk = new Walk(mask.shape, [masked]); walk.next(); ) {
    const [[start], [step]] = [walk.offsets, walk.steps];
    for (let index = 0; index < walk.count; index++) {
      distances[written] = start + index * step;
      written += (flags[read++] + 255) >> 8;
    }
  }
  return distances.subarray(0, count);
}

function integerPicks({ shape, strides }: NDArray, axis: number, indices: NDArray): Picks {
  const distances = floatsOf(denseCopy(indices, float64));
  const [length, stride] = [shape[axis], strides[axis]];
  for (let index = 0; index < distances.length; index++)
    distances[index] = checkedIndex(distances[index], length, axis) * stride;
  return { shape: indices.shape, distances };
}

function joinPicks(all: readonly Picks[]): Picks {
  if (all.length === 1) return all[0];
  const shapes = all.map((picks) => picks.shape);
  const shape = shapes.reduce<Shape | undefined>(
    (joined, each) => joined && (broadcastShapes(joined, each) as Shape),
    [],
  );
  if (!shape) {
    throw indexError(
      `shape mismatch: indexing arrays could not be broadcast together with shapes ${shapes.map(shapeText).join(" ")} `,
    );
  }
  checkSize(sizeOf(shape));
  const distances = new Float64Array(sizeOf(shape));
  for (const picks of all) {
    const own = new NDArray(float64, new FloatStorage(picks.distances), picks.shape);
    const spread = elementsOf<number>(broadcastTo(own, shape));
    for (let index = 0; index < distances.length; index++) distances[index] += spread[index];
  }
  return { shape, distances };
}

/** What an index selects: a view, repeated at each of the picks if it has arrays in it. */
interface Selection {
  readonly view: NDArray;
  readonly picks?: Picks;
  /** How many of the view's axes come before the picks' axes in the result. */
  readonly before: number;
}

function select(array: NDArray, indices: readonly Index[]): Selection {
  let taken = 0;
  for (const index of indices) taken += axesTaken(index);
  if (taken > array.ndim) {
    throw indexError(
      `too many indices for array: array is ${array.ndim}-dimensional, but ${taken} were indexed`,
    );
  }
  if (indices.indexOf(Ellipsis) !== indices.lastIndexOf(Ellipsis)) {
    throw indexError("an index can only have a single ellipsis ('...')");
  }
  const shape: number[] = [];
  const strides: number[] = [];
  const picks: Picks[] = [];
  let { offset } = array;
  let axis = 0;
  let before = -1;
  let wasAdvanced = false;
  const keep = (end: number): void => {
    for (; axis < end; axis++) {
      shape.push(array.shape[axis]);
      strides.push(array.strides[axis]);
    }
  };
  for (const index of indices) {
    const isAdvanced = typeof index === "number" || index instanceof NDArray;
    // Array indices that are not side by side put their axes first.
    if (isAdvanced && !wasAdvanced) before = before < 0 ? shape.length : 0;
    wasAdvanced = isAdvanced;
    if (typeof index === "number")
      offset += checkedIndex(index, array.shape[axis], axis) * array.strides[axis];
    else if (index instanceof NDArray)
      picks.push((index.dtype === bool ? maskPicks : integerPicks)(array, axis, index));
    else if (index instanceof PySlice) {
      const { start, step, count } = resolveSlice(index, array.shape[axis]);
      if (count > 0) offset += start * array.strides[axis];
      shape.push(count);
      strides.push(step * array.strides[axis]);
    } else if (index === null) {
      shape.push(1);
      strides.push(0);
    } else keep(axis + array.ndim - taken);
    axis += axesTaken(index);
  }
  keep(array.ndim);
  return {
    view: array.view(shape, strides, offset),
    picks: picks.length > 0 ? joinPicks(picks) : undefined,
    before,
  };
}

function indicesOf(key: Value): Index[] {
  return key instanceof PyTuple ? key.items.map(asIndexItem) : [asIndexItem(key)];
}

/** The order that takes the picks' axes from the front to their place in the result. */
function resultOrder(view: NDArray, picks: Picks, before: number): number[] {
  const order = axesOf({ length: picks.shape.length + view.ndim });
  return order
    .toSpliced(picks.shape.length, before)
    .toSpliced(0, 0, ...order.slice(picks.shape.length, picks.shape.length + before));
}

/** `array[key]`, as an array even where it has no axes. */
export function subarray(array: NDArray, key: Value): NDArray {
  const { view, picks, before } = select(array, indicesOf(key));
  if (!picks) return view;
  const result = allocate(array.dtype, [...picks.shape, ...view.shape]);
  const [from, to] = [array.storage, result.storage];
  const { distances } = picks;
  const offsets = offsetsOf(view);
  if (array.dtype.isNumeric && result.size > SHORT_RUN) gatherBits(result, array, distances, offsets);
  else {
    for (let pick = 0, written = 0; pick < distances.length; pick++) {
      for (const offset of offsets) to.set(written++, from.get(distances[pick] + offset));
    }
  }
  return before === 0 ? result : transpose(result, resultOrder(view, picks, before));
}

export function getItem(array: NDArray, key: Value): Value {
  const offset = elementOffset(array, key);
  if (offset !== undefined) return box(array.dtype, array.storage.get(offset));
  const result = subarray(array, key);
  return result.ndim > 0 || indicesOf(key).includes(Ellipsis) ? result : box(result.dtype, result.first);
}

/** The storage offsets that a key selects, as an array of the selection's shape. */
export function selectedOffsets(array: NDArray, key: Value): NDArray {
  const {
    view,
    picks = { shape: [], distances: new Float64Array(1) },
    before,
  } = select(array, indicesOf(key));
  const offsets = offsetsOf(view);
  const places = allocate(float64, [...picks.shape, ...view.shape]);
  const [sums, { distances }] = [floatsOf(places), picks];
  for (let pick = 0, written = 0; pick < distances.length; pick++) {
    for (let index = 0; index < offsets.length; index++) sums[written++] = distances[pick] + offsets[index];
  }
  return transpose(places, resultOrder(view, picks, Math.max(0, before)));
}

export function setItem(array: NDArray, key: Value, value: Value): void {
  checkWriteable(array);
  const offset = elementOffset(array, key);
  if (offset !== undefined) {
    array.storage.set(offset, toElement(value, array.dtype));
    return;
  }
  const source = isScalar(value)
    ? scalarArray(array.dtype, toElement(value, array.dtype))
    : asArray(value, array.dtype);
  const indices = indicesOf(key);
  if (!indices.some((index) => index instanceof NDArray)) {
    assign(select(array, indices).view, source);
    return;
  }
  const places = selectedOffsets(array, new PyTuple(indices));
  const values = trimmedTo(mayOverlap(array, source) ? denseCopy(source) : source, places.ndim);
  if (!stretchesTo(values.shape, places.shape)) {
    const [mask] = indices;
    throw valueError(
      indices.length === 1 &&
        axesTaken(mask) === array.ndim &&
        (mask as NDArray).dtype === bool &&
        values.ndim === 1
        ? `NumPy boolean array indexing assignment cannot assign ${values.size} input values to the ${places.size} output values where the mask is true`
        : `shape mismatch: value array of shape ${shapeText(source.shape)} could not be broadcast to indexing result of shape ${shapeText(places.shape)}`,
    );
  }
  const isEven = values.size === 1 || (values.size === places.size && values.isContiguous);
  if (isEven && places.size > SHORT_RUN && haveSameBits(array, values)) {
    scatterBits(array, floatsOf(places), values, values.size === 1 ? 0 : 1);
    return;
  }
  for (const walk = new Walk(places.shape, [places, values]); walk.next(); ) {
    const { offsets, steps, count } = walk;
    for (let index = 0; index < count; index++) {
      const place = places.storage.get(offsets[0] + index * steps[0]) as number;
      array.storage.set(place, values.storage.get(offsets[1] + index * steps[1]));
    }
  }
}

const EVERYTHING = new PySlice(null, null, null);

/** The key that applies `index` to one axis. */
export function onAxis(axis: number, index: Value): PyTuple {
  return new PyTuple([...new Array<Value>(axis).fill(EVERYTHING), index]);
}

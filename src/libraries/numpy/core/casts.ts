/** Copying elements between arrays, and converting them on the way. */
import { reshapeLayout } from "#ir/loops/layout.ts";
import { invoke } from "#python/calls.ts";
import { asFloat, asInt, stringOf } from "#python/convert.ts";
import { pyError, typeError, unsupported, valueError } from "#python/errors.ts";
import { floatToInt } from "#python/numbers.ts";
import { truth } from "#python/operators.ts";
import { immediately } from "#python/run.ts";
import { stringLength } from "#python/strings.ts";
import { textOf } from "#python/text.ts";
import { floatType, intType, PyComplex, PyFloat, PyList, PyTuple, type Value } from "#python/values.ts";
import { BLOCK, castNumbers, copyBits, haveSameBits, SHORT_RUN } from "./bulk.ts";
import { bool, canCast, type DataType, float64, stringType, textWidth } from "./dtypes.ts";
import { Fault, flag, reportFaults, takeFaults } from "./faults.ts";
import { allocate, axesOf, NDArray, type Shape, shapeText, sizeOf, stridesOf } from "./ndarray.ts";
import { box, isScalar, toPython } from "./scalars.ts";
import type { Element, Elements } from "./storage.ts";
import { mayOverlap, pickAxis, stretchesTo } from "./views.ts";
import { memoryOrder, type Run, Walk } from "./walk.ts";

/** A Python value as an element of `dtype`. Unlike a cast, it refuses an integer that does not fit. */
export function toElement(value: Value, dtype: DataType): Element {
  if (dtype.kind === "O") return value;
  if (dtype.kind === "U") return immediately(textOf("__str__", value));
  if (dtype === bool) return Number(immediately(truth(value)));
  if (dtype.kind === "f") {
    const real =
      value instanceof PyFloat
        ? value.value
        : typeof value === "number"
          ? value
          : asFloat(parsed(value, dtype));
    if (dtype.itemsize < 8 && Number.isFinite(real) && !Number.isFinite(dtype.convert(real)))
      reportFaults(Fault.over, "cast");
    return real;
  }
  if (isScalar(value) && (value.dtype === dtype || (dtype.kind === "u" && value.dtype.isInteger)))
    return value.value;
  const whole = typeof value === "number" ? value : asInt(parsed(value, dtype));
  if (dtype.holdsInteger(whole)) return whole;
  const isHuge = whole < -(2 ** 63) || whole >= 2 ** (dtype.kind === "u" ? 64 : 63);
  throw pyError(
    "OverflowError",
    isHuge
      ? "Python int too large to convert to C long"
      : `Python integer ${whole} out of bounds for ${dtype.name}`,
  );
}

/** `float(value)` or `int(value)`. */
function parsed(value: Value, dtype: DataType): Value {
  if (value instanceof PyComplex) throw unsupported("An array of complex numbers");
  if (value instanceof PyList || value instanceof PyTuple || (value instanceof NDArray && value.ndim > 0)) {
    throw valueError("setting an array element with a sequence.");
  }
  if (dtype.kind === "f")
    return value === null ? new PyFloat(NaN) : immediately(invoke(floatType, [stringOf(value) ?? value]));
  if (!isScalar(value)) return immediately(invoke(intType, [stringOf(value) ?? value]));
  return value.dtype.kind === "f" ? floatToInt(value.value as number) : value.value;
}

/** What a cast does to each element before the target's storage converts it, if anything. */
export function converter(from: DataType, to: DataType): ((element: Element) => Element) | undefined {
  if (from === to || (from.kind === "U" && to.kind === "U")) return undefined;
  if (to.kind === "O") return (element) => toPython(from, element);
  if (!from.isNumeric) return (element) => toElement(element, to);
  if (to.kind === "U") return (element) => toElement(box(from, element), to);
  if (from.kind === "f" && to.isInteger) {
    // x86 gives the lowest integer of the register for a float that does not fit it.
    const limit = 2 ** (to.itemsize === 8 || (to.itemsize === 4 && to.kind === "u") ? 63 : 31);
    const highest = Math.max(limit, Number(to.max));
    return (x) => ((x as number) > -limit - 1 && (x as number) < highest ? x : flag(Fault.invalid, -limit));
  }
  if (to.kind !== "f" || to === float64 || canCast(from, to)) return undefined;
  return (element) => {
    const rounded = to.convert(element) as number;
    return Number.isFinite(rounded) || !Number.isFinite(Number(element))
      ? rounded
      : flag(Fault.over, rounded);
  };
}

export function checkWriteable(array: NDArray, role = "assignment destination"): void {
  if (!array.writeable) throw valueError(`${role} is read-only`);
}

/** Numbers below this in size are cast without a fault. */
function faultlessBelow({ kind, itemsize }: DataType): number {
  if (kind === "f") return itemsize === 2 ? 2 ** 15 : 2 ** 127;
  return itemsize === 8 ? 2 ** 63 : 2 ** 31;
}

type Converter = ReturnType<typeof converter>;

function transferEach(
  { storage: to }: NDArray,
  { storage: from }: NDArray,
  run: Run,
  convert: Converter,
): void {
  const { offsets, steps, count } = run;
  for (let index = 0; index < count; index++) {
    const element = from.get(offsets[1] + index * steps[1]);
    to.set(offsets[0] + index * steps[0], convert ? convert(element) : element);
  }
}

function transferRun(target: NDArray, source: NDArray, run: Run, convert: Converter): void {
  const { offsets, steps, count } = run;
  if (count <= SHORT_RUN || !target.dtype.isNumeric || !source.dtype.isNumeric) {
    transferEach(target, source, run, convert);
  } else if (haveSameBits(target, source)) {
    copyBits(target, source, run);
  } else if (steps[1] === 0) {
    transferEach(target, source, { offsets, steps, count: 1 }, convert);
    copyBits(target, target, { offsets: [offsets[0], offsets[0]], steps, count });
  } else if (steps[0] === 1 && steps[1] === 1) {
    for (let done = 0; done < count; done += BLOCK) {
      const part = { offsets: offsets.map((at) => at + done), steps, count: Math.min(BLOCK, count - done) };
      if (!castNumbers(target, source, part, convert && faultlessBelow(target.dtype)))
        transferEach(target, source, part, convert);
    }
  } else transferEach(target, source, run, convert);
}

function transfer(target: NDArray, source: NDArray): void {
  const convert = converter(source.dtype, target.dtype);
  const { size: count, isContiguous } = target;
  if (isContiguous && (source.size === 1 || (source.size === count && source.isContiguous))) {
    const steps = [1, source.size === count ? 1 : 0];
    transferRun(target, source, { count, offsets: [target.offset, source.offset], steps }, convert);
  } else {
    const order = isContiguous ? undefined : memoryOrder(target.shape, [target]);
    for (const walk = new Walk(target.shape, [target, source], order); walk.next(); )
      transferRun(target, source, walk, convert);
  }
  if (convert) reportFaults(takeFaults(), "cast");
}

/** The source without the leading axes of length 1 that an assignment may drop. */
export function trimmedTo(source: NDArray, rank: number): NDArray {
  return source.ndim > rank && source.shape[0] === 1 ? trimmedTo(pickAxis(source, 0, 0), rank) : source;
}

/** `target[...] = source`, as if the source were read in full before anything is written. */
export function assign(target: NDArray, source: NDArray): void {
  checkWriteable(target);
  const trimmed = trimmedTo(source, target.ndim);
  if (!stretchesTo(trimmed.shape, target.shape)) {
    const shapes = `from shape ${shapeText(trimmed.shape)} into shape ${shapeText(target.shape)}`;
    throw valueError(`could not broadcast input array ${shapes}`);
  }
  transfer(target, mayOverlap(target, trimmed) ? copy(trimmed) : trimmed);
}

export function checkCast(from: DataType, to: DataType, casting: string, what = "array data"): void {
  if (canCast(from, to, casting)) return;
  throw typeError(
    `Cannot cast ${what} from dtype('${from.name}') to dtype('${to.name}') according to the rule '${casting}'`,
  );
}

/** A copy that is laid out like the original, unless given the `order` of its axes in memory. */
export function copy(
  array: NDArray,
  dtype = array.dtype,
  order = memoryOrder(array.shape, [array]),
): NDArray {
  const result = allocate(dtype.itemsize === 0 ? stringTypeFor(array) : dtype, array.shape, order);
  transfer(result, array);
  return result;
}

function stringTypeFor(array: NDArray): DataType {
  if (array.dtype.kind !== "O") return stringType(textWidth(array.dtype));
  let width = 1;
  for (const item of elementsOf(array))
    width = Math.max(width, stringLength(immediately(textOf("__str__", item))));
  return stringType(width);
}

/** The array itself if it has the dtype, else a converted copy. */
export function cast(array: NDArray, dtype: DataType): NDArray {
  return array.dtype === dtype || (dtype.itemsize === 0 && array.dtype.kind === "U")
    ? array
    : copy(array, dtype);
}

/** A copy in row-major order. */
export function denseCopy(array: NDArray, dtype = array.dtype): NDArray {
  return copy(array, dtype, axesOf(array.shape));
}

export function contiguous(array: NDArray, dtype = array.dtype): NDArray {
  return array.isContiguous && array.dtype === dtype ? array : denseCopy(array, dtype);
}

/** The elements in row-major order. They may be the array's own memory, so only read them. */
export function elementsOf<Each extends Element = Element>(array: NDArray): Elements<Each> {
  const { storage, offset, size } = contiguous(array);
  return storage.read(offset, offset + size) as Elements<Each>;
}

/** Like `elementsOf`, as doubles. */
export function floatsOf(array: NDArray): Float64Array {
  return elementsOf(contiguous(array, float64)) as Float64Array;
}

/** Like `elementsOf`, as little-endian bytes. */
export function bytesOf(array: NDArray): Uint8Array {
  if (!array.dtype.isNumeric) throw unsupported(`Taking the bytes of an array of dtype ${array.dtype.name}`);
  const { storage, offset, size, dtype } = contiguous(array);
  return storage.bytes().subarray(offset * dtype.itemsize, (offset + size) * dtype.itemsize);
}

/** A new array with a copy of the bytes. */
export function fromBytes(dtype: DataType, shape: Shape, bytes: Uint8Array): NDArray {
  const array = allocate(dtype, shape);
  array.storage.bytes().set(bytes);
  return array;
}

/** Works out the one length that may be given as -1. */
export function completeShape(size: number, shape: Shape): Shape {
  const unknown = shape.findIndex((length) => length < 0);
  if (shape.findLastIndex((length) => length < 0) !== unknown)
    throw valueError("can only specify one unknown dimension");
  const complete = unknown < 0 ? shape : shape.with(unknown, size / sizeOf(shape.with(unknown, 1)));
  if (sizeOf(complete) === size && complete.every(Number.isInteger)) return complete;
  const wanted = shapeText(unknown === 0 ? shape.slice(1) : shape).replace(/-\d+/, "newaxis");
  throw valueError(
    `cannot reshape array of size ${size} into shape ${wanted.replace(/^\((\d+),\)$/, unknown ? "$&" : "($1)")}`,
  );
}

/** A view where the layout allows one, else a copy. */
export function reshape(array: NDArray, wanted: Shape): NDArray {
  const shape = completeShape(array.size, wanted);
  const strides = array.isContiguous ? stridesOf(shape) : reshapeLayout(array, shape)?.strides;
  return strides ? array.view(shape, strides) : denseCopy(array).view(shape, stridesOf(shape));
}

export function ravel(array: NDArray): NDArray {
  return contiguous(array).view([array.size], [1]);
}

/** Ufuncs on arrays: converting the operands, broadcasting, looping and reporting faults. */
import type { Op } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { typeError, valueError } from "#python/errors.ts";
import { andThen, isTask, type Outcome, settle } from "#python/outcome.ts";
import type { Int, Value } from "#python/values.ts";
import { assign, checkWriteable } from "../core/casts.ts";
import { asOperand, commonType, operandAs, scalarArray, weakType } from "../core/coerce.ts";
import { bool, canCast, type DataType, float64, stringType, textWidth } from "../core/dtypes.ts";
import { reportFaults, takeFaults } from "../core/faults.ts";
import { elementwiseOnHost, HOSTED_FROM, isAllFinite, isWorthHosting } from "../core/host.ts";
import { setItem, subarray } from "../core/indexing.ts";
import { allocate, NDArray, type Shape, shapeText, sizeOf } from "../core/ndarray.ts";
import { broadcastTo, commonShape, stretchesTo } from "../core/views.ts";
import { isPauseDue, memoryOrder, type Run, Walk } from "../core/walk.ts";
import type { Ufunc } from "./ufunc.ts";

/** A unary ufunc's second operand is its first. */
function runLoop(
  ufunc: Ufunc,
  { offsets, steps, count }: Run,
  result: NDArray,
  first: NDArray,
  second: NDArray,
): void {
  const { dtype } = first;
  const kernel = ufunc.kernel(dtype);
  const out = result.storage;
  const xs = first.storage;
  const ys = second.storage;
  const mayFault = result.dtype.kind === "f";
  const isRounded = result.dtype !== float64;
  for (let index = 0; index < count; index++) {
    const at = offsets[0] + index * steps[0];
    const x = xs.get(offsets[1] + index * steps[1]);
    const y = ys.get(offsets[2] + index * steps[2]);
    const value = kernel(x, y, dtype);
    out.set(at, value);
    if (!mayFault) continue;
    const stored = isRounded ? out.get(at) : value;
    if (!Number.isFinite(stored)) ufunc.diagnose(stored as number, x as number, y as number);
  }
}

function resultType(ufunc: Ufunc, { dtype }: NDArray, second: NDArray): DataType {
  return ufunc.gives ?? (dtype.kind === "U" ? stringType(textWidth(dtype) + textWidth(second.dtype)) : dtype);
}

function opFor({ definition: { ops, opsNeed } }: Ufunc, { dtype }: NDArray, second: NDArray): Op | undefined {
  if (second.dtype !== dtype || (opsNeed && !(second.size === 1 && opsNeed(second.first as Int, dtype))))
    return undefined;
  return dtype === bool ? ops?.bool : dtype.isInteger ? ops?.int : ops?.float;
}

function* computeStrided(ufunc: Ufunc, first: NDArray, second: NDArray, shape: Shape): Task<NDArray> {
  const operands = ufunc.arity === 2 ? [first, second] : [first];
  const order = memoryOrder(shape, operands);
  const op = isWorthHosting(shape, first.dtype) && opFor(ufunc, first, second);
  if (op) {
    const hosted = yield* elementwiseOnHost(op, operands, shape, order);
    // Only the loop below can tell which fault an infinity or a NaN stands for.
    if (isAllFinite(hosted)) return hosted;
  }
  const result = allocate(resultType(ufunc, first, second), shape, order);
  let faults = 0;
  for (const walk = new Walk(shape, [result, first, second], order); walk.next(); ) {
    runLoop(ufunc, walk, result, first, second);
    faults |= takeFaults();
    if (isPauseDue(walk.count)) yield;
  }
  reportFaults(faults, ufunc.name);
  return result;
}

/** The step with which one run covers an operand of a result of `size` elements, if there is one. */
function evenStep(operand: NDArray, size: number): number | undefined {
  if (operand.size !== size) return operand.size === 1 ? 0 : undefined;
  return operand.ndim === 1 ? operand.strides[0] : operand.isContiguous ? 1 : undefined;
}

/** Small, evenly spaced operands need neither a walk nor a task. */
function compute(ufunc: Ufunc, first: NDArray, second: NDArray, shape: Shape): Outcome<NDArray> {
  const count = sizeOf(shape);
  const firstStep = evenStep(first, count);
  const secondStep = evenStep(second, count);
  if (count >= HOSTED_FROM || firstStep === undefined || secondStep === undefined) {
    return computeStrided(ufunc, first, second, shape);
  }
  const result = allocate(resultType(ufunc, first, second), shape);
  runLoop(
    ufunc,
    { count, offsets: [0, first.offset, second.offset], steps: [1, firstStep, secondStep] },
    result,
    first,
    second,
  );
  reportFaults(takeFaults(), ufunc.name);
  return result;
}

function typeOfOperand(operand: Value): DataType {
  return operand instanceof NDArray ? operand.dtype : (weakType(operand) as DataType);
}

function comparable(operand: Value, common: DataType): NDArray {
  if (operand instanceof NDArray) return common.isInteger ? operandAs(operand, common) : operand;
  if (common.holdsInteger(operand as Int)) return scalarArray(common, operand);
  // Beyond the range of the other side, only its sign matters.
  return scalarArray(float64, (operand as Int) < 0 ? -Infinity : Infinity);
}

/** The operands as arrays of the dtype that they are computed in. */
function prepare(ufunc: Ufunc, inputs: readonly Value[], requested: DataType | null | undefined): NDArray[] {
  const first = asOperand(inputs[0]);
  const second = ufunc.arity === 2 ? asOperand(inputs[1]) : first;
  const common = commonType([first, second]);
  if (ufunc.arity === 2 && ufunc.comparesIntegers(typeOfOperand(first), typeOfOperand(second))) {
    return [comparable(first, common), comparable(second, common)];
  }
  const dtype = ufunc.loopType(requested && !ufunc.gives ? requested : common);
  if (dtype.kind === "U") {
    if (typeOfOperand(first).kind !== typeOfOperand(second).kind) throw ufunc.mismatch();
    return [first, second] as NDArray[];
  }
  const converted = operandAs(first, dtype);
  return [converted, second === first ? converted : operandAs(second, dtype)];
}

export interface UfuncOptions {
  readonly out?: NDArray | null;
  readonly where?: NDArray | null;
  readonly dtype?: DataType | null;
  readonly casting?: string;
}

/** `apply` with a fast path. */
export function applied(ufunc: Ufunc, inputs: readonly Value[], options?: UfuncOptions): Outcome<NDArray> {
  const operands = prepare(ufunc, inputs, options?.dtype);
  const first = operands[0];
  const second = operands[1];
  const shapes = ufunc.arity === 2 ? [first.shape, second.shape] : [first.shape];
  if (!options?.out && !options?.where) return compute(ufunc, first, second, commonShape(shapes));
  const { out, where, casting = "same_kind" } = options;
  if (where) shapes.push(where.shape);
  const whole = commonShape(out ? [...shapes, out.shape] : shapes);
  if (out) checkOutput(ufunc, out, whole, resultType(ufunc, first, second), casting);
  const mask = where && broadcastTo(where, whole);
  const [x, y] = mask ? operands.map((operand) => subarray(broadcastTo(operand, whole), mask)) : operands;
  return andThen(compute(ufunc, x, y, mask ? x.shape : commonShape(shapes)), (values) => {
    const result = out ?? allocate(values.dtype, whole);
    if (mask) setItem(result, mask, values);
    else assign(result, values);
    return result;
  });
}

export function apply(ufunc: Ufunc, inputs: readonly Value[], options?: UfuncOptions): Task<NDArray> {
  const outcome = applied(ufunc, inputs, options);
  return isTask(outcome) ? outcome : settle<NDArray>(outcome);
}

function checkOutput(ufunc: Ufunc, out: NDArray, shape: Shape, dtype: DataType, casting: string): void {
  checkWriteable(out, "output array");
  if (!canCast(dtype, out.dtype, casting)) {
    throw typeError(
      `Cannot cast ufunc '${ufunc.name}' output from dtype('${dtype.name}') to dtype('${out.dtype.name}') with casting rule '${casting}'`,
    );
  }
  if (!stretchesTo(shape, out.shape)) {
    throw valueError(
      `non-broadcastable output operand with shape ${shapeText(out.shape)} doesn't match the broadcast shape ${shapeText(shape)}`,
    );
  }
}

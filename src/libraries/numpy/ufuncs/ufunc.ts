/** Element-by-element functions: choosing a dtype, broadcasting, looping and reporting faults. */
import type { Op } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { type PyException, typeError, unsupported, valueError } from "#python/errors.ts";
import { type Int, PyFloat, PyObject, type Value } from "#python/values.ts";
import { assign, checkWriteable, toElement } from "../core/casts.ts";
import { asOperand, commonType, operandAs, promoteWeak, scalarArray, weakType } from "../core/coerce.ts";
import {
  bool,
  canCast,
  type DataType,
  float16,
  float64,
  int8,
  numpyType,
  promote,
  stringType,
  textWidth,
} from "../core/dtypes.ts";
import { Fault, flag, reportFaults, takeFaults } from "../core/faults.ts";
import { elementwiseOnHost, isWorthHosting } from "../core/host.ts";
import { setItem, subarray } from "../core/indexing.ts";
import { allocate, NDArray, type Shape, shapeText } from "../core/ndarray.ts";
import { box, isScalar } from "../core/scalars.ts";
import type { Element } from "../core/storage.ts";
import { broadcastTo, commonShape, stretchesTo } from "../core/views.ts";
import { isPauseDue, memoryOrder, Walk } from "../core/walk.ts";

/** What a ufunc does to one element or two. Its result is then wrapped or rounded to the dtype. */
export type Kernel<Each = Element> = { run(x: Each, y: Each, dtype: DataType): Element }["run"];

export interface UfuncDefinition {
  readonly bool?: Kernel<number>;
  readonly int?: Kernel<Int>;
  readonly float?: Kernel<number>;
  readonly text?: Kernel<string>;
  readonly object?: Kernel<Value>;
  /** The host op with the same meaning, which large arrays go through: on numbers, and on bools. */
  readonly op?: Op;
  readonly boolOp?: Op;
  /** The result's dtype, where it is not that of the operands. */
  readonly gives?: DataType;
  /** The dtype that bools and integers are computed in, where it is not their own or the smallest float. */
  readonly integersAs?: DataType;
  /** Whether an infinite result of these finite operands is a division by zero, not an overflow. */
  readonly isPole?: (x: number, y: number) => boolean;
  readonly identity?: number;
  /** Why it takes no bools, if it takes none. */
  readonly refusesBools?: string;
}

export const ufuncType = numpyType("ufunc");

export class Ufunc extends PyObject {
  type = ufuncType;
  constructor(
    readonly name: string,
    readonly arity: 1 | 2,
    readonly definition: UfuncDefinition,
  ) {
    super();
  }

  private kernelFor({ kind }: DataType): Kernel | undefined {
    const { definition } = this;
    if (kind === "f") return definition.float;
    if (kind === "i" || kind === "u") return definition.int;
    return kind === "b" ? definition.bool : kind === "U" ? definition.text : definition.object;
  }

  /** The dtype that operands whose common dtype is `common` are computed in. */
  loopType(common: DataType): DataType {
    const { int, float, integersAs, refusesBools } = this.definition;
    if (integersAs && (common === bool || common.isInteger || integersAs === bool)) return integersAs;
    if (this.kernelFor(common)) return common;
    if (common === bool && refusesBools) throw typeError(refusesBools);
    if (common === bool && int) return int8;
    if (common.isNumeric && float) return promote(common, float16);
    if (common.kind === "O") throw unsupported(`numpy.${this.name} on an array of objects`);
    throw this.mismatch();
  }

  mismatch(): PyException {
    return typeError(
      `ufunc '${this.name}' not supported for the input types, and the inputs could not be safely coerced to any supported types according to the casting rule ''safe''`,
    );
  }

  /** The kernel for a loop type. */
  kernel(dtype: DataType): Kernel {
    return this.kernelFor(dtype) as Kernel;
  }

  /** Flags the fault, if any, that made a float result infinite or NaN. */
  diagnose(result: number, x: number, y: number): void {
    if (Number.isNaN(x) || Number.isNaN(y)) return;
    if (Number.isNaN(result)) flag(Fault.invalid, result);
    else if (Number.isFinite(x) && Number.isFinite(y)) {
      flag(this.definition.isPole?.(x, y) ? Fault.divide : Fault.over, result);
    }
  }
}

/** Integers compare exactly, whatever their dtypes, so they are never converted for it. */
function comparesIntegers(ufunc: Ufunc, first: DataType, second: DataType): boolean {
  return (
    ufunc.definition.gives === bool && !ufunc.definition.integersAs && first.isInteger && second.isInteger
  );
}

/** The fast path for NumPy scalars and Python numbers. It gives `undefined` for any other operands. */
export function applyToScalars(
  ufunc: Ufunc,
  left: Value,
  right: Value,
  isOperator: boolean,
): Value | undefined {
  const isLeftStrong = isScalar(left);
  const isRightStrong = isScalar(right);
  const first = isLeftStrong ? left.dtype : weakType(left);
  const second = isRightStrong ? right.dtype : weakType(right);
  if (!first || !second) return undefined;
  let common = first;
  if (isLeftStrong === isRightStrong) common = promote(first, second);
  else common = isLeftStrong ? promoteWeak(first, second) : promoteWeak(second, first);
  const isExact = comparesIntegers(ufunc, first, second);
  const dtype = isExact ? first : ufunc.loopType(common);
  const x = scalarElement(left, isExact ? undefined : dtype);
  const y = scalarElement(right, isExact ? undefined : dtype);
  const exact = ufunc.kernel(dtype)(x, y, dtype);
  const resultType = ufunc.definition.gives ?? dtype;
  const result = resultType === float64 ? exact : resultType.convert(exact);
  if (resultType.kind === "f") {
    if (!Number.isFinite(result)) ufunc.diagnose(result as number, x as number, y as number);
  } else if (result !== exact && isOperator && /^(add|sub|mul|neg|abs)/.test(ufunc.name) && dtype !== bool) {
    flag(Fault.over, 0);
  }
  const faults = takeFaults();
  if (faults) reportFaults(faults, isOperator ? `scalar ${ufunc.name}` : ufunc.name);
  return box(resultType, result);
}

function scalarElement(value: Value, dtype: DataType | undefined): Element {
  if (isScalar(value)) return !dtype || dtype === value.dtype ? value.value : dtype.convert(value.value);
  if (!dtype) return value;
  if (dtype === float64 && value instanceof PyFloat) return value.value;
  return dtype.kind === "f" ? dtype.convert(toElement(value, dtype)) : toElement(value, dtype);
}

function runLoop(ufunc: Ufunc, walk: Walk, [result, first, second]: readonly NDArray[]): void {
  const { dtype } = first;
  const kernel = ufunc.kernel(dtype);
  const [out, xs, ys] = [result.storage, first.storage, second.storage];
  const mayFault = result.dtype.kind === "f";
  const isRounded = result.dtype !== float64;
  const [outStep, xStep, yStep] = walk.steps;
  let [outAt, xAt, yAt] = walk.offsets;
  for (let left = walk.count; left > 0; left--, outAt += outStep, xAt += xStep, yAt += yStep) {
    const x = xs.get(xAt);
    const y = ys.get(yAt);
    const value = kernel(x, y, dtype);
    out.set(outAt, value);
    if (!mayFault) continue;
    const stored = isRounded ? out.get(outAt) : value;
    if (!Number.isFinite(stored)) ufunc.diagnose(stored as number, x as number, y as number);
  }
}

function isAllFinite({ storage, size, dtype }: NDArray): boolean {
  if (dtype.kind === "f")
    for (let at = 0; at < size; at++) if (!Number.isFinite(storage.get(at))) return false;
  return true;
}

function* compute(ufunc: Ufunc, operands: readonly NDArray[], shape: Shape): Task<NDArray> {
  const [first, second = first] = operands;
  const { dtype } = first;
  const order = memoryOrder(shape, operands);
  const op = dtype === bool ? ufunc.definition.boolOp : ufunc.definition.op;
  if (op && second.dtype === dtype && isWorthHosting(shape, dtype)) {
    const result = yield* elementwiseOnHost(op, operands, shape, order);
    // Only the loop below can tell which fault an infinity or a NaN stands for.
    if (isAllFinite(result)) return result;
  }
  const joined = dtype.kind === "U" ? stringType(textWidth(dtype) + textWidth(second.dtype)) : dtype;
  const arrays = [allocate(ufunc.definition.gives ?? joined, shape, order), first, second];
  let faults = 0;
  for (const walk = new Walk(shape, arrays, order); walk.next(); ) {
    runLoop(ufunc, walk, arrays);
    faults |= takeFaults();
    if (isPauseDue(walk.count)) yield;
  }
  reportFaults(faults, ufunc.name);
  return arrays[0];
}

/** The operands as arrays of the dtype that they are computed in. */
function prepare(ufunc: Ufunc, inputs: readonly Value[], requested: DataType | null | undefined): NDArray[] {
  const operands = inputs.map(asOperand);
  const types = operands.map((operand) =>
    operand instanceof NDArray ? operand.dtype : (weakType(operand) as DataType),
  );
  const common = commonType(operands);
  if (ufunc.arity === 2 && comparesIntegers(ufunc, types[0], types[1])) {
    return operands.map((operand) => {
      if (operand instanceof NDArray) return common.isInteger ? operandAs(operand, common) : operand;
      const fits = (operand as Int) >= common.min && (operand as Int) <= common.max;
      if (fits) return scalarArray(common, operand);
      // Beyond the range of the other side, only its sign matters.
      return scalarArray(float64, (operand as Int) < 0 ? -Infinity : Infinity);
    });
  }
  const dtype = ufunc.loopType(requested && !ufunc.definition.gives ? requested : common);
  if (dtype.kind !== "U") return operands.map((operand) => operandAs(operand, dtype));
  if (types.some(({ kind }) => kind !== "U")) throw ufunc.mismatch();
  return operands as NDArray[];
}

export interface UfuncOptions {
  readonly out?: NDArray | null;
  readonly where?: NDArray | null;
  readonly dtype?: DataType | null;
  readonly casting?: string;
}

export function* apply(ufunc: Ufunc, inputs: readonly Value[], options: UfuncOptions = {}): Task<NDArray> {
  const { out, where, dtype, casting = "same_kind" } = options;
  let operands = prepare(ufunc, inputs, dtype);
  const shapes = operands.map((operand) => operand.shape);
  if (where) shapes.push(where.shape);
  if (out) shapes.push(out.shape);
  let shape = commonShape(shapes);
  if (out) checkOutput(ufunc, out, shape, ufunc.definition.gives ?? operands[0].dtype, casting);
  if (!where) {
    shape = out ? commonShape(shapes.slice(0, -1)) : shape;
    const result = yield* compute(ufunc, operands, shape);
    if (out) assign(out, result);
    return out ?? result;
  }
  const mask = broadcastTo(where, shape);
  operands = operands.map((operand) => subarray(broadcastTo(operand, shape), mask));
  const chosen = yield* compute(ufunc, operands, operands[0].shape);
  const result = out ?? allocate(chosen.dtype, shape);
  setItem(result, mask, chosen);
  return result;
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

// The ops of pymoose, as Python functions. Each takes its help text from the op's definition.
import { variable } from "#ir/dim.ts";
import { float64 } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { concatenate, count, indexAxis, select, slice } from "#ir/ops/indexing.ts";
import {
  and,
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  mux,
  not,
  notEqual,
  or,
  xor,
} from "#ir/ops/logic.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import { random } from "#ir/ops/random.ts";
import {
  atLeast2d,
  broadcastTo,
  expandDims,
  identity,
  reshape,
  squeeze,
  transpose,
} from "#ir/ops/rearrange.ts";
import { type Axes, argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { constant, fill, shapeOf, string } from "#ir/ops/sources.ts";
import { load, output, save } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import { asIndex, itemsOf, stringOf } from "#python/convert.ts";
import { typeError, valueError } from "#python/errors.ts";
import type { NativeBody } from "#python/functions.ts";
import { toArray } from "#python/iteration.ts";
import type { Functions } from "#python/native.ts";
import { currentRun, currentSpan, perRun } from "#python/run.ts";
import { PySlice, typeName, type Value } from "#python/values.ts";
import { apply, reversed } from "./calls.ts";
import { codeConstant } from "./constants.ts";
import { asDType } from "./dtypes.ts";
import { alikeOperands, asExpression, castTo, Expression, literal, record } from "./expression.ts";
import { rangeOf } from "./indexing.ts";
import { type MoosePlacement, placementFor } from "./placements.ts";
import { storedValue } from "./supply.ts";
import { declaredType } from "./vtypes.ts";

type Entry = [signature: string, definition: readonly [doc: string, body: NativeBody]];

/** Every op takes its placement last. The body gets it resolved, and first. */
function define(
  name: string,
  parameters: string,
  doc: string,
  body: { run(placement: MoosePlacement, ...args: Value[]): Value | Task<Value> }["run"],
): Entry {
  const placed: NativeBody = (...args) => body(placementFor(args.at(-1)), ...args.slice(0, -1));
  return [`${name}(${parameters}, placement=None)`, [doc, placed]];
}

function family<Member extends Op>(
  members: Record<string, Member>,
  parameters: string,
  body: (op: Member, placement: MoosePlacement, ...args: Value[]) => Value | Task<Value>,
): Entry[] {
  return Object.entries(members).map(([name, op]) =>
    define(name, parameters, op.doc, (placement, ...args) => body(op, placement, ...args)),
  );
}

function axesOf(axis: Value): number[] | null {
  return axis === null ? null : (itemsOf(axis) ?? [axis]).map(asIndex);
}

function* tensorsOf(op: Op, arrays: Value): Task<Value[]> {
  const items = arrays instanceof Expression ? undefined : yield* toArray(arrays);
  if (!items?.length) throw valueError(`${op.name} needs a list of at least one tensor`);
  return items;
}

function shapeOperand(shape: Value, placement: MoosePlacement, allowsMissing = false): Expression {
  if (shape instanceof Expression) return shape;
  const dims = axesOf(shape) ?? [];
  if (dims.some((dim) => dim < (allowsMissing ? -1 : 0)))
    throw valueError("negative dimensions are not allowed");
  return record(shapeOf, { shape: dims }, [], placement);
}

function keyOperand(key: Value, placement: MoosePlacement): Expression {
  const text = stringOf(key);
  if (text !== undefined) return record(string, { value: text }, [], placement);
  if (key instanceof Expression) return key;
  throw typeError(`a storage key must be a string, not ${typeName(key)}`);
}

/** Moose asks for the axis's length, which shapes already give. A wrong one is a slip worth naming. */
function checkedAxis(x: Expression, axis: number, upmostIndex: Value): number {
  const length = x.valueType.kind === "tensor" ? x.valueType.shape?.at(axis) : undefined;
  if (upmostIndex !== null && typeof length === "number" && asIndex(upmostIndex) !== length) {
    const message = `upmost_index is ${asIndex(upmostIndex)}, but axis ${axis} has length ${length}. The whole axis is used.`;
    currentRun().warn({
      severity: "warning",
      code: "upmost-index",
      message,
      at: currentSpan(),
      hint: "It can be left out.",
    });
  }
  return axis;
}

function makeConstant(placement: MoosePlacement, value: Value, dtype: Value, vtype: Value): Expression {
  if (stringOf(value) !== undefined) return keyOperand(value, placement);
  const coded = codeConstant(value, placement);
  if (coded) return coded;
  const declared = declaredType(dtype, vtype);
  if (declared?.name === "ShapeType") return shapeOperand(value, placement);
  const wanted = declared?.dtype;
  // On a host it stands for private data, so it is cast like any input and its values do not shape the protocol.
  if (wanted?.kind !== "fixed" || placement.placement.kind !== "host")
    return literal(value, placement, wanted);
  return castTo(literal(value, placement, float64), wanted, placement);
}

function* loadValue(
  placement: MoosePlacement,
  key: Value,
  query: Value,
  dtype: Value,
  vtype: Value,
): Task<Expression> {
  const operand = keyOperand(key, placement);
  const asked = keyOperand(query, placement).valueType;
  if (asked.kind !== "string" || asked.text === null)
    throw typeError("a query must be text that is known while tracing");
  const known = operand.valueType.kind === "string" ? operand.valueType.text : null;
  const stored = known === null ? undefined : yield* storedValue(placement.placement.name, known, asked.text);
  const declared = declaredType(dtype, vtype);
  const wanted = declared?.dtype ?? stored?.dtype;
  if (!wanted || (declared && declared.name !== "TensorType"))
    throw valueError("load needs the dtype of the tensor, as in dtype=pm.float64");
  const read = wanted.kind === "fixed" ? float64 : wanted;
  const attributes = { dtype: read, shape: stored?.shape ?? null, query: asked.text || undefined };
  return castTo(record(load, attributes, [operand], placement), wanted, placement);
}

const counts = perRun(() => new Map<Expression, Expression>());

/** Selections by one mask share its count, so their results are known to have one length. */
function selectWhere(placement: MoosePlacement, x: Value, axis: number, index: Value): Expression {
  const mask = asExpression(index, placement);
  const size =
    counts().get(mask) ?? record(count, { variable: `selected${counts().size || ""}` }, [mask], placement);
  counts().set(mask, size);
  const shape = [variable(size.settings.variable as string)] as const;
  return record(select, { axis, shape }, [asExpression(x, placement), mask, size], placement);
}

function decryptValue(placement: MoosePlacement, key: Value, ciphertext: Value): Expression {
  const operands = [key, ciphertext].map((value) => asExpression(value, placement));
  const [keyType, ciphertextType] = operands.map(({ declared }) => declared);
  if (keyType?.name !== "AesKeyType" || ciphertextType?.name !== "AesTensorType" || !ciphertextType.dtype) {
    throw valueError("decrypt needs an AesKeyType argument and then an AesTensorType one");
  }
  return record(decrypt, { dtype: ciphertextType.dtype }, operands, placement);
}

function saveValue(placement: MoosePlacement, key: Value, value: Value): Expression {
  const saved = asExpression(value, placement);
  if (saved.valueType.kind !== "tensor" && saved.valueType.kind !== "shape")
    throw typeError(`only a tensor or a shape can be saved, not a ${saved.valueType.kind}`);
  return record(save, {}, [saved, keyOperand(key, placement)], placement);
}

const BINARY = {
  add,
  sub,
  mul,
  div,
  dot,
  less,
  greater,
  equal,
  less_equal: lessEqual,
  greater_equal: greaterEqual,
  not_equal: notEqual,
  logical_and: and,
  logical_or: or,
  logical_xor: xor,
};
const UNARY = { abs, neg, exp, log, log2, sqrt, sigmoid, relu, inverse, logical_not: not };
const REDUCTIONS: Record<string, Op<Axes>> = { sum, mean, max, min, squeeze };

export const OP_FUNCTIONS: Functions = Object.fromEntries([
  ...family<Op>(BINARY, "lhs, rhs", (op, placement, ...operands) => apply(op, {}, operands, placement)),
  ...family<Op>(UNARY, "x", (op, placement, x) => apply(op, {}, [x], placement)),
  ...family(REDUCTIONS, "x, axis=None", (op, placement, x, axis) =>
    apply(op, { axes: axesOf(axis) }, [x], placement),
  ),
  ...family<Op>({ add_n: addN, maximum, minimum }, "arrays", function* (op, placement, arrays) {
    return apply(op, {}, yield* tensorsOf(op, arrays), placement);
  }),
  ...family({ softmax, argmax }, "x, axis: int, upmost_index=None", (op, placement, x, axis, upmostIndex) => {
    const operand = asExpression(x, placement);
    return apply(op, { axis: checkedAxis(operand, axis as number, upmostIndex) }, [operand], placement);
  }),
  define("argmin", "x, axis: int", "The position of the least element along an axis.", (placement, x, axis) =>
    apply(argmax, { axis: axis as number }, [reversed(x, placement)], placement),
  ),
  ...family({ reshape, broadcast_to: broadcastTo }, "x, shape", (op, placement, x, shape) =>
    record(op, {}, [asExpression(x, placement), shapeOperand(shape, placement, op === reshape)], placement),
  ),
  ...Object.entries({ zeros: 0n, ones: 1n }).map(([name, value]) =>
    define(name, "shape, dtype", `A tensor of ${name}.`, (placement, shape, dtype) =>
      record(fill, { value, dtype: asDType(dtype) }, [shapeOperand(shape, placement)], placement),
    ),
  ),
  define("random", "shape, dtype", random.doc, (placement, shape, dtype) =>
    record(random, { dtype: asDType(dtype) }, [shapeOperand(shape, placement)], placement),
  ),
  define("identity", "x", identity.doc, (placement, x) => {
    const operand = asExpression(x, placement);
    return Object.assign(record(identity, {}, [operand], placement), { declared: operand.declared });
  }),
  define("square", "x", "Each element times itself.", (placement, x) => apply(mul, {}, [x, x], placement)),
  define("cast", "x, dtype", cast.doc, (placement, x, dtype) =>
    castTo(asExpression(x, placement), asDType(dtype), placement),
  ),
  define("constant", "value, dtype=None, vtype=None", constant.doc, makeConstant),
  define("shape", "x", shapeOf.doc, (placement, x) => apply(shapeOf, {}, [x], placement)),
  define("transpose", "x, axes=None", transpose.doc, (placement, x, axes) =>
    apply(transpose, { axes: axesOf(axes) }, [x], placement),
  ),
  define("expand_dims", "x, axis", expandDims.doc, (placement, x, axis) =>
    apply(expandDims, { axes: axesOf(axis) ?? [] }, [x], placement),
  ),
  define("atleast_2d", "x, to_column_vector: bool=False", atLeast2d.doc, (placement, x, column: boolean) =>
    apply(atLeast2d, { column }, [x], placement),
  ),
  define("concatenate", "arrays, axis: int=0", concatenate.doc, function* (placement, arrays, axis: number) {
    return apply(concatenate, { axis }, yield* tensorsOf(concatenate, arrays), placement);
  }),
  define(
    "index_axis",
    "x, axis: int, index: int",
    indexAxis.doc,
    (placement, x, axis: number, index: number) => apply(indexAxis, { axis, index }, [x], placement),
  ),
  define("sliced", "x, begin, end", "A range of the first axis, or of a shape.", (placement, x, begin, end) =>
    apply(slice, { ranges: [rangeOf(new PySlice(begin, end, null))] }, [x], placement),
  ),
  define("strided_slice", "x, slices", slice.doc, (placement, x, slices) =>
    apply(slice, { ranges: (itemsOf(slices) ?? [slices]).map(rangeOf) }, [x], placement),
  ),
  define("select", "x, axis: int, index", select.doc, selectWhere),
  define("mux", "selector, x, y", mux.doc, (placement, selector, x, y) =>
    record(mux, {}, [asExpression(selector, placement), ...alikeOperands([x, y], placement)], placement),
  ),
  define("decrypt", "key, ciphertext", decrypt.doc, decryptValue),
  define("load", "key, query='', dtype=None, vtype=None", load.doc, loadValue),
  define("save", "key, value", save.doc, saveValue),
  define("output", "tag: str, value", output.doc, (placement, tag: string, value) =>
    apply(output, { tag }, [value], placement),
  ),
]);

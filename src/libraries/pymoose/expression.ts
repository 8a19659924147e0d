import type { Span } from "#ir/diagnostic.ts";
import { type DType, float64 } from "#ir/dtype.ts";
import { type Attributes, inferType, type Op, TypeFault } from "#ir/op.ts";
import { cast } from "#ir/ops/conversions.ts";
import { indexAxis } from "#ir/ops/indexing.ts";
import { constant } from "#ir/ops/sources.ts";
import { output } from "#ir/ops/storage.ts";
import { type Constant, constantOf } from "#ir/tensor.ts";
import type { Type } from "#ir/type.ts";
import { dataFileOf, isNumPyValue, toTensor } from "#libraries/numpy/interop.ts";
import { describeTypeFault } from "#lower/passes/specialise.ts";
import { intOf } from "#python/convert.ts";
import { pyError, typeError } from "#python/errors.ts";
import { currentRun, currentSpan, perRun } from "#python/run.ts";
import {
  objectType,
  PyFloat,
  PyList,
  PyObject,
  PyTuple,
  PyType,
  typeName,
  type Value,
} from "#python/values.ts";
import { mismatchFix } from "./fixes.ts";
import type { MoosePlacement } from "./placements.ts";
import { constantFiles } from "./session.ts";
import type { VType } from "./vtypes.ts";

/** operators.ts gives it its members. */
export const expressionType = new PyType("Expression", [objectType], "pymoose.edsl.base");

const counter = perRun(() => ({ next: 0 }));

/** An op that the program has asked for. It enters a graph only if a result depends on it. */
export class Expression extends PyObject {
  type = expressionType;
  /** Orders the ops as the program made them. */
  readonly serial = counter().next++;
  /** Set where Moose's type says more than ours, as it does of ciphertexts. */
  declared?: VType;
  /** What a kernel has written over it. Ops recorded from then on read that. */
  successor?: Expression;

  constructor(
    readonly op: Op,
    readonly settings: Attributes,
    readonly operands: readonly Expression[],
    readonly placement: MoosePlacement,
    readonly valueType: Type,
    readonly at: Span,
  ) {
    super();
  }

  override contents(): unknown {
    return this.op === constant ? (this.settings.value as Constant).bytes : undefined;
  }

  get latest(): Expression {
    let latest: Expression = this;
    while (latest.successor) latest = latest.successor;
    return latest;
  }

  get dtype(): DType | undefined {
    return this.valueType.kind === "tensor" ? this.valueType.dtype : undefined;
  }
}

function isSameTensor(one: Type, other: Type): boolean {
  if (one.kind !== "tensor" || other.kind !== "tensor" || one.dtype !== other.dtype) return false;
  const { shape } = other;
  return (
    one.shape?.length === shape?.length && (one.shape?.every((dim, axis) => dim === shape?.[axis]) ?? true)
  );
}

/** Infers the op's type now, so that a mismatch is raised at its own line. */
export function record<A extends Attributes>(
  op: Op<A>,
  attributes: A,
  given: readonly Expression[],
  placement: MoosePlacement,
  at = currentSpan(),
): Expression {
  // An output hands its value over and keeps none, so later ops read the value itself.
  const operands = given.map((operand) => (operand.op === output ? operand.operands[0] : operand.latest));
  const types = operands.map(({ valueType }) => valueType);
  try {
    // Most ops give an operand's type, and sharing it halves the memory of a long trace.
    const type = inferType(op, types, attributes);
    return new Expression(
      op,
      attributes,
      operands,
      placement,
      types.find((known) => isSameTensor(known, type)) ?? type,
      at,
    );
  } catch (error) {
    if (!(error instanceof TypeFault)) throw error;
    const suspects = operands.map((operand) => ({ type: operand.valueType, at: operand.at }));
    const diagnostic = describeTypeFault(op, error, suspects, at);
    throw pyError(op.name === indexAxis.name ? "IndexError" : "ValueError", diagnostic.message, {
      ...diagnostic,
      fix: mismatchFix(at, types),
    });
  }
}

export function castTo(x: Expression, dtype: DType, placement: MoosePlacement, at?: Span): Expression {
  return x.dtype === dtype ? x : record(cast, { dtype }, [x], placement, at);
}

export function isLiteral(value: Value): boolean {
  const isSequence = value instanceof PyList || value instanceof PyTuple;
  return isSequence || value instanceof PyFloat || intOf(value) !== undefined || isNumPyValue(value);
}

/** A number or array as a constant, of its own dtype by default. */
export function literal(value: Value, placement: MoosePlacement, dtype?: DType): Expression {
  const file = dataFileOf(value);
  if (file !== undefined) {
    currentRun().warn({
      severity: "warning",
      code: "data-in-constant",
      message: `This constant comes from ${file}. Every host gets the whole graph, and so all of its values.`,
      at: currentSpan(),
      hint: "Pass private data as an Argument, or read it on its host with pm.load.",
    });
  }
  const tensor = toTensor(
    value,
    dtype?.kind === "fixed" ? float64 : dtype?.kind === "ring" ? undefined : dtype,
  );
  if (file !== undefined) constantFiles.set(constantOf(tensor), file);
  if (dtype?.kind === "fixed") return record(constant, { value: constantOf(tensor), dtype }, [], placement);
  return castTo(
    record(constant, { value: constantOf(tensor) }, [], placement),
    dtype ?? tensor.dtype,
    placement,
  );
}

export function asExpression(value: Value, placement: MoosePlacement): Expression {
  if (value instanceof Expression) return value.latest;
  if (isLiteral(value)) return literal(value, placement);
  throw typeError(`expected a traced value, a number or an array, not ${typeName(value)}`);
}

/** Operands of one op. Numbers and arrays among them take the dtype of the traced ones, as in NumPy. */
export function alikeOperands(values: readonly Value[], placement: MoosePlacement): Expression[] {
  let dtype = values.find((value) => value instanceof Expression)?.dtype;
  const literals = values.filter((value) => !(value instanceof Expression) && isLiteral(value));
  const isWhole = dtype !== undefined && dtype.kind !== "float" && dtype.kind !== "fixed";
  const promotes = isWhole && literals.some((value) => toTensor(value).dtype.kind === "float");
  if (promotes) dtype = float64;
  return values.map((value) => {
    if (value instanceof Expression) return promotes ? castTo(value, float64, placement) : value;
    return isLiteral(value) ? literal(value, placement, dtype) : asExpression(value, placement);
  });
}

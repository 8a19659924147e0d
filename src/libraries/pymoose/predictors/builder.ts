import { FormatError } from "#formats/format-error.ts";
import { quoted } from "#formats/onnx/model.ts";
import { type OnnxNode, Unsupported } from "#formats/onnx/node.ts";
import type { Known } from "#formats/onnx/tensors.ts";
import { type FixedDType, float64 } from "#ir/dtype.ts";
import type { Attributes, NoAttributes, Op } from "#ir/op.ts";
import { columnList, takeColumns } from "#ir/ops/columns.ts";
import { reshape } from "#ir/ops/rearrange.ts";
import { constant, shapeOf } from "#ir/ops/sources.ts";
import { elementCount, formatShape, type Shape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { constantOf, floatTensor, type Tensor } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";
import { Expression, record } from "../expression.ts";
import type { MoosePlacement } from "../placements.ts";
import type { Weights } from "./weights.ts";

const MAX_NAME = 60;

/** What an ONNX value stands for: something computed, or numbers that the model spells out. */
export type Operand = Expression | Spelt;

/** In a shape, an unknown number of rows is NaN, and `rowsOf` is a value that has that many. */
export interface Spelt extends Known {
  readonly rowsOf?: Expression;
}

/** An optional input that a node leaves out is `undefined`. */
export type Operator = (b: Builder, inputs: readonly (Operand | undefined)[]) => Operand | Task<Operand>;

/** Where a translation puts its ops and its numbers. */
export interface Target {
  readonly placement: MoosePlacement;
  readonly dtype: FixedDType;
  readonly weights: Weights;
}

/** An operator whose first `count` inputs must be given, and which takes at most `most`. */
export function taking(
  count: number,
  most: number,
  body: (
    b: Builder,
    inputs: readonly Operand[],
    rest: readonly (Operand | undefined)[],
  ) => ReturnType<Operator>,
): Operator {
  return (b, inputs) => {
    const required = most === Infinity ? inputs : inputs.slice(0, count);
    if (required.length < count || required.includes(undefined) || inputs.length > most)
      throw new FormatError(`it cannot take ${inputs.filter(Boolean).length} inputs`);
    return body(b, required as Operand[], inputs.slice(count));
  };
}

export function unary(body: (b: Builder, x: Operand) => ReturnType<Operator>): Operator {
  return taking(1, 1, (b, [x]) => body(b, x));
}

/** Every rank is known, and every length but the number of rows. */
export function dimsOf(x: Operand): Shape {
  return x instanceof Expression ? ((x.valueType as TensorType).shape as Shape) : x.shape;
}

export function widthOf(x: Operand): number {
  const dims = dimsOf(x);
  if (dims.length === 2 && typeof dims[1] === "number") return dims[1];
  throw new FormatError(`it needs a matrix with a known number of features, not shape ${formatShape(dims)}`);
}

/** For an input that must not depend on the data, such as a shape or a list of axes. */
export function known(x: Operand, role: string): Spelt {
  if (x instanceof Expression) throw new Unsupported(`computing its ${role}`);
  return x;
}

/** Records the ops of one ONNX node. */
export class Builder {
  private entered = 0;

  constructor(
    readonly target: Target,
    readonly node: OnnxNode,
    /** Tells this step from the model's others. */
    private readonly step: number,
    /** The element type that ONNX computes this node in. */
    readonly type: string,
  ) {}

  /** A plain number is part of the operator's formula, and so is public. */
  apply<A extends Attributes>(op: Op<A>, attributes: A, ...operands: (Operand | number)[]): Expression {
    const expressions = operands.map((operand) => this.expression(operand));
    return record(op, attributes, expressions, this.target.placement);
  }

  /** Applies an op that has no attributes. */
  call(op: Op<NoAttributes>, ...operands: (Operand | number)[]): Expression {
    return this.apply(op, {}, ...operands);
  }

  columns(x: Operand, positions: ArrayLike<number>): Expression {
    return this.apply(takeColumns, { columns: columnList(positions), width: widthOf(x) }, x);
  }

  /** One length may be -1. */
  reshape(x: Operand, shape: readonly number[]): Operand {
    const target = record(shapeOf, { shape }, [], this.target.placement);
    if (x instanceof Expression) return this.call(reshape, x, target);
    const type = reshape.infer([{ kind: "tensor", dtype: float64, shape: x.shape }, target.valueType], {});
    return { ...x, shape: (type as TensorType).shape as number[] };
  }

  /** Its name goes into graphs and exports, so only plain characters are kept. */
  weight(given: string, tensor: Tensor): Expression {
    const name = given.slice(0, MAX_NAME).replace(/\W/g, "_");
    return this.target.weights.enter(tensor, name, `${this.step} ${this.entered++}`);
  }

  expression(operand: Operand | number): Expression {
    if (operand instanceof Expression) return operand;
    const { dtype, placement } = this.target;
    if (typeof operand === "number") {
      if (!Number.isFinite(operand)) throw new FormatError(`it has a factor of ${operand}`);
      return record(constant, { value: constantOf(floatTensor([], [operand])), dtype }, [], placement);
    }
    const { name, shape, values } = operand;
    if (elementCount(shape) === 0 || !values.every(Number.isFinite))
      throw new FormatError(`${quoted(name)} must hold finite numbers`);
    return this.weight(name, { dtype: float64, shape, bytes: new Uint8Array(values.buffer) });
  }
}

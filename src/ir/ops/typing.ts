// The pieces that ops' type rules are made of.
import type { DType } from "../dtype.ts";
import { TypeFault } from "../op.ts";
import { broadcastShapes, formatShape, type Shape } from "../shape.ts";
import { formatType, type TensorType, type Type, tensorType } from "../type.ts";

export type Kinds = readonly DType["kind"][];

export const REAL: Kinds = ["float", "fixed"];
export const ORDERED: Kinds = [...REAL, "int"];
export const NUMERIC: Kinds = [...ORDERED, "ring"];
export const ANY: Kinds = [...NUMERIC, "bool", "planes"];

/** The operand at `position`, which must be a tensor of one of these kinds. */
export function tensorAt(operands: readonly Type[], position: number, kinds: Kinds = ANY): TensorType {
  const type = operands[position];
  if (type.kind !== "tensor") throw new TypeFault(`needs a tensor, not ${formatType(type)}`, [position]);
  if (!kinds.includes(type.dtype.kind)) {
    const wanted = kinds.filter((kind) => kinds.length === 1 || (kind !== "ring" && kind !== "planes"));
    const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(wanted);
    throw new TypeFault(`needs ${list} elements, not ${type.dtype.name}`, [position], "Convert with cast().");
  }
  return type;
}

/** The operands from `first` on, which must be tensors of one dtype. */
export function alike(operands: readonly Type[], kinds: Kinds, first = 0): TensorType[] {
  const tensors = operands.slice(first).map((_, offset) => tensorAt(operands, first + offset, kinds));
  const odd = tensors.findIndex(({ dtype }) => dtype !== tensors[0].dtype);
  if (odd >= 0) {
    throw new TypeFault(
      `needs operands of one dtype, but got ${tensors[0].dtype.name} and ${tensors[odd].dtype.name}`,
      [first, first + odd],
      "Convert one of them with cast().",
    );
  }
  return tensors;
}

export function broadcast(tensors: readonly TensorType[]): Shape | null {
  let result: Shape = [];
  for (const [position, { shape }] of tensors.entries()) {
    if (shape === null) return null;
    const joined = broadcastShapes(result, shape);
    if (!joined) {
      const other = tensors.findIndex((earlier) => !broadcastShapes(earlier.shape ?? [], shape));
      const shapes = `${formatShape(tensors[other].shape)} and ${formatShape(shape)}`;
      throw new TypeFault(`cannot broadcast shapes ${shapes}`, [other, position]);
    }
    result = joined;
  }
  return result;
}

/** The type rule of an op on broadcast operands of one dtype, which is also the result's by default. */
export function elementwise(kinds: Kinds, result?: DType): (operands: readonly Type[]) => Type {
  return (operands) => {
    const tensors = alike(operands, kinds);
    return tensorType(result ?? tensors[0].dtype, broadcast(tensors));
  };
}

/** The type rule of an op that computes a new shape from its first operand's, where that is known. */
export function reshaped(operands: readonly Type[], kinds: Kinds, rule: (shape: Shape) => Shape): TensorType {
  const { dtype, shape } = tensorAt(operands, 0, kinds);
  return tensorType(dtype, shape && rule(shape));
}

/** Counts a negative axis from the end. */
export function resolveAxis(axis: number, rank: number): number {
  if (axis < -rank || axis >= rank) {
    throw new TypeFault(
      `has no axis ${axis} to work on: there ${rank === 1 ? "is" : "are"} only ${rank}`,
      [0],
    );
  }
  return axis < 0 ? axis + rank : axis;
}

/** `null` means every axis. */
export function resolveAxes(axes: readonly number[] | null, rank: number): number[] {
  const resolved = axes?.map((axis) => resolveAxis(axis, rank)) ?? Array.from({ length: rank }, (_, i) => i);
  if (new Set(resolved).size < resolved.length) throw new TypeFault("was given the same axis twice");
  return resolved;
}

/** A logical op reads its target shape from an operand; once lowered, it has it as an attribute. */
export function targetShape(attribute: Shape | undefined, operands: readonly Type[]): Shape | null {
  if (attribute) return attribute;
  const last = operands[operands.length - 1];
  if (last.kind !== "shape") {
    throw new TypeFault(`needs a shape, not ${formatType(last)}`, [operands.length - 1]);
  }
  return last.dims;
}

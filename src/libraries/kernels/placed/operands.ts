// Traced values as a kernel sees them. Kernels know no `pm.fixed`, and so take it for float64.
import { type DType, type FixedDType, float64 } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { isConcrete } from "#ir/shape.ts";
import { formatType, type TensorType, tensorType } from "#ir/type.ts";
import { castTo, type Expression, record } from "#libraries/pymoose/expression.ts";
import { unknownShape } from "#libraries/pymoose/indexing.ts";
import type { MoosePlacement } from "#libraries/pymoose/placements.ts";
import { typeError, valueError } from "#python/errors.ts";
import type { Call } from "#runtime/runtime.ts";

export function seenType({ valueType: type, at }: Expression): TensorType {
  if (type.kind === "tensor" && type.dtype.kind !== "ring")
    return type.dtype.kind === "fixed" ? tensorType(float64, type.shape) : type;
  throw typeError(
    `a kernel takes tensors of bools, integers, floats or fixed point, not ${formatType(type)}`,
    {
      notes: [{ message: "It comes from here.", at }],
    },
  );
}

export function knownShape(x: Expression): readonly number[] {
  const { shape } = seenType(x);
  if (isConcrete(shape)) return shape;
  throw unknownShape("the shape of a kernel's argument");
}

/** The fixed-point dtype that the kernel's floats stand for, if any operand has one. */
export function fixedAmong(operands: readonly Expression[]): FixedDType | undefined {
  const [first, ...others] = operands.filter(({ dtype }) => dtype?.kind === "fixed");
  const odd = others.find(({ dtype }) => dtype !== first.dtype);
  if (!odd) return first?.dtype as FixedDType | undefined;
  throw valueError(
    `a kernel takes one fixed-point dtype, but got ${first.dtype?.name} and ${odd.dtype?.name}`,
    {
      notes: [first, odd].map(({ dtype, at }) => ({ message: `This is ${dtype?.name}.`, at })),
      hint: "Convert one of them with pm.cast().",
    },
  );
}

/** Records an op of the user's where values are in the clear. If it takes fixed point, so are its floats. */
export function recordInClear(
  { op, attributes }: Pick<Call, "op" | "attributes">,
  operands: readonly Expression[],
  placement: MoosePlacement,
): Expression {
  const fixed: DType | undefined = fixedAmong(operands);
  const seen = new Map(
    operands.map((operand) => [operand, castTo(operand, seenType(operand).dtype, placement)]),
  );
  const result = record(
    op,
    attributes,
    operands.map((operand) => seen.get(operand) as Expression),
    placement,
  );
  return fixed && result.dtype?.kind === "float" ? castTo(result, fixed, placement) : result;
}

/** Names key every cache, and users reuse them. So a user's op has the digest of all that it does. */
export interface UserOp {
  readonly op: Op<UserOp["attributes"]>;
  readonly attributes: { body: { readonly text: string } };
}

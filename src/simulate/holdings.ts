import { type DType, ring64, ring128, valueBits } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Holding } from "#ir/holdings.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { cast, decode } from "#ir/ops/conversions.ts";
import { fill } from "#ir/ops/sources.ts";
import { reconstruct } from "#ir/ops/words.ts";
import type { Task } from "#ir/task.ts";

/** A runtime, which computes with tensors, or something that records the ops for later. */
export interface Calculator<Operand> {
  evaluate<A extends Attributes>(op: Op<A>, attributes: A, operands: readonly Operand[]): Task<Operand>;
}

/** The first copy of each part that is not zero, or `undefined` if one of them was never needed. */
export function nodesOfWhole({ parts }: Holding): NodeId[] | undefined {
  const held = parts.filter(({ isZero }) => !isZero);
  const isWhole = held.length > 0 && held.every(({ nodes }) => nodes.length > 0);
  return isWhole ? held.map(({ nodes }) => Math.min(...nodes)) : undefined;
}

/**
 * The logical value that a holding's parts make, with fixed point as float64. `parts` has one for each part
 * of the holding that is not zero. No host can do this: it is for showing and measuring.
 */
export function* assemble<Operand extends { readonly dtype: DType }>(
  calculator: Calculator<Operand>,
  holding: Holding,
  parts: readonly Operand[],
  dtype: DType,
): Task<Operand> {
  function* castTo(operand: Operand, dtype: DType): Task<Operand> {
    return operand.dtype === dtype ? operand : yield* calculator.evaluate(cast, { dtype }, [operand]);
  }
  let [value] = parts;
  if (holding.width !== undefined) {
    const ring = holding.width <= valueBits(ring64) ? ring64 : ring128;
    const words: Operand[] = [];
    if (holding.parts[0].isZero)
      words.push(yield* calculator.evaluate(fill, { value: 0n, dtype: ring, shape: [] }, []));
    for (const part of parts) words.push(yield* castTo(part, ring));
    value = yield* calculator.evaluate(reconstruct, { bits: holding.width }, words);
  }
  if (dtype.kind !== "fixed") return yield* castTo(value, dtype);
  return yield* calculator.evaluate(decode, { fractional: dtype.fractional }, [value]);
}

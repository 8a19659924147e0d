import { type DType, ring64, ring128, valueBits } from "#ir/dtype.ts";
import type { Holding } from "#ir/holdings.ts";
import { cast, decode } from "#ir/ops/conversions.ts";
import { reconstruct } from "#ir/ops/words.ts";
import type { Task } from "#ir/task.ts";
import { ringTensor, type Tensor } from "#ir/tensor.ts";
import type { Runtime } from "#runtime/runtime.ts";

/**
 * The logical value that a holding's parts make, with fixed point as float64. `parts` has a tensor for each
 * part of the holding that is not zero. No host can do this: it is for showing and measuring.
 */
export function* assemble(
  runtime: Runtime,
  holding: Holding,
  parts: readonly Tensor[],
  dtype: DType,
): Task<Tensor> {
  let [value] = parts;
  if (holding.width !== undefined) {
    const ring = holding.width <= valueBits(ring64) ? ring64 : ring128;
    const words: Tensor[] = [];
    for (const part of holding.parts[0].isZero ? [ringTensor([], [0n]), ...parts] : parts) {
      words.push(yield* runtime.evaluate(cast, { dtype: ring }, [part]));
    }
    value = yield* runtime.evaluate(reconstruct, { bits: holding.width }, words);
  }
  if (dtype.kind === "fixed")
    return yield* runtime.evaluate(decode, { fractional: dtype.fractional }, [value]);
  return value.dtype === dtype ? value : yield* runtime.evaluate(cast, { dtype }, [value]);
}

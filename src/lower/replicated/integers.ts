// Exact integer steps, each of which needs to know whether a subtraction borrowed.
import { type DType, valueBits } from "#ir/dtype.ts";
import { isSigned, powerOfTwo } from "../bounds.ts";
import { borrow, isNegative } from "./compare.ts";
import { Form } from "./form.ts";
import type { Masked } from "./masked.ts";

/** The integer that a wrapped secret stands for, in a wider ring. One round for a bool, else four. */
export function unwrapInteger(wrapped: Masked, dtype: DType, width: number): Masked {
  const { trio } = wrapped;
  const bits = valueBits(dtype);
  return trio.program.step("extend", () => {
    if (bits === 1) return trio.openForm(wrapped.bit(), width);
    const offset = isSigned(dtype) ? powerOfTwo(bits - 1) : 0n;
    const x = wrapped.narrowed(bits).plusPublic(offset);
    const difference = Form.common(x.m.low(bits).sub(offset)).minus(Form.dealt(x.mask));
    return trio.openForm(difference.plus(borrow(x, bits).bit().shiftLeft(bits)), width);
  });
}

/** x / 2^bits, rounded towards zero as a cast to an integer does: eight rounds. */
export function truncate(x: Masked, bits: number, signBits: number): Masked {
  if (bits === 0) return x;
  const { trio } = x;
  return trio.program.step("truncate", () => {
    const nudge = isNegative(x, signBits)
      .bit()
      .times(Form.common(trio.program.uniform(powerOfTwo(bits) - 1n)));
    const nudged = x.plus(trio.openForm(nudge, x.width));
    const width = x.width - bits;
    const high = Form.common(nudged.m.field(bits, width)).minus(Form.dealt(nudged.mask.field(bits, width)));
    return trio.openForm(high.minus(borrow(nudged, bits).bit()), width);
  });
}

// The exponential, and the functions that flatten out as it does.
import { expandDims } from "#ir/ops/rearrange.ts";
import { sum } from "#ir/ops/reductions.ts";
import { table } from "#ir/ops/words.ts";
import { bitLength, bitsFor, powerOfTwo } from "../bounds.ts";
import type { Value } from "../symbolic/value.ts";
import { exponentialRows } from "../tables/lookups.ts";
import { LN2, quantise } from "../tables/real.ts";
import { areBelow, type Contest, negated, tournament } from "./compare.ts";
import { Form } from "./form.ts";
import { lookUp, onlyLane } from "./lookup.ts";
import type { Masked } from "./masked.ts";
import { reciprocal } from "./normalise.ts";
import { repeatable } from "./repeatable.ts";
import { LOCAL_FRACTION, openSpline } from "./spline.ts";
import { widthAfter } from "./trio.ts";

/** The integral bits, sign included, that an operand needs for its range tests. */
export const TESTED_BITS = 8;

const WHOLE_BITS = 6;
const EXTRA_BITS = 4;

/**
 * e to the power of plus or minus the fractional part of a word. It goes by tables and integer products,
 * because both evaluators must get the same result to the last bit.
 */
function localExp(word: Value, operandFraction: number, sign: number, fraction: number): Value {
  const { program } = word;
  let product = program.uniform(powerOfTwo(LOCAL_FRACTION));
  for (let offset = 0; offset < operandFraction; offset += 8) {
    const bits = Math.min(8, operandFraction - offset);
    const rows = exponentialRows(0, 2 ** bits, sign, offset - operandFraction, LOCAL_FRACTION);
    const factor = onlyLane(program.constant(rows).apply(table, {}, word.field(offset, bits)));
    product = offset === 0 ? factor : product.mul(factor).shiftRight(LOCAL_FRACTION);
  }
  return product.add(powerOfTwo(LOCAL_FRACTION - fraction - 1)).shiftRight(LOCAL_FRACTION - fraction);
}

interface Window {
  /** The first of the 64 whole numbers that the table covers. */
  readonly lowest: number;
  readonly integral: number;
  readonly fraction: number;
}

/** e^x = e^J · e^(low bits of m) · e^-(low bits of the mask): two rounds, and junk outside the window. */
function unclampedExp(x: Masked, operandFraction: number, { lowest, integral, fraction }: Window): Masked {
  const { trio } = x;
  const working = fraction + EXTRA_BITS;
  return trio.program.step("power", () => {
    const [m, mask] = [x.m, x.mask].map((word) => word.field(operandFraction, WHOLE_BITS));
    const whole = lookUp(trio, m, mask, WHOLE_BITS, "sub");
    const common = localExp(x.m, operandFraction, 1, working);
    const shares = whole.read(exponentialRows(lowest, 2 ** WHOLE_BITS, 1, 0, working));
    const partial = trio.open(
      shares.map((share) => onlyLane(share).mul(common)),
      integral + working + 4,
      working,
    );
    const factor = Form.dealt(localExp(x.mask, operandFraction, -1, working).mul(whole.sign));
    const [width, drop] = [integral + fraction + 3, working + EXTRA_BITS];
    return trio.openForm(partial.form(width + drop).times(factor), width, drop);
  });
}

/** Zero under the range, the ceiling over it, and y inside it. */
function clamp(y: Masked, isUnder: Masked, isNotOver: Masked, ceiling: bigint, width: number): Masked {
  const { trio } = y;
  return trio.program.step("clamp", () => {
    const inside = isUnder.plus(isNotOver).bit().times(y.form(width));
    const over = negated(isNotOver)
      .bit()
      .times(Form.common(trio.program.uniform(ceiling)));
    return trio.openForm(inside.plus(over), width);
  });
}

/** Four rounds. It saturates just under 2^integral. */
export const exponential = repeatable(
  (x: Masked, integral: number, fraction: number, width: number): Masked => {
    const lowest = -32;
    const y = unclampedExp(x, fraction, { lowest, integral, fraction });
    const [isUnder] = areBelow(x, [BigInt(lowest)], fraction);
    const [isNotOver] = areBelow(x, [quantise(LN2 * BigInt(integral), fraction) + 1n]);
    return clamp(y, isUnder, isNotOver, powerOfTwo(integral + fraction) - 1n, width);
  },
);

/** Four rounds. The spline covers -32 to 32 in quarters, and the result is 0 or 1 beyond. */
export const logistic = repeatable((x: Masked, fraction: number, width: number): Masked => {
  const operandFraction = Math.max(fraction, 3);
  const operand = x.shiftLeft(operandFraction - fraction);
  const y = openSpline(operand, "sigmoid", operandFraction, fraction, fraction + 3);
  const low = Math.max(fraction - 2, 0);
  const limit = powerOfTwo(5 + fraction - low);
  const [isUnder, isNotOver] = areBelow(x, [-limit, limit], low);
  return clamp(y, isUnder, isNotOver, powerOfTwo(fraction), width);
});

/** The longest row whose sum the reciprocal's spline covers without normalising. */
const SHORT_ROW = 15;

/** x must be wide enough to lift the difference of two elements. */
export const normalisedExponential = repeatable(
  (x: Masked, axis: number, contest: Contest, fraction: number, wanted: number): Masked => {
    const { trio } = x;
    const length = x.shape[axis] as number;
    const keepAxis = (part: Value): Value => part.apply(expandDims, { axes: [axis] });
    const [largest] = trio.program.step("maximum", () => tournament([x], axis, contest));
    const gap = x.minus(largest.map(keepAxis));

    // Each term's rounding error adds up in the sum, so a longer row works with more bits.
    const working = Math.min(fraction + Math.max(EXTRA_BITS + 1, bitLength(BigInt(length))), 56);
    const sumWidth = bitsFor(BigInt(length + 3) << BigInt(working));
    const lowest = -62;
    const y = unclampedExp(gap, fraction, { lowest, integral: 0, fraction: working });
    const isInside = negated(areBelow(gap, [BigInt(lowest)], fraction)[0]);
    const terms = trio.program.step("clamp", () =>
      trio.openForm(isInside.bit().times(y.form(sumWidth)), sumWidth),
    );

    const total = terms.map((part) => keepAxis(part.apply(sum, { axes: [axis] })));
    const precision = fraction + 3;
    const scale = trio.program.step("reciprocal", () =>
      length > SHORT_ROW
        ? reciprocal(total, working, precision)
        : openSpline(total, "reciprocalOfSum", working, precision, precision + 3),
    );
    const drop = working + precision - fraction;
    return trio.multiply(terms, scale, widthAfter(drop, wanted), drop);
  },
);

import { concatenate, slice } from "#ir/ops/indexing.ts";
import { expandDims } from "#ir/ops/rearrange.ts";
import { sum } from "#ir/ops/reductions.ts";
import { powerOfTwo } from "../bounds.ts";
import type { Value } from "../symbolic/value.ts";
import {
  binomial,
  CURVES,
  type CurveName,
  GUARD_BITS,
  INDEX_BITS,
  splineTable,
  TABLE_BITS,
} from "../tables/splines.ts";
import { Form } from "./form.ts";
import { lookUp } from "./lookup.ts";
import type { Masked } from "./masked.ts";
import { repeatable } from "./repeatable.ts";
import type { Shares } from "./shares.ts";

/** The fractional bits of what a host computes alone. Products of two such numbers fit the ring. */
export const LOCAL_FRACTION = 62;

/** A curve's value before its last opening. */
export interface SplineValue {
  readonly fraction: number;
  shares(ring: number): Shares;
}

function stack(lanes: readonly Value[]): Value {
  const rows = lanes.map((lane) => lane.apply(expandDims, { axes: [0] }));
  return lanes[0].program.apply(concatenate, { axis: 0 }, rows);
}

function sumLanes(value: Value): Value {
  return value.apply(sum, { axes: [0] });
}

/** x^0 up to x^(count - 1) along a new leading axis, for |x| <= 1. */
function powers(x: Value, count: number): Value {
  const lanes = [x.program.uniform(powerOfTwo(LOCAL_FRACTION), x.shape), x];
  while (lanes.length < count) lanes.push(lanes[lanes.length - 1].mul(x).shiftRight(LOCAL_FRACTION));
  return stack(lanes);
}

/** From shares of a polynomial's coefficients in v, shares of those in -2ν, where v = μ - ν. */
function recentre(coefficients: Shares, mu: Value, fraction: number): Shares {
  const count = coefficients.shape[0] as number;
  const muPowers = powers(mu, count);
  const weights = Array.from({ length: count }, (_, j) => {
    const lanes = muPowers.apply(slice, { ranges: [[0, count - j, 1]] });
    const binomials = Array.from({ length: count - j }, (_, n) => BigInt(binomial(n + j, j)));
    return lanes.mul(lanes.byLane(binomials)).shiftRight(LOCAL_FRACTION - fraction + j);
  });
  return coefficients.map((share) =>
    stack(weights.map((weight, j) => sumLanes(share.apply(slice, { ranges: [[j, null, 1]] }).mul(weight)))),
  );
}

/**
 * A curve at x, to within 1.75 · 2^-precision once opened: two rounds at any degree. The high bits of m and
 * of the mask pick a row. No carry is computed from the low bits, μ and ν, so each row spans two steps.
 */
export function spline(x: Masked, name: CurveName, operandFraction: number, precision: number): SplineValue {
  const { trio } = x;
  const { rows, widths } = splineTable(name, precision);
  const cut = operandFraction - CURVES[name].stepBits;
  const fraction = precision + GUARD_BITS;
  const widest = Math.max(...widths);
  const offset = (word: Value): Value =>
    word
      .low(cut)
      .shiftLeft(LOCAL_FRACTION - cut)
      .sub(powerOfTwo(LOCAL_FRACTION - 1));

  const { scaled, factors } = trio.program.step("spline", () => {
    const row = lookUp(trio, x.m.field(cut, INDEX_BITS), x.mask.field(cut, INDEX_BITS), INDEX_BITS, "sub");
    const recentred = trio.program.step("recentre", () => recentre(row.read(rows), offset(x.m), fraction));
    const opened = trio.open(recentred, widths, fraction + TABLE_BITS);
    // A small coefficient travels in few bits. Scaling it up to the widest lets all be lifted at once, and
    // its factor is scaled down to match.
    const scaleUp = opened.m.byLane(widths.map((width) => powerOfTwo(widest - width)));
    const narrowest = Math.min(...widths);
    const nuPowers = trio.program.step("powers", () => powers(offset(x.mask).mul(-2n), widths.length));
    const aligned = nuPowers.mul(nuPowers.byLane(widths.map((width) => powerOfTwo(width - narrowest))));
    return {
      scaled: opened.map((part) => part.mul(scaleUp)),
      factors: aligned.shiftRight(LOCAL_FRACTION - narrowest).mul(row.sign),
    };
  });

  const shares = (ring: number): Shares =>
    trio.program.step("evaluate", () => {
      const dealtBits = widths.map((width) => ring - (widest - width));
      if (!factors.isPublic)
        trio.recordDealt(
          factors,
          ...trio.program.step("deal", () => trio.dealAfresh(factors, dealtBits)),
          ring,
        );
      return trio.share(scaled.form(ring).times(Form.dealt(factors)), ring).map(sumLanes);
    });
  return { fraction: fraction + widest, shares };
}

/** The spline's value, with as many fractional bits as its precision. */
export const openSpline = repeatable(
  (x: Masked, name: CurveName, operandFraction: number, precision: number, width: number): Masked => {
    const { fraction, shares } = spline(x, name, operandFraction, precision);
    const drop = fraction - precision;
    return x.trio.open(shares(width + drop), width, drop);
  },
);

// Division, roots and logarithms: scale the operand by a power of two into the range of a spline, then undo it.
import { xor } from "#ir/ops/logic.ts";
import { pack, toPlanes } from "#ir/ops/planes.ts";
import { exponentCircuit } from "../circuits/comparison.ts";
import { type ExponentTable, scaleTable, unscaleTable } from "../tables/lookups.ts";
import { Form } from "./form.ts";
import { lookUp, onlyLane } from "./lookup.ts";
import type { Masked } from "./masked.ts";
import { openSpline, spline } from "./spline.ts";
import { widthAfter } from "./trio.ts";
import { runCircuit } from "./wires.ts";

/** An operand as its protocol sees it: an integer below 2^bits in magnitude, with `fraction` of them fractional. */
export interface Scaled {
  readonly bits: number;
  readonly fraction: number;
}

interface Normalised {
  /** y · scale, between 15/64 and 15/16 in magnitude; zero if y is. */
  readonly unit: Masked;
  readonly unitFraction: number;
  /** With 5 more fractional bits than y has bits. */
  readonly scale: Form;
  /** A table's entry at y's exponent, over the integers: one round. */
  entry(table: ExponentTable): Form;
}

/** The most bits of an operand that the splines can use. */
const SIGNIFICANT_BITS = 64;
/** A ring wider than any, in which a form is exact. */
const INTEGERS = Infinity;

const normalised = new WeakMap<Masked, Normalised>();

/** Six rounds, with no bit decomposition and no sign test. y has at least bits + 2 bits. */
function normalise(y: Masked, bits: number): Normalised {
  const { trio } = y;
  const result =
    normalised.get(y) ??
    trio.program.step("normalise", () => {
      const [m, mask] = [y.m, y.mask].map((word) =>
        word.shiftLeft(1).apply(toPlanes, { offset: 0, count: bits + 3 }),
      );
      const e = trio.program.step("exponent", () => runCircuit(trio, exponentCircuit(bits), [m], mask));
      const index = lookUp(
        trio,
        e.m.apply(pack, {}),
        e.a.apply(xor, {}, e.b).apply(pack, {}),
        e.m.shape[0] as number,
        "xor",
      );
      const entry = ({ rows, width }: ExponentTable): Form =>
        trio.open(index.read(rows).map(onlyLane), width).form(INTEGERS).times(Form.dealt(index.sign));
      const scale = entry(scaleTable(bits));
      const kept = Math.min(bits, SIGNIFICANT_BITS);
      const unit = trio.openForm(y.form(bits + 7).times(scale), kept + 7, bits - kept);
      return { unit, unitFraction: kept + 5, scale, entry };
    });
  normalised.set(y, result);
  return result;
}

/** x / y in ten rounds, for a quotient that fits the operand's bits, or 64. x / 0 gives 0. */
export function quotient(x: Masked, y: Masked, { bits, fraction }: Scaled, wanted: number): Masked {
  const { trio } = x;
  const { unit, unitFraction, scale } = normalise(y, bits);
  const kept = unitFraction - 5;
  // The spline gives half the bits, and one step of Newton's method the rest.
  const precision = Math.ceil(kept / 2) + 4;
  const drop = bits - fraction;
  const scaled = trio.program.step("scale", () =>
    trio.openForm(x.form(kept + 7 + drop).times(scale), kept + 7, drop),
  );
  const inverse = openSpline(unit, "reciprocal", unitFraction, precision, precision + 5);
  return trio.program.step("refine", () => {
    const guess = trio.multiply(scaled, inverse, kept + 6, precision + 2);
    // This is unit · inverse - 1, since the 1 is a multiple of the ring's size.
    const excess = trio.multiply(unit, inverse, kept + 6 - precision, precision + 2);
    const cut = kept + 3 - precision;
    const leading = guess.map((part) => part.field(cut, guess.width - cut), guess.width - cut);
    const refined = guess
      .form(INTEGERS)
      .shiftLeft(precision)
      .minus(leading.form(INTEGERS).times(excess.form(INTEGERS)));
    return trio.openForm(refined, widthAfter(precision + 3, wanted), precision + 3);
  });
}

/** 1 / y with `precision` fractional bits, for y of about 1 or more: nine rounds. */
export function reciprocal(y: Masked, fraction: number, precision: number): Masked {
  const bits = y.width - 2;
  const { unit, unitFraction, scale } = normalise(y, bits);
  const inverse = openSpline(unit, "reciprocal", unitFraction, precision + 1, precision + 6);
  return y.trio.openForm(inverse.form(INTEGERS).times(scale), precision + 3, bits + 6 - fraction);
}

/** As fine as a spline of the root can be within the ring; a double holds fewer bits. */
const FINEST_ROOT = 55;

/** The root of |x|: nine rounds. */
export function squareRoot(x: Masked, { bits, fraction }: Scaled, wanted: number): Masked {
  const { unit, unitFraction, entry } = normalise(x, bits);
  const precision = Math.min(fraction + Math.ceil((bits - fraction) / 2) + 2, FINEST_ROOT);
  const root = openSpline(unit, "sqrt", unitFraction, precision, precision + 2);
  return x.trio.program.step("unscale", () => {
    const factor = entry(unscaleTable("sqrt", bits, fraction, fraction + 3));
    return x.trio.openForm(
      root.form(INTEGERS).times(factor),
      widthAfter(precision + 3, wanted),
      precision + 3,
    );
  });
}

/** The logarithm of |x|, and 0 at 0: eight rounds. */
export function logarithm(
  name: "log" | "log2",
  x: Masked,
  { bits, fraction }: Scaled,
  wanted: number,
): Masked {
  const { trio } = x;
  const { unit, unitFraction, entry } = normalise(x, bits);
  const curve = spline(unit, name, unitFraction, fraction);
  const drop = curve.fraction - fraction;
  const width = widthAfter(drop, wanted);
  const offset = trio.program.step("unscale", () =>
    trio.share(entry(unscaleTable(name, bits, fraction, fraction + 4)).shiftLeft(drop - 4), width + drop),
  );
  return trio.open(curve.shares(width + drop).plus(offset), width, drop);
}

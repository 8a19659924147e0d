// Comparison and selection. All of it is exact.

import type { Range } from "#ir/ops/indexing.ts";
import { concatenate, indexAxis, slice } from "#ir/ops/indexing.ts";
import { toPlanes } from "#ir/ops/planes.ts";
import { equalityCircuit, signCircuit } from "../circuits/comparison.ts";
import type { Value } from "../symbolic/value.ts";
import { Masked } from "./masked.ts";
import { repeatable } from "./repeatable.ts";
import type { Trio } from "./trio.ts";
import { bitsOf, runCircuit } from "./wires.ts";

/** The top bit of each m - mask, over `count` bits from `offset`: three rounds. */
function signs(trio: Trio, ms: readonly Value[], mask: Value, offset: number, count: number): Masked[] {
  return trio.program.step("sign", () => {
    const planesOf = (word: Value): Value => word.apply(toPlanes, { offset, count });
    return bitsOf(trio, runCircuit(trio, signCircuit(count, ms.length), ms.map(planesOf), planesOf(mask)));
  });
}

/** x must fit `bits` bits with its sign. */
export const isNegative = repeatable(
  (x: Masked, bits: number): Masked => signs(x.trio, [x.m], x.mask, 0, bits)[0],
);

/**
 * For each limit, whether (m >> low) - (mask >> low) is below it. That is x >> low or one more, as no borrow
 * is computed. The tests share what the dealer sends.
 */
export function areBelow(x: Masked, limits: readonly bigint[], low = 0): Masked[] {
  const shifted = limits.map((limit) => x.m.sub(limit << BigInt(low)));
  return signs(x.trio, shifted, x.mask, low, x.width - low);
}

/** Whether m - mask borrows from above its `bits` lowest bits. */
export function borrow(x: Masked, bits: number): Masked {
  return signs(x.trio, [x.m.low(bits)], x.mask.low(bits), 0, bits + 1)[0];
}

/** Whether the `bits` lowest bits are all zero: three rounds. */
export const isZero = repeatable((x: Masked, bits: number): Masked => {
  const { trio } = x;
  return trio.program.step("zero test", () => {
    const [m, mask] = [x.m, x.mask].map((word) => word.apply(toPlanes, { offset: 0, count: bits }));
    return bitsOf(trio, runCircuit(trio, equalityCircuit(bits), [m], mask))[0];
  });
});

export function negated(bit: Masked): Masked {
  return bit.narrowed(1).plusPublic(1n);
}

/** x where the bit is set and y elsewhere: one round. */
export function choose(bit: Masked, x: Masked, y: Masked, wanted: number): Masked {
  return bit.trio.program.step("choose", () => {
    const gap = x.minus(y);
    const width = Math.min(gap.width, wanted);
    return bit.trio.openForm(bit.bit().times(gap.form(width)), width).plus(y);
  });
}

/** A value, then whatever rides along with it. */
export type Entrant = readonly Masked[];

/** How a contest is judged: `bits` hold the difference of two values. */
export interface Contest {
  readonly seeks: "largest" | "smallest";
  readonly bits: number;
}

/** The better of two, and the left one on a tie: four rounds. Each part keeps its width. */
export function duel(left: Entrant, right: Entrant, { seeks, bits }: Contest): Entrant {
  const rightWins = isNegative(seeks === "largest" ? left[0].minus(right[0]) : right[0].minus(left[0]), bits);
  return left.map((part, position) => choose(rightWins, right[position], part, part.width));
}

/** The first best entrant along an axis, by rounds of duels between neighbours. */
export function tournament(entrants: Entrant, axis: number, contest: Contest): Entrant {
  const { program } = entrants[0].trio;
  const pick = (from: Entrant, range: Range): Entrant => {
    const ranges = [...Array<Range>(axis).fill([null, null, 1]), range];
    return from.map((part) => part.map((value) => value.apply(slice, { ranges })));
  };
  const join = (parts: Masked[]): Masked =>
    Masked.combine(parts, (values) => program.apply(concatenate, { axis }, values));

  let field = entrants;
  for (let length = field[0].shape[axis] as number; length > 1; length = Math.ceil(length / 2)) {
    field = program.step("duels", () => {
      const winners = duel(pick(field, [0, length - 1, 2]), pick(field, [1, null, 2]), contest);
      if (length % 2 === 0) return winners;
      return pick(field, [-1, null, 1]).map((bye, position) => join([winners[position], bye]));
    });
  }
  return field.map((part) => part.map((value) => value.apply(indexAxis, { axis, index: 0 })));
}

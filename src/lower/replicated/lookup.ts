import { ring64, ring128 } from "#ir/dtype.ts";
import { cast } from "#ir/ops/conversions.ts";
import { indexAxis } from "#ir/ops/indexing.ts";
import { and, notEqual, xor } from "#ir/ops/logic.ts";
import { sum } from "#ir/ops/reductions.ts";
import { scan, table } from "#ir/ops/words.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Value } from "../symbolic/value.ts";
import { oneHotRows } from "../tables/lookups.ts";
import { Shares } from "./shares.ts";
import type { Trio } from "./trio.ts";

/** Public tables at one secret index. Reading takes no round, and one deal serves any number of tables. */
export interface Lookup {
  /** 1 or -1, known to the dealer alone. It must join a later product, and never be sent. */
  readonly sign: Value;
  /** Shares of sign · rows[index], with the row's entries along a new leading axis. */
  read(rows: Tensor): Shares;
}

/** The index is m - mask or m xor mask, modulo 2^bits. */
export function lookUp(trio: Trio, m: Value, mask: Value, bits: number, combine: "sub" | "xor"): Lookup {
  const { program } = trio;
  // The evaluators get XOR shares of a vector whose only set flag is at the mask.
  const { sign, first, second } = program.step("deal", () => {
    const oneHot = program.constant(oneHotRows(bits)).apply(table, {}, mask);
    const flagsPerWord = Math.min(2 ** bits, 64);
    const pad = program.draw(trio.keys[0], oneHot.shape, flagsPerWord, ring64);
    const hit = oneHot.apply(and, {}, pad).apply(sum, { axes: [0] });
    const firstHasIt = hit
      .apply(notEqual, {}, program.uniform(0n, [], ring64))
      .apply(cast, { dtype: ring128 });
    return {
      sign: firstHasIt.shiftLeft(1).sub(1n),
      first: pad,
      second: program.send(oneHot.apply(xor, {}, pad), trio.dealer, [trio.second], flagsPerWord, "dealt"),
    };
  });
  const read = (rows: Tensor): Shares =>
    program.step("look up", () => {
      const total = (flags: Value): Value => program.constant(rows).apply(scan, { combine }, flags, m);
      return Shares.between(total(first), total(second).neg());
    });
  return { sign, read };
}

/** The entry of a table whose rows have just one. */
export function onlyLane(value: Value): Value {
  return value.apply(indexAxis, { axis: 0, index: 0 });
}

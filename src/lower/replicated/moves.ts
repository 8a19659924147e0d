// How values enter and leave a replicated placement.
import { reconstruct } from "#ir/ops/words.ts";
import type { Value } from "../symbolic/value.ts";
import { Masked } from "./masked.ts";
import type { Trio } from "./trio.ts";

/** Secret-shares a ring value that `owner` knows. */
export function input(trio: Trio, value: Value, owner: string, width: number): Masked {
  const { program, dealer, first, second } = trio;
  const [keyA, keyB] = trio.keysOf(owner);
  return program.step("share", () => {
    const zero = program.uniform(0n, value.shape);
    const x = value.on([owner]);
    const a = owner === second ? zero : program.draw(keyA, x.shape, width);
    // The dealer can hide its value in a mask, unless waiting for that value would hold up its dealing.
    if (owner === dealer && x.round === 0) {
      return new Masked(
        trio,
        [zero, a, program.send(x.add(a).neg(), dealer, [second], width, "masked")],
        width,
      );
    }
    const b = owner === first ? zero : program.draw(keyB, x.shape, width);
    const others = trio.evaluators.filter((evaluator) => evaluator !== owner);
    return new Masked(trio, [program.send(x.add(a).add(b), owner, others, width, "masked"), a, b], width);
  });
}

/** Moves a secret from another placement. Handing its parts on would give some host both m and the mask. */
export function adopt(trio: Trio, x: Masked): Masked {
  const part = (value: Value, owner: string): Masked =>
    value.isPublic ? Masked.public(trio, value) : input(trio, value, owner, x.width);
  return trio.program.step("reshare", () =>
    part(x.m, x.trio.first).minus(part(x.mask, x.trio.dealer)).narrowed(x.width),
  );
}

/** Tells one host the part that it lacks, and nobody else anything. */
export function reveal(x: Masked, host: string): Value {
  const { program, dealer, first, second, keys } = x.trio;
  const tell = (part: Value, from: string): Value => program.send(part, from, [host], x.width, "reveal");
  const parts = (): Value[] => {
    if (host === first) return [x.m, x.a, tell(x.b, dealer)];
    if (host === second) return [x.m, tell(x.a, dealer), x.b];
    if (host === dealer) return [tell(x.m, first), x.a, x.b];
    // The pad keeps an outsider from relating this mask to those of other values.
    const pad = program.draw(keys[0], x.shape, x.width);
    return [
      program.send(x.m.add(pad), first, [host], x.width, "masked"),
      tell(x.a.add(x.b).add(pad), dealer),
    ];
  };
  return program.step("reveal", () => {
    const needed = parts().filter((part, position) => position === 0 || !part.isZero);
    return program.applyOn([host], reconstruct, { bits: x.width }, needed);
  });
}

import type { Shape } from "#ir/shape.ts";
import type { Value } from "../symbolic/value.ts";

/** A secret as the sum of one addend for each evaluator, and one that the dealer has yet to deal out. */
export class Shares {
  constructor(
    readonly first: Value,
    readonly second: Value,
    readonly undealt: Value,
  ) {}

  /** Applies a linear function of several secrets to each of their addends in turn. */
  static combine(all: readonly Shares[], linear: (addends: Value[]) => Value): Shares {
    const part = (name: "first" | "second" | "undealt"): Value => linear(all.map((shares) => shares[name]));
    return new Shares(part("first"), part("second"), part("undealt"));
  }

  static between(first: Value, second: Value): Shares {
    return new Shares(first, second, first.program.uniform(0n, first.shape));
  }

  get shape(): Shape {
    return this.first.shape;
  }

  map(linear: (addend: Value) => Value): Shares {
    return Shares.combine([this], ([addend]) => linear(addend));
  }

  plus(other: Shares): Shares {
    return Shares.combine([this, other], ([x, y]) => x.add(y));
  }
}

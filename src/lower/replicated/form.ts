import type { Value } from "../symbolic/value.ts";

/** Worth sign · common · dealt · 2^shift. */
export interface Term {
  readonly sign: number;
  /** Known to both evaluators: any function of masked values. */
  readonly common: Value;
  /** Known to the dealer: any function of masks. */
  readonly dealt: Value;
  readonly shift: number;
}

/** A secret as a sum of terms. Forms add and multiply with no message; only opening one costs a round. */
export class Form {
  constructor(readonly terms: readonly Term[]) {}

  static common(common: Value): Form {
    return Form.term(common, common.program.uniform(1n));
  }

  static dealt(dealt: Value): Form {
    return Form.term(dealt.program.uniform(1n), dealt);
  }

  static term(common: Value, dealt: Value, shift = 0): Form {
    return new Form([{ sign: 1, common, dealt, shift }]);
  }

  plus(other: Form): Form {
    return new Form([...this.terms, ...other.terms]);
  }

  minus(other: Form): Form {
    return this.plus(new Form(other.terms.map((term) => ({ ...term, sign: -term.sign }))));
  }

  shiftLeft(amount: number): Form {
    return new Form(this.terms.map((term) => ({ ...term, shift: term.shift + amount })));
  }

  times(other: Form): Form {
    // A square meets each pair of dealt values twice, and should deal their product once.
    const products: [Value, Value, Value][] = [];
    const product = (x: Value, y: Value): Value => {
      const known = products.find(([left, right]) => left === y && right === x)?.[2] ?? x.mul(y);
      products.push([x, y, known]);
      return known;
    };
    return new Form(
      this.terms.flatMap((x) =>
        other.terms.map((y) => ({
          sign: x.sign * y.sign,
          common: x.common.mul(y.common),
          dealt: product(x.dealt, y.dealt),
          shift: x.shift + y.shift,
        })),
      ),
    );
  }
}

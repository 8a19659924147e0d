// The loop IR, compiled and run.
import { describe, expect, test } from "vitest";
import { bool, float32, float64, int, uint } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf, type Expression, indexType, type Scalar } from "#ir/loops/kernel.ts";
import { accessAs, type ExplicitNest, type Formula } from "#ir/loops/nest.ts";
import { map } from "#ir/loops/structured.ts";
import { defineOp, type Op } from "#ir/op.ts";
import { tensorType } from "#ir/type.ts";
import { KernelFault } from "./fault.ts";
import { at, forRandom, type Plain, run, Source, tabulate, type Value, wrap } from "./testing/arrays.ts";

const WIDTHS = [1, 7, 8, 16, 31, 32, 33, 64, 65, 100, 128, 129, 192, 255, 256, 300];
const TYPES = WIDTHS.flatMap((bits) => [int(bits), uint(bits)]);

let kernels = 0;

function opOf(type: Scalar, shape: readonly number[], loops: Op["loops"]) {
  return defineOp({ name: "test", doc: "", inputs: ["...x"], infer: () => tensorType(type, shape), loops });
}

function check<V extends Value>(
  type: Scalar,
  operands: Plain<V>[],
  formula: Formula,
  model: (...values: V[]) => Value,
) {
  const { shape } = operands[0];
  const op = opOf(type, shape, (inputs, result) => [map(`test ${kernels++}`, inputs, result, formula)]);
  expect(run(op, {}, ...operands)).toEqual(
    tabulate(type, shape, (index) => model(...operands.map((x) => at(x, index)))),
  );
}

/** Runs a body once, on a vector of indices that starts as zeros. */
function outputOf(length: number, body: ExplicitNest["body"]) {
  const op = opOf(indexType, [length], (_, result) => [
    map("test zeros", [], result, () => e.index(0)),
    { name: `test ${kernels++}`, extents: [], accesses: [accessAs(indexType, result, [])], body },
  ]);
  return run(op, {}).values.map(Number);
}

function floorDivide(x: bigint, y: bigint) {
  return y ? (x - (((x % y) + y) % y)) / y : 0n;
}

/** Rounds to 24 bits in one step: `Number` would round to 53 first. */
function nearestSingle(value: bigint): number {
  if (value < 0n) return -nearestSingle(-value);
  const dropped = BigInt(Math.max(0, value.toString(2).length - 40));
  return Number(((value >> dropped) | BigInt(value % (1n << dropped) !== 0n)) << dropped);
}

describe.each(TYPES)("$name", (type) => {
  const source = new Source(type.bits);
  const [xs, ys] = [0, 1].map(() => source.tensor<bigint>(type, [151]));

  test("arithmetic", () => {
    const models = {
      add: (x: bigint, y: bigint) => x + y,
      sub: (x: bigint, y: bigint) => x - y,
      mul: (x: bigint, y: bigint) => x * y,
      div: (x: bigint, y: bigint) => (y ? x / y : 0n),
      rem: (x: bigint, y: bigint) => (y ? x % y : 0n),
      floorDiv: floorDivide,
      mod: (x: bigint, y: bigint) => (y ? x - y * floorDivide(x, y) : 0n),
      and: (x: bigint, y: bigint) => x & y,
      or: (x: bigint, y: bigint) => x | y,
      xor: (x: bigint, y: bigint) => x ^ y,
    };
    for (const [operator, model] of Object.entries(models)) {
      check(type, [xs, ys], ([x, y]) => e.binary(operator as keyof typeof models, x, y), model);
    }
    check(
      type,
      [xs],
      ([x]) => e.unary("neg", x),
      (x) => -x,
    );
    check(
      type,
      [xs],
      ([x]) => e.unary("not", x),
      (x) => ~x,
    );
    check(
      type,
      [xs, ys],
      ([x, y]) => e.max(e.mul(e.sub(x, y), e.add(x, y)), y),
      (x, y) => {
        const product = wrap(type, x * x - y * y) as bigint;
        return product - y > 0n ? product : y;
      },
    );
  });

  test("comparisons", () => {
    const near = tabulate(
      type,
      xs.shape,
      (index) => at(xs, index) ^ source.pick([0n, 1n << BigInt(source.below(type.bits))]),
    );
    const relations = ["eq", "ne", "lt", "le", "gt", "ge"] as const;
    const all: Formula = ([x, y]) =>
      relations.map((relation, bit) => e.shl(e.cast(uint(8), e.compare(x, relation, y)), bit)).reduce(e.or);
    const model = (x: Value, y: Value) =>
      [x === y, x !== y, x < y, x <= y, x > y, x >= y].reduceRight((sum, holds) => 2 * sum + +holds, 0);
    for (const others of [ys, near]) check(uint(8), [xs, others], all, model);
  });

  test("shifts", () => {
    const amounts = tabulate(indexType, xs.shape, () =>
      source.pick([source.below(type.bits), 64 * source.below(type.bits / 64)]),
    ) as Plain<bigint>;
    check(
      type,
      [xs, amounts],
      ([x, by]) => e.shl(x, by),
      (x, by) => x << by,
    );
    check(
      type,
      [xs, amounts],
      ([x, by]) => e.shr(x, by),
      (x, by) => x >> by,
    );
    for (const by of [1, 64, 71, type.bits - 1].filter((amount) => amount < type.bits)) {
      check(
        type,
        [xs],
        ([x]) => e.xor(e.shl(x, by), e.shr(x, by)),
        (x) => (x << BigInt(by)) ^ (x >> BigInt(by)),
      );
    }
  });

  test("casts", () => {
    const to =
      (target: Scalar): Formula =>
      ([x]) =>
        e.cast(target, x);
    for (const target of [0, 1, 2, 3, 4].map(() => source.pick(TYPES)))
      check(target, [xs], to(target), (x) => x);
    check(bool, [xs], to(bool), (x) => BigInt(x !== 0n));
    // Halfway between two floats, with or without a last bit that tips the balance.
    const ties = tabulate(type, xs.shape, () => {
      const tie = (1n << source.pick([24n, 53n])) + source.pick([1n, 3n]);
      return (tie << BigInt(source.below(type.bits))) + source.pick([-1n, 0n, 1n]);
    }) as Plain<bigint>;
    for (const values of [xs, ties]) {
      check(float64, [values], to(float64), Number);
      check(float32, [values], to(float32), nearestSingle);
    }
    const floats = tabulate(float64, xs.shape, (index) => Number(at(xs, index)) * 0.7) as Plain<number>;
    check(type, [floats], to(type), Math.trunc);
  });
});

test("floats and their functions", () =>
  forRandom(2, (source) => {
    const [xs, ys] = [0, 1].map(() => source.tensor<number>(float64, [51]));
    for (const name of ["abs", "sqrt", "floor", "ceil", "trunc"] as const)
      check(float64, [xs], ([x]) => e.unary(name, x), Math[name]);
    check(
      float64,
      [xs, ys],
      ([x, y]) => e.call("atan2", e.call("tanh", x), e.call("tanh", y)),
      (x, y) => Math.atan2(Math.tanh(x), Math.tanh(y)),
    );
    const negated = (x: Expression) =>
      e.bitcast(x.type, e.xor(e.unsigned(x), 1n << BigInt(bitsOf(x.type) - 1)));
    for (const x of [xs, source.tensor<number>(float32, [9])])
      check(
        x.dtype,
        [x],
        ([value]) => negated(value),
        (value) => -value,
      );
  }));

describe("statements", () => {
  test("while and if count the steps of Collatz's sequence", () => {
    const steps = outputOf(10, (b, [output]) =>
      b.for("start", 10, (start) => {
        const n = b.let("n", e.add(start, 1));
        b.while(e.compare(n, "ne", 1), () => {
          b.if(
            e.cast(bool, e.and(n, 1)),
            () => b.assign(n, e.add(e.mul(n, 3), 1)),
            () => b.assign(n, e.div(n, 2)),
          );
          b.store(output, [start], e.add(e.load(output, start), 1));
        });
      }),
    );
    expect(steps).toEqual([0, 1, 7, 2, 5, 8, 16, 3, 19, 6]);
  });

  test("break leaves only the innermost loop, and inner nests hand back what they assign", () => {
    const primes = outputOf(9, (b, [output]) => {
      const [found, product] = [
        b.let("found", e.index(0)),
        b.let("product", e.literal(int(200), 1n << 120n)),
      ];
      b.for("n", [2, 20], (n) => {
        const isPrime = b.let("isPrime", e.literal(bool, 1));
        b.for("divisor", [e.sub(n, 1), 1, -1], (divisor) => {
          b.if(
            e.compare(e.binary("rem", n, divisor), "ne", 0),
            () => {},
            () => {
              b.assign(isPrime, 0);
              b.break();
            },
          );
        });
        b.if(isPrime, () => {
          b.store(output, [found], n);
          b.assign(found, e.add(found, 1));
          b.assign(product, e.mul(product, e.cast(product.type, n)));
        });
      });
      b.store(output, [found], e.cast(indexType, e.shr(product, 120)));
    });
    expect(primes).toEqual([2, 3, 5, 7, 11, 13, 17, 19, 9699690]);
  });

  test("tables, local arrays and strided views", () => {
    const transposed = outputOf(6, (b, [output]) => {
      const copy = b.array("copy", int(100), 6);
      const small = b.table("small", int(8), [-1, -2, -3]);
      const large = b.table("large", int(100), [1n << 90n, -(1n << 91n)]);
      b.for("i", 2, (i) =>
        b.for("j", 3, (j) => {
          b.store(e.strided(copy, 1, 2), [i, j], e.mul(e.load(large, i), e.cast(int(100), e.load(small, j))));
        }),
      );
      const backwards = e.view(copy.memory, 5, [-1]);
      b.for("k", 6, (k) => b.store(output, [k], e.cast(indexType, e.shr(e.load(backwards, k), 90))));
    });
    expect(transposed).toEqual([6, -3, 4, -2, 2, -1]);
  });

  test("a loop that is not marked parallel sees its own stores", () => {
    const counted = outputOf(9, (b, [output]) =>
      b.for("i", 8, (i) => b.store(output, [e.add(i, 1)], e.add(e.load(output, i), 1))),
    );
    expect(counted).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
  });

  test("fail throws the message of its code", () => {
    const attempt = () =>
      outputOf(1, (b, [output]) => {
        b.if(e.compare(e.load(output, 0), "ne", 0), () => b.fail("Not this one."));
        b.fail("This one.");
      });
    expect(attempt).toThrow(new KernelFault("This one."));
  });
});

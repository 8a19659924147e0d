// Random programs across placements: what the hosts compute must be what the clear computation does.
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixed } from "#ir/dtype.ts";
import { TypeFault } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { concatenate, indexAxis, slice } from "#ir/ops/indexing.ts";
import { less, mux } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { atLeast2d, expandDims, identity, reshape, squeeze, transpose } from "#ir/ops/rearrange.ts";
import { max, mean, sum } from "#ir/ops/reductions.ts";
import { fill, shapeOf } from "#ir/ops/sources.ts";
import { alice, bob, carole, dave, mirror, rep, Sketch, WIDE } from "#pipeline/testing/sketch.ts";

const HOSTS = [alice, bob, carole, dave];
const other = { kind: "replicated", name: "other", hosts: ["dave", "carole", "alice"] };
const turned = { kind: "replicated", name: "turned", hosts: ["bob", "carole", "alice"] };
const PLACEMENTS = [rep, rep, rep, rep, rep, other, turned, mirror, alice, dave];
const SHAPES = [[], [1], [3], [3], [2, 3], [3, 3], [3, 3], [3, 1], [2, 1, 3]];
const FACTORS = [2, -3, 0, 0.5, 0.1, -1.7, 1e-3];

/** Each gives a node and a bound on how much it magnifies values and errors. */
const LINEAR = [
  ...[add, sub].map((op) => (at, x, y) => [at(op, [x, y]), 2]),
  (at, x, y) => [at(addN, [x, y, x]), 3],
  (at, x) => [at(neg, [x]), 1],
  (at, x, y, _, size) => [at(mul, [x, y]), 2 * size],
  (at, x, y, _, size) => [at(add, [at(mul, [x, y]), at(mul, [y, y])]), 4 * size],
  (at, x, y, _, size) => [at(sum, [at(sub, [at(mul, [x, x]), y])], { axes: null }), 60 * size],
  (at, x, y, _, size) => [at(dot, [x, y]), 12 * size],
  (at, x, _, n, __, number) => [at(mul, [number(FACTORS[n % FACTORS.length]), x]), 3],
  (at, x, _, n, __, number) => [at(div, [x, number([3, 4, -2.5][n % 3])]), 1],
  ...[sum, mean].map((op) => (at, x, _, n) => [at(op, [x], { axes: n % 3 ? [(n % 3) - 2] : null }), 18]),
  (at, x, y, n) => [at(concatenate, [x, y], { axis: n % 2 }), 1],
  (at, x, _, n) => [at(slice, [x], { ranges: [[n % 2 ? null : 0, null, [1, -1, 2][n % 3]]] }), 1],
  (at, x, _, n) => [at(indexAxis, [x], { axis: -1, index: (n % 3) - 1 }), 1],
  (at, x) => [at(reshape, [x, at(shapeOf, [], { shape: [-1] })]), 1],
  (at, x) => [at(add, [x, at(fill, [at(shapeOf, [x])], { value: 1n, dtype: at.dtype })]), 2],
  ...[transpose, squeeze].map((op) => (at, x) => [at(op, [x], { axes: null }), 1]),
  (at, x) => [at(expandDims, [x], { axes: [0] }), 1],
  (at, x, _, n) => [at(atLeast2d, [x], { column: n % 2 === 0 }), 1],
  (at, x) => [at(identity, [x]), 1],
];

/** All continuous, so that a rounding error cannot flip a result. */
const NONLINEAR = [
  ...[relu, abs, sigmoid].map((op) => (at, x) => [at(op, [x]), 1]),
  ...[maximum, minimum].map((op) => (at, x, y) => [at(op, [x, y, at(neg, [y])]), 1]),
  (at, x, y) => [at(mux, [at(less, [x, y]), x, y]), 1],
  (at, x) => [at(max, [x], { axes: null }), 1],
  (at, x) => [at(softmax, [x], { axis: -1 }), 2],
  (at, x) => [at(exp, [at(neg, [at(abs, [x])])]), 1],
  ...[sqrt, log].map((op) => (at, x, _, __, ___, number) => [
    at(op, [at(add, [at(abs, [x]), number(1)])]),
    2,
  ]),
  (at, x, y, _, size, number) => [at(div, [x, at(add, [at(abs, [y]), number(1)])]), 2 * size],
  (at, x) => [
    at(cast, [at(cast, [x], { dtype: fixed(16, at.dtype.fractional - 1) })], { dtype: at.dtype }),
    3,
  ],
];

const programs = fc.record({
  dtype: fc.constantFrom(WIDE, fixed(14, 23), fixed(12, 18)),
  inputs: fc.array(fc.record({ owner: fc.nat(4), shape: fc.constantFrom(...SHAPES), salt: fc.nat(99) }), {
    minLength: 2,
    maxLength: 5,
  }),
  steps: fc.array(fc.array(fc.noBias(fc.nat(9999)), { minLength: 5, maxLength: 5 }), {
    minLength: 4,
    maxLength: 24,
    size: "max",
  }),
  seed: fc.nat(),
});

function check(moves, { dtype, inputs, steps, seed }) {
  const s = new Sketch();
  const pool = inputs.map(({ owner, shape, salt }) => {
    const values = Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) => Math.sin(salt + 7 * i));
    return {
      node: owner < 4 ? s.input(HOSTS[owner], values, dtype, shape) : s.constant(values, dtype, shape),
      size: 1,
    };
  });
  for (const [move, where, first, second, n] of steps) {
    const placement = PLACEMENTS[where % PLACEMENTS.length];
    const at = Object.assign((op, operands, attributes = {}) => s.op(op, operands, attributes, placement), {
      dtype,
    });
    const [x, y] = [pool.at(-1 - (first % Math.min(pool.length, 3))), pool[second % pool.length]];
    const size = Math.max(x.size, y.size);
    try {
      const [node, growth] = moves[move % moves.length](at, x.node, y.node, n, size, (value) =>
        s.constant([value], dtype, []),
      );
      if (size * growth <= 2000 && s.graph.type(node).shape.reduce((a, b) => a * b, 1) <= 18)
        pool.push({ node, size: size * growth });
    } catch (error) {
      if (!(error instanceof TypeFault)) throw error;
    }
  }
  const results = pool.slice(-3);
  for (const [i, { node }] of results.entries()) s.output(node, HOSTS[(seed + i) % 4]);
  const { outcome, compiled } = s.run(seed);
  expect(compiled.privacy.proved).toBe(true);
  const size = Math.max(...results.map((result) => result.size));
  expect(outcome.maxError).toBeLessThanOrEqual(size * (steps.length + 4) * 2 ** -dtype.fractional);
}

test("random linear programs give the clear results, and are proved private", () => {
  fc.assert(
    fc.property(programs, (program) => check(LINEAR, program)),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});

test("so do programs with every kind of op", () => {
  fc.assert(
    fc.property(programs, (program) => check([...LINEAR, ...NONLINEAR], program)),
    { seed: 2, numRuns: Number(process.env.RUNS ?? 150) },
  );
});

test("a chain of 100,000 ops needs no recursion", () => {
  const s = new Sketch();
  const step = s.input(bob, [0.25]);
  let total = s.input(alice, [1]);
  for (let i = 0; i < 100_000; i++) total = s.op(add, [total, step]);
  const result = s.output(total);
  expect(s.run().values(result)).toEqual([25_001]);
});

test("the same seed gives the same last digits, and another seed others", () => {
  const run = (seed) => {
    const s = new Sketch();
    const xs = Array.from({ length: 40 }, (_, i) => Math.sin(i));
    const result = s.output(s.op(mul, [s.input(alice, xs), s.input(bob, xs)]));
    return s.run(seed).values(result);
  };
  expect(run(1)).toEqual(run(1));
  expect(run(1)).not.toEqual(run(2));
});

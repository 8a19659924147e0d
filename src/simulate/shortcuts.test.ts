import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fixed } from "#ir/dtype.ts";
import { add, div, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { exp, log, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { less, mux } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { send } from "#ir/ops/messages.ts";
import { draw } from "#ir/ops/random.ts";
import { transpose } from "#ir/ops/rearrange.ts";
import { sum } from "#ir/ops/reductions.ts";
import { finish } from "#ir/task.ts";
import { digest } from "#ir/tensor.ts";
import { alice, bob, dave, runtime, Sketch, WIDE } from "#pipeline/testing/sketch.ts";
import { fused } from "#runtime/fusion.ts";
import { Runtime } from "#runtime/runtime.ts";
import { threadsOf } from "#runtime/testing/threads.ts";
import { withShortcuts } from "./shortcuts.ts";
import { Simulation } from "./simulation.ts";

function resultsOf(graph, { inputs }: Sketch, on = runtime) {
  const simulation = finish(Simulation.start(on, graph, { inputs, seed: "seed" }));
  finish(simulation.run());
  simulation.dispose();
  return new Map([...simulation.results].map(([origin, { bytes }]) => [origin, digest(bytes)]));
}

function nodesOf(graph, op) {
  return Array.from({ length: graph.size }, (_, node) => node).filter((node) => graph.op(node) === op);
}

function matrices(sketch: Sketch, side: number, dtype = WIDE) {
  const values = (phase: number) =>
    Array.from({ length: side * side }, (_, at) => 1.1 + Math.sin(at + phase));
  return [alice, dave].map((owner, phase) => sketch.input(owner, values(phase), dtype, [side, side]));
}

type Step = (sketch: Sketch, x: number, y: number) => number;
const binary =
  (op): Step =>
  (sketch, x, y) =>
    sketch.op(op, [x, y]);
const unary =
  (op, attributes = {}): Step =>
  (sketch, x) =>
    sketch.op(op, [x], attributes);

const STEPS: Record<string, Step> = {
  add: binary(add),
  sub: binary(sub),
  mul: binary(mul),
  div: binary(div),
  dot: binary(dot),
  neg: unary(neg),
  exp: unary(exp),
  log: unary(log),
  sqrt: unary(sqrt),
  sigmoid: unary(sigmoid),
  softmax: unary(softmax, { axis: 0 }),
  transpose: unary(transpose, { axes: [1, 0] }),
  least: (sketch, x, y) => sketch.op(mux, [sketch.op(less, [x, y]), x, y]),
  centre: (sketch, x, y) => sketch.op(sub, [x, sketch.op(sum, [y], { axes: [0] })]),
};

describe("a run with shortcuts gives the very bits of the hosts' own", () => {
  function check(sketch: Sketch): void {
    const { physical } = sketch.price().compiled;
    const expected = resultsOf(physical, sketch);
    const everything = finish(withShortcuts(physical, 1));
    expect(nodesOf(everything, fused).length).toBeGreaterThan(0);
    expect(resultsOf(everything, sketch)).toEqual(expected);
    expect(resultsOf(finish(withShortcuts(physical)), sketch)).toEqual(expected);
  }

  it.each(Object.keys(STEPS))("for %s", (name) => {
    const sketch = new Sketch();
    const [x, y] = matrices(sketch, 5);
    sketch.output(STEPS[name](sketch, x, y));
    check(sketch);
  });

  it("for random programs, in which values are read twice and may overflow", () => {
    const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(), fc.nat());
    fc.assert(
      fc.property(
        fc.array(step, { minLength: 2, maxLength: 5 }),
        fc.constantFrom(1, 3, 12),
        (steps, side) => {
          const sketch = new Sketch();
          const values = matrices(sketch, side, fixed(14, 23));
          for (const [name, x, y] of steps)
            values.push(STEPS[name](sketch, values[x % values.length], values[y % values.length]));
          for (const value of values.slice(-2)) sketch.output(value, bob);
          check(sketch);
        },
      ),
      { seed: 1, numRuns: 12 },
    );
  });

  it("on threads", () => {
    const sketch = new Sketch();
    const [x, y] = matrices(sketch, 171);
    sketch.output(STEPS.least(sketch, sketch.op(sigmoid, [x]), sketch.op(div, [x, y])));
    const { physical } = sketch.price().compiled;
    const threaded = new Runtime(threadsOf(3));
    expect(resultsOf(finish(withShortcuts(physical)), sketch, threaded)).toEqual(resultsOf(physical, sketch));
  });
});

it("draws each mask once, and packs no message of one width", () => {
  const sketch = new Sketch();
  sketch.output(sketch.op(mul, matrices(sketch, 3)));
  const { physical } = sketch.price().compiled;
  const masks = new Set(nodesOf(physical, draw).map((node) => physical.serial(node)));
  const quick = finish(withShortcuts(physical));
  expect(nodesOf(physical, draw).length).toBeGreaterThan(masks.size);
  expect(nodesOf(quick, draw)).toHaveLength(masks.size);
  expect(nodesOf(quick, send)).toEqual([]);
});

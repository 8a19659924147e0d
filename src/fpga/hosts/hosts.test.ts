import { describe, expect, test } from "vitest";
import { variable } from "#ir/dim.ts";
import { planes, ring64, ring128 } from "#ir/dtype.ts";
import { Graph } from "#ir/graph.ts";
import { type Attributes, inferType, type Op } from "#ir/op.ts";
import { add, div, mul, sub } from "#ir/ops/arithmetic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { gates } from "#ir/ops/planes.ts";
import { draw, key } from "#ir/ops/random.ts";
import { reshape } from "#ir/ops/rearrange.ts";
import { input } from "#ir/ops/storage.ts";
import { finish } from "#ir/task.ts";
import { keyType, type Type, tensorType } from "#ir/type.ts";
import { storageBytes } from "#runtime/arena.ts";
import { Runtime } from "#runtime/runtime.ts";
import { estimate } from "../estimate.ts";
import { resolveTarget } from "../target.ts";
import { estimateHost } from "./estimate.ts";
import { planHost } from "./plan.ts";
import { nestsOf } from "./rows.ts";
import { noise } from "./trials.ts";

const site = { placement: { kind: "host", name: "alice" } as const };
const pynq = resolveTarget({});

/** The plan of a host that runs what `write` adds. */
function planOf(write) {
  const graph = new Graph();
  const apply = (op, operands, attributes = {}) => graph.add(op, attributes, operands, site);
  write(apply, (shape, dtype = ring128) => apply(input, [], { name: `x${graph.size}`, dtype, shape }));
  return finish(planHost({ physical: graph, rounds: undefined }, "alice"));
}

const product = (n: number) => planOf((apply, given) => apply(dot, [given([n, n]), given([n, n])]));

describe("a host's engines", () => {
  test("are shared by ops of one kind and width, whatever their shapes", () => {
    const { engines } = planOf((apply, given) => {
      const [x, row, narrow] = [given([4, 4]), given([4]), given([9], ring64)];
      for (const op of [add, sub, mul, dot]) apply(op, [x, row]);
      apply(mul, [narrow, narrow]);
      const secret = apply(key, [], { holders: [] });
      for (const dtype of [ring64, ring128, planes])
        apply(draw, [secret], { dtype, shape: [2, 3], bits: 40 });
    });
    expect(engines.map(({ about, modes }) => `${about.title}: ${modes.map(({ name }) => name)}`)).toEqual([
      "Elementwise unit, 128-bit: add,sub,fill,cut",
      "Multiply-accumulate, 128-bit: dot,mul",
      "Multiply-accumulate, 64-bit: mul",
      "ChaCha20 generator: chacha20",
      "Elementwise unit, 64-bit: cut",
    ]);
  });

  test("are not needed to reshape", () => {
    expect(planOf((apply, given) => apply(reshape, [given([4, 6])], { shape: [24] })).engines).toEqual([]);
  });

  test("have room for the most values that are live at once", () => {
    const { bufferBytes } = planOf((apply, given) => {
      let x = given([100]);
      for (let step = 0; step < 10; step++) x = apply(add, [x, x]);
    });
    expect(bufferBytes).toBe(2 * 100 * 16);
  });

  test("name the lengths that they had to assume", () => {
    const plan = planOf((apply, given) => apply(mul, [given([variable("n")]), given([])]));
    expect(finish(estimateHost(plan, pynq, 1)).guesses[0]).toBe("It takes n to be 1,000.");
  });
});

describe("the engines' own loops give what the simulator does", () => {
  const runtime = new Runtime();
  const next = noise();

  function run(op: Op, attributes: Attributes, operandTypes: Type[], operands: Uint8Array[]) {
    const type = inferType(op, operandTypes, attributes);
    const onEngines = { ...op, loops: () => nestsOf({ op, attributes, operandTypes, type }) };
    return [op, onEngines].map((each) => {
      const result = runtime.arena.write(new Uint8Array(1024));
      const addresses = operands.map((bytes) => runtime.arena.write(bytes));
      expect(
        runtime.prepare({ op: each, attributes, operandTypes, type })(addresses, result, 5),
      ).toBeUndefined();
      return runtime.arena.view(result, storageBytes(type)).slice();
    });
  }
  const bytes = (length: number) => Uint8Array.from({ length }, next);

  test.for([
    [ring64, 37],
    [ring64, 128],
    [ring128, 64],
    [ring128, 90],
    [ring128, 128],
    [planes, 1],
  ] as const)("for a draw", ([dtype, bits]) => {
    const [expected, got] = run(draw, { dtype, shape: [3, 7], bits }, [keyType], [bytes(16)]);
    expect(got).toEqual(expected);
  });

  test("for gates, with constant outputs among them", () => {
    const layer = { text: "mixed", outputs: [[[0, 2], [1]], [], [[]], [[4, 3, 0], [], [2]]] };
    const types = [tensorType(planes, [3, 256]), tensorType(planes, [2, 256])];
    const [expected, got] = run(gates, { layer }, types, [bytes(96), bytes(64)]);
    expect(got).toEqual(expected);
  });

  test("for a product whose loops were reordered", () => {
    const types = [tensorType(ring128, [9, 2]), tensorType(ring128, [2, 5])];
    const [expected, got] = run(dot, {}, types, [bytes(288), bytes(160)]);
    expect(got).toEqual(expected);
  });
});

describe("a host's estimate", () => {
  test("gives an op the cycles that the scheduler gives its engine for that length", () => {
    const plan = planOf((apply, given) => apply(mul, [given([500]), given([500])]));
    const [{ subject, length }] = plan.engines;
    const { cycles } = finish(estimate({ ...subject, scalars: new Map([[length, 500n]]) }, pynq));
    expect(finish(estimateHost(plan, pynq, 1)).cycles).toBe(cycles + 1);
  });

  test("makes one multiplier do a product a cycle", () => {
    const { engines } = finish(estimateHost(product(64), pynq, 1));
    expect(engines[0].engine.about.kind).toBe("multiply");
    expect(engines[0].cycles / 64 ** 3).toBeGreaterThan(1);
    expect(engines[0].cycles / 64 ** 3).toBeLessThan(1.3);
  });

  test("gives lanes to the busiest engine, which divides its cycles and multiplies its area", () => {
    const [one, four] = [1, 4].map((lanes) => finish(estimateHost(product(64), pynq, lanes)).engines);
    expect(four.map(({ lanes }) => lanes)).toEqual([4, 1]);
    expect(four[0].cycles).toBe(one[0].cycles / 4);
    expect(four[0].area.dsp).toBe(4 * one[0].area.dsp);
  });

  test("cannot split one long sum, and so builds no lanes for it", () => {
    const plan = planOf((apply, given) => apply(dot, [given([1000]), given([1000])]));
    const [one, four] = [1, 4].map((lanes) => finish(estimateHost(plan, pynq, lanes)));
    expect([four.cycles, four.area]).toEqual([one.cycles, one.area]);
  });

  test.for(["yosys", "vitis-hls"])(
    "divides a bit at a time, in a small part of the board, under %s",
    (tool) => {
      const plan = planOf((apply, given) => apply(div, [given([10]), given([10])]));
      const [{ area, cycles }] = finish(estimateHost(plan, resolveTarget({ tool }), 1)).engines;
      expect(area.lut).toBeLessThan(3000);
      expect(cycles).toBeGreaterThan(10 * 128);
    },
  );

  test("finds the most parallelism that fits", () => {
    const { mostParallelism } = finish(estimateHost(product(16), pynq, 1));
    const [fitting, over] = [1, 2].map(
      (times) => finish(estimateHost(product(16), pynq, times * mostParallelism)).area.dsp,
    );
    expect(fitting).toBeLessThanOrEqual(220);
    expect(over).toBeGreaterThan(220);
  });

  test("moves buffers that do not fit to URAM or to DRAM, which then limits a light op", () => {
    const plan = planOf((apply, given) => apply(add, [given([200_000]), given([200_000])]));
    const [small, large] = [pynq, resolveTarget({ board: "alveo_u200" })].map((target) =>
      finish(estimateHost(plan, target, 4)),
    );
    expect([small.buffers.home, large.buffers.home, large.stalls]).toEqual(["DRAM", "URAM", 0]);
    expect(small.cycles).toBe((3 * 16 * 200_000) / 32);
  });
});

import { chacha20 } from "@noble/ciphers/chacha.js";
import { expect, test, vi } from "vitest";
import { LimitError } from "#ir/diagnostic.ts";
import { float64, ring64, ring128, uint8 } from "#ir/dtype.ts";
import { type Attributes, inferType, type Op } from "#ir/op.ts";
import { add, addN } from "#ir/ops/arithmetic.ts";
import { softmax } from "#ir/ops/functions.ts";
import { dot } from "#ir/ops/matrices.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { draw } from "#ir/ops/random.ts";
import { sum } from "#ir/ops/reductions.ts";
import { fill } from "#ir/ops/sources.ts";
import { field } from "#ir/ops/words.ts";
import { finish, type Task } from "#ir/task.ts";
import { digest, floatsOf, floatTensor, type Tensor } from "#ir/tensor.ts";
import { keyType, type Type, tensorType } from "#ir/type.ts";
import { Runtime } from "./runtime.ts";
import { defined, launchOn, operandOf, Source, toTensor } from "./testing/arrays.ts";
import { ModuleWriter } from "./wasm/module.ts";

function callOf<A extends Attributes>(op: Op<A>, attributes: A, ...operandTypes: Type[]) {
  return { op, attributes, operandTypes, type: inferType(op, operandTypes, attributes) };
}

function ramp(...shape: number[]) {
  return floatTensor(
    shape,
    new Float64Array(shape.reduce((a, b) => a * b)).map((_, i) => i),
  );
}

test("sizes and widths are not part of a kernel's code", () => {
  const runtime = new Runtime();
  const prepareAll = (n: number) => {
    const [words, floats] = [tensorType(ring128, [n, n + 1]), tensorType(float64, [n, n + 1])];
    runtime.prepare(callOf(add, {}, words, tensorType(ring128, [n + 1])));
    runtime.prepare(callOf(field, { offset: n, bits: 2 * n }, words));
    runtime.prepare(callOf(send, { bits: 3 * n, purpose: "masked", to: "bob" }, words));
    runtime.prepare(callOf(softmax, { axis: 1 }, floats));
  };
  const compilations = vi.spyOn(ModuleWriter.prototype, "finish");
  const countFor = (n: number) => {
    compilations.mockClear();
    prepareAll(n);
    return compilations.mock.calls.length;
  };
  const counts = [3, 5, 11].map(countFor);
  compilations.mockRestore();
  expect(counts).toEqual([8, 0, 0]);
});

test("long kernels pause, and can be interleaved while the memory grows", () => {
  const runtime = new Runtime();
  const [x, row] = [ramp(2, 1_500_001), ramp(1_500_001)];
  const tasks: Task<Tensor>[] = [
    runtime.evaluate(add, {}, [x, row]),
    runtime.evaluate(sum, { axes: [0] }, [x]),
  ];
  const results: Tensor[] = [];
  let turns = 0;
  for (; tasks.some((_, position) => !results[position]); turns++) {
    const step = tasks[turns % 2].next();
    if (step.done) results[turns % 2] ??= step.value;
  }
  expect(turns).toBeGreaterThan(6);
  expect(floatsOf(results[0]).findIndex((value, i) => value !== i + (i % 1_500_001))).toBe(-1);
  expect(floatsOf(results[1]).findIndex((value, i) => value !== 2 * i + 1_500_001)).toBe(-1);
  expect(runtime.arena.liveBytes).toBe(0);
});

test("counters carry on from one slice to the next", () => {
  const [shape, bytes] = [[600_001], new Uint8Array(16).fill(9)];
  const stream = digest(
    chacha20(new Uint8Array(32).fill(9), new Uint8Array(12), new Uint8Array(8 * shape[0])),
  );
  for (const op of [draw, defined(draw)]) {
    expect(digest(launchOn(op, { dtype: ring64, shape, bits: 64 }, [{ type: keyType, bytes }]).bytes)).toBe(
      stream,
    );
  }
  const drawn = launchOn(draw, { dtype: ring128, shape: [1_200_001], bits: 77 }, [{ type: keyType, bytes }]);
  for (const [pack, unpack] of [
    [defined(send), receive],
    [send, defined(receive)],
  ] as const) {
    const payload = launchOn(pack, { bits: 77, purpose: "masked", to: "bob" }, [drawn]);
    const received = launchOn(unpack, { bits: 77, dtype: ring128, shape: [1_200_001] }, [payload]);
    expect(Buffer.compare(received.bytes, drawn.bytes)).toBe(0);
  }
});

test("an abandoned task frees its memory", () => {
  const runtime = new Runtime();
  const task = runtime.evaluate(dot, {}, [ramp(300, 300), ramp(300, 300)]);
  expect(task.next().done).toBe(false);
  task.return(undefined as never);
  expect(runtime.arena.liveBytes).toBe(0);
});

test("a launch outlives the memory that it was prepared on", () => {
  const runtime = new Runtime();
  const { arena } = runtime;
  const launch = runtime.prepare(callOf(fill, { value: 5n, dtype: uint8, shape: [2] }));
  for (const bytes of [1e8, 2]) {
    const result = arena.allocate(bytes);
    launch([], result, 0);
    expect([...arena.view(result, 2)]).toEqual([5, 5]);
    arena.free(result, bytes);
    arena.trim();
  }
});

test("kernels work across and above 2 GB", () => {
  const runtime = new Runtime();
  runtime.arena.allocate(2 ** 31 - 200_000);
  const source = new Source(1);
  const matrices = [0, 1].map(() => source.tensor(ring128, [70, 70]));
  for (const op of [add, dot]) {
    const high = finish(runtime.evaluate(op, {}, matrices.map(toTensor)));
    expect(digest(high.bytes)).toBe(digest(launchOn(op, {}, matrices.map(operandOf)).bytes));
  }
});

test("a result past the limit is refused before any work", () => {
  const attempt = () => finish(new Runtime().evaluate(add, {}, [ramp(100_000, 1), ramp(100_000)]));
  expect(attempt).toThrow(LimitError);
});

test("an op takes any number of operands", () => {
  const terms = Array.from({ length: 20_000 }, (_, i) => floatTensor([], [i]));
  expect([...floatsOf(finish(new Runtime().evaluate(addN, {}, terms)))]).toEqual([(20_000 * 19_999) / 2]);
});

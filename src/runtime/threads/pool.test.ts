import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { float64, ring64, ring128 } from "#ir/dtype.ts";
import { add, mul } from "#ir/ops/arithmetic.ts";
import { exp } from "#ir/ops/functions.ts";
import { dot } from "#ir/ops/matrices.ts";
import { toPlanes } from "#ir/ops/planes.ts";
import { transpose } from "#ir/ops/rearrange.ts";
import { argmax, sum } from "#ir/ops/reductions.ts";
import { field, scan, table } from "#ir/ops/words.ts";
import { finish } from "#ir/task.ts";
import { byteLength, digest, floatTensor } from "#ir/tensor.ts";
import { Arena } from "../arena.ts";
import { Runtime } from "../runtime.ts";
import { runtime as alone, Source } from "../testing/arrays.ts";
import { threadsOf } from "../testing/threads.ts";
import { I32, i32 } from "../wasm/instructions.ts";
import { ModuleWriter } from "../wasm/module.ts";
import { Board } from "./board.ts";
import { Pool } from "./pool.ts";

const source = new Source(1);

function words(dtype, ...shape: number[]) {
  return { dtype, shape, bytes: new Uint8Array(byteLength(dtype, shape)).map(() => source.below(256)) };
}

function floats(...shape: number[]) {
  const values = new Float64Array(byteLength(float64, shape) / 8);
  return floatTensor(
    shape,
    values.map(() => source.below(1e9) / 1e8 - 5),
  );
}

const shared = new Runtime(threadsOf(3));
const large = floats(2_500_000);
finish(shared.evaluate(exp, {}, [large]));

test.each([
  ["a broadcast product", mul, {}, [words(ring128, 7, 20_011), words(ring128, 7, 1)]],
  ["a field", field, { offset: 70, bits: 33, signed: true }, [words(ring128, 100_003)]],
  ["imported mathematics", exp, {}, [floats(50_001)]],
  ["a transpose", transpose, { axes: [1, 0] }, [words(ring64, 301, 409)]],
  ["sums of columns", sum, { axes: [0] }, [floats(301, 409)]],
  ["argmax", argmax, { axis: 1 }, [floats(301, 409)]],
  ["a product of limbs", dot, {}, [words(ring128, 261, 259), words(ring128, 259, 43)]],
  ["a product of floats", dot, {}, [floats(131, 97), floats(97, 141)]],
  ["a matrix times a vector", dot, {}, [words(ring128, 301, 409), words(ring128, 409)]],
  ["planes", toPlanes, { offset: 3, count: 70 }, [words(ring128, 50_001)]],
  ["a table", table, {}, [words(ring64, 256, 4), words(ring64, 50_001)]],
  ["a scan", scan, { combine: "sub" }, [words(ring128, 256, 5), words(ring64, 4, 9001), words(ring64, 9001)]],
])("threads give the same bits as one for %s", (_, op, attributes, operands) => {
  const resultOn = (runtime: Runtime) => digest(finish(runtime.evaluate(op, attributes, operands)).bytes);
  const jobs = vi.spyOn(Board.prototype, "run");
  const expected = resultOn(alone);
  expect(jobs).not.toHaveBeenCalled();
  for (let turn = 0; turn < 5; turn++) expect(resultOn(shared)).toBe(expected);
  expect(jobs).toHaveBeenCalled();
  jobs.mockRestore();
  expect(shared.arena.liveBytes).toBe(0);
});

/** Counts its runs at its frame, and runs `more` after that. */
function counting(more = (_module: ModuleWriter) => {}) {
  const module = new ModuleWriter();
  const { main, frame } = module;
  main.emit(i32.store(frame, i32.add(i32.load(frame), i32.const(1))));
  more(module);
  return module.finish();
}

const jobAt = (firstFrame: number, tiles: number) => ({
  tiles,
  firstFrame,
  frameBytes: 4,
  firstWorkspace: 0,
  workspaceBytes: 0,
});

test("a helper takes tiles, in memory that has grown since it started", () => {
  const arena = new Arena(true);
  const pool = new Pool(threadsOf(2));
  pool.run(counting(), arena.memory, jobAt(arena.allocate(8), 2));
  const far = arena.allocate(5e7) + 4e7;
  // Each tile waits for both to have begun, so one thread cannot finish them. The wait ends in a trap.
  const meeting = counting(({ main }) => {
    const turns = main.let(I32, i32.const(-1));
    const [mine, other] = [0, 4].map((offset) => [i32.const(far + offset), 0xfe, 0x10, 2, 0]);
    main.loop((again) => {
      main.advance(turns, i32.const(-1));
      main.set(main.let(I32, turns), i32.div_u(i32.const(1), turns));
      main.branch(again, i32.eqz(i32.and(mine, other)));
    });
  });
  pool.run(meeting, arena.memory, jobAt(far, 2));
  expect([...arena.view(far, 8)]).toEqual([1, 0, 0, 0, 1, 0, 0, 0]);
});

test("every tile runs exactly once, whoever takes it, and even if no helper ever comes", () => {
  const absent = { cores: 4, start: () => ({ postMessage() {}, terminate() {} }) };
  for (const threads of [threadsOf(4), absent]) {
    const arena = new Arena(true);
    const pool = new Pool(threads);
    const kernels = [counting(), counting(), counting()];
    const counts = new Int32Array(arena.memory.buffer, arena.allocate(4 * 9), 9);
    for (let job = 0; job < 9000; job++)
      pool.run(kernels[Math.floor(job / 3000)], arena.memory, jobAt(counts.byteOffset, 1 + (job % 9)));
    expect([...counts]).toEqual([9, 8, 7, 6, 5, 4, 3, 2, 1].map((share) => 1000 * share));
  }
});

test("a trap on any thread is an error on the owner's, and the next job runs", () => {
  const arena = new Arena(true);
  const pool = new Pool(threadsOf(2));
  const job = jobAt(arena.allocate(16), 4);
  const trapping = counting(({ main }) => main.let(I32, i32.load(i32.const(-8))));
  expect(() => pool.run(trapping, arena.memory, job)).toThrow("trapped");
  pool.run(counting(), arena.memory, job);
  expect([...new Int32Array(arena.memory.buffer, job.firstFrame, 4)]).toEqual([2, 2, 2, 2]);
});

test("helpers start only for large work, and end when their memory is given back", async () => {
  const threads = threadsOf(2);
  const runtime = new Runtime(threads);
  const double = (x) => finish(runtime.evaluate(add, {}, [x, x]));
  double(floats(100_000));
  expect(threads.workers).toHaveLength(0);
  const before = double(large);
  double(large);
  expect(threads.workers).toHaveLength(1);
  runtime.arena.free(runtime.arena.allocate(2e8), 2e8);
  runtime.trim();
  await once(threads.workers[0], "exit");
  expect(digest(double(large).bytes)).toBe(digest(before.bytes));
  expect(threads.workers).toHaveLength(2);
});

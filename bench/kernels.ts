// Host kernels against native code, BigInt, a JavaScript cipher and their own definitions.
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chacha20 } from "@noble/ciphers/chacha.js";
import { type DType, elementBytes, float64, ring64, ring128 } from "#ir/dtype.ts";
import { type Attributes, inferType, type Op } from "#ir/op.ts";
import { add, mul } from "#ir/ops/arithmetic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { send } from "#ir/ops/messages.ts";
import { toPlanes } from "#ir/ops/planes.ts";
import { draw } from "#ir/ops/random.ts";
import { scan } from "#ir/ops/words.ts";
import { elementCount } from "#ir/shape.ts";
import { finish } from "#ir/task.ts";
import { elementAt, floatTensor, ringTensor, type Tensor } from "#ir/tensor.ts";
import { keyType, type Type, tensorType } from "#ir/type.ts";
import { storageBytes } from "#runtime/arena.ts";
import { Runtime } from "#runtime/runtime.ts";
import type { Goal, Row } from "./row.ts";

/** Does the work once, and gives the time that it took and a way to read its result. */
type Contender = () => { ms: number; result: () => Uint8Array };

interface Operand {
  readonly type: Type;
  readonly bytes: Uint8Array;
}

const ROUNDS = 9;

function random(dtype: DType, ...shape: number[]): Operand & Tensor {
  const length = elementCount(shape);
  const { bytes } =
    dtype === float64
      ? floatTensor(shape, Array.from({ length }, Math.random))
      : { bytes: randomBytes(length * elementBytes(dtype)) };
  return { type: tensorType(dtype, shape), dtype, shape, bytes };
}

function timed<Result>(work: () => Result, read: (result: Result) => Uint8Array): Contender {
  return () => {
    const start = performance.now();
    const result = work();
    return { ms: performance.now() - start, result: () => read(result) };
  };
}

function kernel<A extends Attributes>(
  op: Op<A>,
  attributes: A,
  operands: readonly Operand[],
  times = 1,
): Contender {
  const runtime = new Runtime();
  const operandTypes = operands.map(({ type }) => type);
  const type = inferType(op, operandTypes, attributes);
  const launch = runtime.prepare({ op, attributes, operandTypes, type });
  const addresses = operands.map(({ bytes }) => runtime.arena.write(bytes));
  const result = runtime.arena.allocate(storageBytes(type));
  const work = (): void => {
    for (let time = 0; time < times; time++) {
      const task = launch(addresses, result, 0);
      if (task) finish(task);
    }
  };
  return timed(work, () => runtime.arena.view(result, storageBytes(type)));
}

/** The best of several interleaved runs of each, since other work on the machine comes and goes. */
function race(name: string, goal: Goal | undefined, ours: Contender, rival?: [string, Contender]): Row {
  const contenders = rival ? [ours, rival[1]] : [ours];
  const rounds = Array.from({ length: ROUNDS }, () => contenders.map((contender) => contender()));
  const [ms, rivalMs] = contenders.map((_, position) =>
    Math.min(...rounds.map((round) => round[position].ms)),
  );
  if (!rival) return { name, ms, goal };
  const [result, expected] = rounds[ROUNDS - 1].map((run) => run.result());
  if (Buffer.compare(result, expected) !== 0)
    throw new Error(`${name}: the result differs from that of ${rival[0]}.`);
  return { name, ms, baseline: { name: rival[0], ms: rivalMs }, goal };
}

function againstDefinition<A extends Attributes>(
  name: string,
  goal: Goal | undefined,
  op: Op<A>,
  attributes: A,
  operands: readonly Operand[],
): Row {
  // Tuned variants are looked up by an op's identity, so a copy of it has none.
  return race(name, goal, kernel(op, attributes, operands), [
    "its definition",
    kernel({ ...op }, attributes, operands),
  ]);
}

/** Reads two matrices, and writes their product followed by the milliseconds that it took. */
const NAIVE_PRODUCT = `
#include <stdio.h>
#include <time.h>
static WORD x[N][N], y[N][N], z[N][N];
int main(void) {
  struct timespec start, end;
  if (!fread(x, sizeof x, 1, stdin) || !fread(y, sizeof y, 1, stdin)) return 1;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      WORD sum = 0;
      for (int k = 0; k < N; k++) sum += x[i][k] * y[k][j];
      z[i][j] = sum;
    }
  clock_gettime(CLOCK_MONOTONIC, &end);
  double ms = (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6;
  fwrite(z, sizeof z, 1, stdout);
  fwrite(&ms, sizeof ms, 1, stdout);
}`;

function againstNative(dtype: DType, word: string, size: number, goal?: Goal): Row {
  const name = `${dtype.name} matmul, ${size} x ${size}`;
  const operands = [random(dtype, size, size), random(dtype, size, size)];
  const ours = kernel(dot, {}, operands);
  const folder = mkdtempSync(join(tmpdir(), "placemat-bench-"));
  try {
    const program = join(folder, "naive");
    const flags = [
      "-O3",
      "-ffp-contract=off",
      `-DWORD=${word}`,
      `-DN=${size}`,
      "-x",
      "c",
      "-",
      "-o",
      program,
    ];
    if (spawnSync("cc", flags, { input: NAIVE_PRODUCT }).status !== 0) {
      return { ...race(name, goal, ours), note: "There is no working C compiler (cc)" };
    }
    const input = Buffer.concat(operands.map(({ bytes }) => bytes));
    const native: Contender = () => {
      const output = execFileSync(program, { input, maxBuffer: input.length });
      return { ms: output.readDoubleLE(output.length - 8), result: () => output.subarray(0, -8) };
    };
    return race(name, goal, ours, ["naive C, -O3", native]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function againstBigInt(
  name: string,
  goal: Goal,
  op: Op,
  shape: number[],
  element: (x: bigint[], y: bigint[], index: number) => bigint,
): Row {
  const operands = [random(ring128, ...shape), random(ring128, ...shape)];
  const length = elementCount(shape);
  const [x, y] = operands.map((tensor) =>
    Array.from({ length }, (_, index) => elementAt(tensor, index) as bigint),
  );
  const work = (): bigint[] => x.map((_, index) => BigInt.asUintN(128, element(x, y, index)));
  return race(name, goal, kernel(op, {}, operands), [
    "BigInt",
    timed(work, (values) => ringTensor(shape, values).bytes),
  ]);
}

function againstCipher(): Row {
  const [key, length] = [randomBytes(16), 4 << 20];
  const ours = kernel(draw, { dtype: ring128, shape: [length / 16], bits: 128 }, [
    { type: keyType, bytes: key },
  ]);
  const [zeros, output] = [new Uint8Array(length), new Uint8Array(length)];
  const work = (): Uint8Array => chacha20(Buffer.concat([key, key]), new Uint8Array(12), zeros, output);
  return race("ChaCha20, 4 MiB", { ms: 4.2 }, ours, ["@noble/ciphers", timed(work, (stream) => stream)]);
}

export async function kernelRows(): Promise<Row[]> {
  const square = (size: number): Operand[] => [random(ring128, size, size), random(ring128, size, size)];
  const inner = (x: bigint[], y: bigint[], index: number): bigint => {
    let sum = 0n;
    for (let k = 0; k < 96; k++) sum += x[index - (index % 96) + k] * y[96 * k + (index % 96)];
    return sum;
  };
  const words = random(ring128, 102_400);
  const lookUp = [random(ring128, 256, 6), random(ring64, 4, 10_000), random(ring64, 10_000)];
  return [
    againstNative(ring128, "unsigned __int128", 500, { speedUp: 1 / 1.5 }),
    againstDefinition("ring128 matmul, 256 x 256", { speedUp: 1.6 }, dot, {}, square(256)),
    againstBigInt("ring128 matmul, 96 x 96", { speedUp: 20 }, dot, [96, 96], inner),
    againstNative(ring64, "unsigned long long", 500, { ms: 44 }),
    againstNative(float64, "double", 500),
    againstBigInt("ring128 add, 100,000", { ms: 0.15 }, add, [100_000], (x, y, index) => x[index] + y[index]),
    againstBigInt("ring128 mul, 100,000", { ms: 0.3 }, mul, [100_000], (x, y, index) => x[index] * y[index]),
    againstCipher(),
    againstDefinition(
      "send 102,400 words of 77 bits",
      undefined,
      send,
      { bits: 77, purpose: "masked", to: "bob" },
      [words],
    ),
    againstDefinition("40 planes of 102,400 words", undefined, toPlanes, { offset: 0, count: 40 }, [words]),
    againstDefinition("scan 256 rows of 6, 10,000 times", undefined, scan, { combine: "sub" }, lookUp),
    race("a million launches of a scalar add", { ms: 1000 }, kernel(add, {}, square(1), 1e6)),
  ];
}

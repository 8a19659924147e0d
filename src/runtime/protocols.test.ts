// The ops that protocols are made of, each as defined and as tuned.
import { chacha20 } from "@noble/ciphers/chacha.js";
import { describe, expect, test } from "vitest";
import {
  bool,
  type DType,
  float32,
  float64,
  int,
  planes,
  ring64,
  ring128,
  uint,
  uint8,
  valueBits,
} from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { receive, send, type Widths } from "#ir/ops/messages.ts";
import { gates, lanesToPlanes, pack, toPlanes } from "#ir/ops/planes.ts";
import { draw } from "#ir/ops/random.ts";
import { scan, table } from "#ir/ops/words.ts";
import { byteLength } from "#ir/tensor.ts";
import { keyType, type Type } from "#ir/type.ts";
import {
  at,
  defined,
  forRandom,
  launchOn,
  type Plain,
  plainOf,
  run,
  type Source,
  tabulate,
} from "./testing/arrays.ts";

const RINGS = [ring64, ring128];

/** On both sides of the sizes at which words, vectors and tuned kernels come in. */
function anyShape(source: Source) {
  return source.pick([
    [],
    [0],
    [1],
    [3, 5],
    [63],
    [64],
    [2, 64],
    [129],
    [source.below(700)],
    [source.below(700)],
  ]);
}

function bitOf(value: bigint, position: number) {
  return (value >> BigInt(position)) & 1n;
}

function littleEndian(bytes: Uint8Array) {
  return bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

function payloadOf(x: Plain<bigint>, bits: Widths): Plain {
  const laneLength = x.values.length / x.shape[0];
  const stream = x.values.flatMap((value, flat) => {
    const length = typeof bits === "number" ? bits : bits[Math.floor(flat / laneLength)];
    return Array.from({ length }, (_, position) => Number(bitOf(value, position)));
  });
  const byteAt = ([byte]: number[]) =>
    stream.slice(8 * byte, 8 * byte + 8).reduceRight((sum, bit) => 2 * sum + bit, 0);
  return tabulate(uint8, [Math.ceil(stream.length / 8)], byteAt);
}

const asTuned = <A extends Attributes>(op: Op<A>) => op;

describe.each([
  { form: "as defined", variant: defined },
  { form: "as tuned", variant: asTuned },
])("$form", ({ variant }) => {
  test("draw is the ChaCha20 stream", () =>
    forRandom(150, (source) => {
      const key = Uint8Array.from({ length: 16 }, () => source.below(256));
      const serial = source.below(2 ** 32);
      const dtype = source.pick([...RINGS, ...RINGS, planes, bool, int(32), uint(64)]);
      const bits = source.pick([valueBits(dtype), 1 + source.below(valueBits(dtype)), 1 + source.below(128)]);
      const shape = dtype === planes ? [source.below(9), ...anyShape(source)] : anyShape(source);
      const drawn = launchOn(variant(draw), { dtype, shape, bits }, [{ type: keyType, bytes: key }], serial);
      const nonce = new Uint8Array(Uint32Array.of(serial, 0, 0).buffer);
      const stream = chacha20(Uint8Array.of(...key, ...key), nonce, new Uint8Array(16 * 700));
      if (dtype === planes) return expect(drawn.bytes).toEqual(stream.slice(0, byteLength(planes, shape)));
      const size = bits <= 64 ? 8 : 16;
      let next = 0;
      const piece = () => BigInt.asUintN(bits, littleEndian(stream.subarray(size * next++, size * next)));
      expect(plainOf(drawn)).toEqual(tabulate(dtype, shape, piece));
    }));

  test("send packs the low bits, and receive gives them back", () =>
    forRandom(250, (source) => {
      const dtype = source.pick([
        ...RINGS,
        ...RINGS,
        ...RINGS,
        planes,
        planes,
        bool,
        int(16),
        uint(64),
        int(256),
      ]);
      const x = source.tensor<bigint>(dtype, [source.below(4), ...anyShape(source)]);
      const width = () =>
        source.pick([
          valueBits(dtype),
          source.below(valueBits(dtype) + 1),
          source.below(valueBits(dtype) + 1),
        ]);
      const bits = source.pick([width(), Array.from({ length: x.shape[0] }, width)]);
      const payload = run(variant(send), { bits, purpose: "masked", to: "bob" }, x);
      expect(payload).toEqual(payloadOf(x, bits));
      const target = dtype.kind === "ring" && Math.max(...[bits].flat()) <= 64 ? source.pick(RINGS) : dtype;
      const cut = (index: number[]) =>
        BigInt.asUintN(typeof bits === "number" ? bits : bits[index[0]], at(x, index));
      expect(run(variant(receive), { bits, dtype: target, shape: x.shape }, payload)).toEqual(
        tabulate(target, x.shape, cut),
      );
    }));

  test("floats, keys and sizes travel as their bytes", () => {
    const bytes = Uint8Array.from({ length: 16 }, (_, byte) => 17 * byte);
    const floats = (dtype: DType, length: number) => ({ kind: "tensor", dtype, shape: [length] }) as const;
    const cases: [Type, number, number, object][] = [
      [floats(float64, 2), 16, 64, floats(float64, 2)],
      [floats(float32, 3), 12, 32, floats(float32, 3)],
      [keyType, 16, 128, {}],
      [{ kind: "size", variable: "n" }, 8, 64, { variable: "n" }],
    ];
    for (const [type, length, bits, attributes] of cases) {
      const value = { type, bytes: bytes.slice(0, length) };
      const payload = launchOn(variant(send), { bits, purpose: "clear", to: "bob" }, [value]);
      expect(payload.bytes).toEqual(value.bytes);
      expect(launchOn(variant(receive), { bits, ...attributes }, [payload])).toEqual(value);
    }
  });

  test("planes", () =>
    forRandom(60, (source) => {
      const x = source.tensor<bigint>(source.pick(RINGS), anyShape(source));
      const offset = source.pick([0, source.below(valueBits(x.dtype))]);
      const count = 1 + source.below(valueBits(x.dtype) - offset);
      const expected = tabulate(planes, [count, ...x.shape], (index) =>
        bitOf(at(x, index), offset + index[0]),
      );
      expect(run(variant(toPlanes), { offset, count }, x)).toEqual(expected);
    }));

  test("lane_planes", () =>
    forRandom(40, (source) => {
      const x = source.tensor<bigint>(source.pick([...RINGS, bool]), [source.below(4), ...anyShape(source)]);
      expect(run(variant(lanesToPlanes), {}, x)).toEqual(
        tabulate(planes, x.shape, (index) => at(x, index) & 1n),
      );
    }));

  test("pack", () =>
    forRandom(60, (source) => {
      const [dtype, shape] = [source.pick(RINGS), anyShape(source)];
      const count = source.pick([
        1,
        64,
        valueBits(dtype),
        source.below(valueBits(dtype)),
        source.below(valueBits(dtype)),
      ]);
      const x = source.tensor<bigint>(planes, [count, ...shape]);
      const word = (index: number[]) =>
        Array.from({ length: count }, (_, plane) => at(x, [plane, ...index])).reduceRight(
          (sum, bit) => 2n * sum + bit,
          0n,
        );
      expect(run(variant(pack), { dtype }, x)).toEqual(tabulate(dtype, shape, word));
    }));

  test("gates", () =>
    forRandom(60, (source) => {
      const shape = source.pick([anyShape(source), [700 + source.below(1200)]]);
      const some = <T>(least: number, make: () => T) => Array.from({ length: least + source.below(5) }, make);
      const operands = some(1, () => source.tensor<bigint>(planes, [1 + source.below(3), ...shape]));
      const wires = operands.flatMap((x) =>
        Array.from({ length: x.shape[0] }, (_, plane) => (index: number[]) => at(x, index.with(0, plane))),
      );
      const outputs = some(0, () => some(0, () => some(0, () => source.below(wires.length))));
      const expected = tabulate(
        planes,
        [outputs.length, ...shape],
        (index) => outputs[index[0]].filter((inputs) => inputs.every((wire) => wires[wire](index))).length,
      );
      expect(run(variant(gates), { layer: { text: JSON.stringify(outputs), outputs } }, ...operands)).toEqual(
        expected,
      );
    }));

  test("table", () =>
    forRandom(60, (source) => {
      const rows = source.tensor(source.pick(RINGS), [2 ** source.below(9), source.below(4)]);
      const index = source.tensor<bigint>(source.pick(RINGS), anyShape(source));
      const entry = (where: number[]) =>
        at(rows, [Number(at(index, where) % BigInt(rows.shape[0])), where[0]]);
      expect(run(variant(table), {}, rows, index)).toEqual(
        tabulate(rows.dtype, [rows.shape[1], ...index.shape], entry),
      );
    }));

  test("scan", () =>
    forRandom(80, (source) => {
      const rowCount = source.pick([64, 256, 2 ** source.below(12)]);
      const lanes = source.pick([1, 2, 3, 1 + source.below(14)]);
      const rows = source.tensor<bigint>(source.pick(RINGS), [rowCount, lanes]);
      const shape = source.pick([[], [0], [3, 5], [70], lanes * rowCount < 300 ? [2100] : [9]]);
      const index = source.tensor<bigint>(source.pick(RINGS), shape);
      const flags = source.tensor<bigint>(source.pick(RINGS), [Math.ceil(rowCount / 64), ...shape]);
      const combine = source.pick(["sub", "xor"] as const);
      const expected = tabulate(rows.dtype, [lanes, ...shape], (where) => {
        const origin = Number(at(index, where) % BigInt(rowCount));
        let total = 0n;
        for (let word = 0; word < flags.shape[0]; word++) {
          const set = at(flags, where.with(0, word));
          for (let j = 64 * word; j < Math.min(64 * word + 64, rowCount); j++) {
            const row = (combine === "sub" ? origin - j : origin ^ j) & (rowCount - 1);
            if (bitOf(set, j % 64)) total += rows.values[row * lanes + where[0]];
          }
        }
        return total;
      });
      expect(run(variant(scan), { combine }, rows, flags, index)).toEqual(expected);
    }));
});

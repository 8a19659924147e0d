// Tables that protocols index by a masked value, or that one host indexes by its own.
import { ring64 } from "#ir/dtype.ts";
import { ringTensor, type Tensor } from "#ir/tensor.ts";
import { bitsFor, largestOf } from "../bounds.ts";
import { memoise } from "../memoise.ts";
import { exponential, magnitude, multiply, quantise, real } from "./real.ts";
import { CURVES } from "./splines.ts";

/** Row j has only flag j set. */
export const oneHotRows = memoise((bits: number): Tensor => {
  const [size, lanes] = [2 ** bits, Math.ceil(2 ** bits / 64)];
  const words = new BigUint64Array(size * lanes);
  for (let row = 0; row < size; row++) words[row * lanes + (row >> 6)] = 1n << BigInt(row & 63);
  return { dtype: ring64, shape: [size, lanes], bytes: new Uint8Array(words.buffer) };
});

/** e^(sign · j · 2^stepExponent) for `size` values of j from `lowest`, each in row j modulo `size`. */
export const exponentialRows = memoise(
  (lowest: number, size: number, sign: number, stepExponent: number, fraction: number): Tensor => {
    const ratio = exponential(real(-sign, stepExponent));
    const rows = Array<bigint>(size);
    let power = exponential(real(sign * (lowest + size - 1), stepExponent));
    // From the top down, so that tiny entries are not the start of large ones.
    for (let j = lowest + size - 1; j >= lowest; j--) {
      rows[j & (size - 1)] = quantise(power, fraction);
      power = multiply(power, ratio);
    }
    return ringTensor([size, 1], rows);
  },
);

/** A table indexed by the exponent that normalising finds, and the bits that its entries need. */
export interface ExponentTable {
  readonly rows: Tensor;
  readonly width: number;
}

/** Exponents run from 1 to bits + 1. Exponent 0 stands for a zero operand, and gives zero. */
function byExponent(bits: number, entry: (exponent: number) => bigint): ExponentTable {
  const size = 2 ** Math.ceil(Math.log2(bits + 2));
  const entries = Array.from({ length: size }, (_, e) => (e === 0 || e > bits + 1 ? 0n : entry(e)));
  return {
    rows: ringTensor([size, 1], entries),
    width: bitsFor(largestOf(entries.map(magnitude))),
  };
}

/** The normalising factor (15/16) · 2^-e, with bits + 5 fractional bits. */
export const scaleTable = memoise((bits: number) => byExponent(bits, (e) => 15n << BigInt(bits + 1 - e)));

/** A curve at the number that normalising divided by, for an operand with `operandFraction` fractional bits. */
export const unscaleTable = memoise(
  (name: "sqrt" | "log" | "log2", bits: number, operandFraction: number, fraction: number) =>
    byExponent(bits, (e) => quantise(CURVES[name].value(real(16, e - operandFraction) / 15n), fraction)),
);

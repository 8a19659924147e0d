// The operators that Moose's own protocols are made of: words, bits, encodings and randomness.
import { bool, type DType, float32, float64, ring64, ring128, valueBits } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import { div, mul } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { decode } from "#ir/ops/conversions.ts";
import {
  decompose,
  deriveSeed,
  inject,
  sample,
  scaleUp,
  shiftRows,
  topBit,
  truncate,
} from "#ir/ops/foreign.ts";
import { concatenate, indexAxis, slice } from "#ir/ops/indexing.ts";
import { equal, mux, xor } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { key, random } from "#ir/ops/random.ts";
import { expandDims, identity, transpose } from "#ir/ops/rearrange.ts";
import { sum } from "#ir/ops/reductions.ts";
import { constant, fill, shapeOf } from "#ir/ops/sources.ts";
import { field, shiftLeft } from "#ir/ops/words.ts";
import { constantOf, floatTensor, ringTensor } from "#ir/tensor.ts";
import type { Rules, Site } from "./site.ts";
import { axesOf, castTo, scalar } from "./tensor-rules.ts";
import { fixedOf, USUAL_FIXED } from "./types.ts";

const isShared = (site: Site): boolean => site.placement.kind === "replicated";
const flipped = (site: Site, x: NodeId): NodeId => site.add(transpose, { axes: null }, [x]);

function ringOf(site: Site, dtype: DType): DType {
  return dtype.kind === "ring" ? dtype : site.fail(`This op needs a ring, not ${dtype.name}.`);
}

function wordBits(site: Site): number {
  return valueBits(ringOf(site, site.dtypeOf(site.operands[0])));
}

/** Rust takes the amount of a shift modulo the width, and Moose's own exp relies on it. */
function shiftOf(site: Site, name: string, bits: number): number {
  return site.attributes.whole(name) % bits;
}

function shiftedLeft(site: Site, x: NodeId, amount: number): NodeId {
  return isShared(site)
    ? site.add(mul, {}, [x, scalar(site, 1n << BigInt(amount), site.dtypeOf(x))])
    : site.add(shiftLeft, { amount }, [x]);
}

function powersOfTwo(site: Site, dtype: DType, order: "rising" | "falling"): NodeId {
  const powers = Array.from({ length: valueBits(dtype) }, (_, bit) => 1n << BigInt(bit));
  const value = constantOf(ringTensor([powers.length], order === "rising" ? powers : powers.reverse()));
  return castTo(site, site.add(constant, { value }, []), dtype);
}

/** Each bit of a secret is the top bit of a shifted copy, so that all are found in the rounds of one. */
function bitsOf(site: Site, x: NodeId): NodeId {
  if (!isShared(site)) return site.add(decompose, {}, [x]);
  const column = site.add(expandDims, { axes: [-1] }, [flipped(site, x)]);
  const shifted = site.add(mul, {}, [column, powersOfTwo(site, ringOf(site, site.dtypeOf(x)), "falling")]);
  return flipped(site, site.add(topBit, {}, [shifted]));
}

function composed(site: Site, bits: NodeId, dtype: DType): NodeId {
  const words = flipped(site, castTo(site, bits, ringOf(site, dtype)));
  return flipped(site, site.add(dot, {}, [words, powersOfTwo(site, dtype, "rising")]));
}

/** Moose allows only a `max_value` of 1. */
function sampledBits({ attributes, dtype }: Site): number {
  return attributes.has("max_value") ? attributes.whole("max_value", 1, 1) : valueBits(dtype());
}

function sampled(site: Site): NodeId {
  const [shape, seed] = site.operands;
  const [dtype, bits] = [site.dtype(), sampledBits(site)];
  if (dtype !== bool) ringOf(site, dtype);
  const stream = seed === undefined ? `sample ${site.graph.size}` : `sample ${site.identity(seed)}`;
  if (site.isLowered) return site.add(sample, { dtype, bits, stream: site.serial(stream) }, site.operands);
  // Among secret ops no seed travels: the first host to use one draws, and hands the others its draw.
  const drawn = site.once(`${stream} ${dtype.name} ${bits}`, () =>
    castTo(site, site.add(random, { dtype: bits === 1 ? bool : dtype }, [shape]), dtype),
  );
  return site.add(identity, {}, [drawn]);
}

function decoded(site: Site): NodeId {
  const scale = site.attributes.scale();
  const fractional = Math.floor(Math.log2(scale));
  const floats = site.add(decode, { fractional }, site.operands);
  const rest = scale / 2 ** fractional;
  const exact =
    rest === 1
      ? floats
      : site.add(div, {}, [floats, site.add(constant, { value: constantOf(floatTensor([], [rest])) }, [])]);
  return castTo(site, exact, site.type.dtype ?? float64);
}

export const PROTOCOL_RULES: Rules = {
  Shl: [1, (site) => shiftedLeft(site, site.operands[0], shiftOf(site, "amount", wordBits(site)))],
  Shr: [
    1,
    (site) => {
      const offset = shiftOf(site, "amount", wordBits(site));
      const dtype = site.dtypeOf(site.operands[0]);
      return site.add(field, { offset, bits: wordBits(site) - offset, dtype }, site.operands);
    },
  ],
  ShlDim: [
    1,
    (site) => {
      const length = site.attributes.whole("bit_length");
      const amount = site.attributes.whole("amount", 0, length);
      if (!isShared(site)) return site.add(shiftRows, { amount }, site.operands);
      const rows = (count: number): NodeId => site.add(slice, { ranges: [[0, count, 1]] }, site.operands);
      const zeros = site.add(xor, {}, [rows(amount), rows(amount)]);
      return site.add(concatenate, { axis: 0 }, [zeros, rows(length - amount)]);
    },
  ],
  BitExtract: [
    1,
    (site) => {
      const offset = shiftOf(site, "bit_idx", wordBits(site));
      return castTo(
        site,
        offset === 0 ? site.operands[0] : site.add(field, { offset, bits: 1 }, site.operands),
        bool,
      );
    },
  ],
  RingInject: [
    1,
    (site) => {
      const dtype = ringOf(site, site.dtype());
      const position = shiftOf(site, "bit_idx", valueBits(dtype));
      if (position > 0 && !isShared(site)) return site.add(inject, { position, dtype }, site.operands);
      const word = castTo(site, site.operands[0], dtype);
      return position === 0 ? word : shiftedLeft(site, word, position);
    },
  ],
  BitDecompose: [1, (site) => castTo(site, bitsOf(site, site.operands[0]), site.dtype())],
  BitCompose: [1, (site) => composed(site, site.operands[0], site.dtype())],
  Msb: [
    1,
    (site) => {
      const isBits = site.dtypeOf(site.operands[0]) === bool;
      const top = isBits
        ? site.add(indexAxis, { axis: 0, index: -1 }, site.operands)
        : site.add(topBit, {}, site.operands);
      return castTo(site, top, site.dtype());
    },
  ],
  EqualZero: [
    1,
    (site) => {
      const ones = site.add(sum, { axes: [0] }, [castTo(site, site.operands[0], ring64)]);
      return castTo(site, site.add(equal, {}, [ones, scalar(site, 0n, ring64)]), site.dtype());
    },
  ],
  Sign: [
    1,
    (site) => {
      const signs = [-1n, 1n].map((sign) => scalar(site, sign, site.dtypeOf(site.operands[0])));
      return site.add(mux, {}, [site.add(topBit, {}, site.operands), ...signs]);
    },
  ],
  // A fixed-point product is rounded as it is made, so only bare words are left to truncate.
  TruncPr: [
    1,
    (site) => {
      const isFixed = site.dtypeOf(site.operands[0]).kind === "fixed";
      const amount = site.attributes.whole("amount", 0, isFixed ? 126 : wordBits(site) - 2);
      return isFixed || amount === 0
        ? site.add(identity, {}, site.operands)
        : site.add(truncate, { amount }, site.operands);
    },
  ],

  FixedpointEncode: [
    1,
    (site) => {
      const [integral, fractional] = ["integral", "fractional"].map((part) =>
        site.attributes.whole(`${part}_precision`),
      );
      return castTo(site, site.operands[0], fixedOf(integral, fractional, site.at));
    },
  ],
  FixedpointDecode: [
    1,
    (site) => {
      site.attributes.whole("fractional_precision");
      return castTo(site, site.operands[0], site.dtype());
    },
  ],
  RingFixedpointEncode: [
    1,
    (site) => {
      const dtype = site.type.dtype ?? (site.dtypeOf(site.operands[0]) === float32 ? ring64 : ring128);
      return site.add(scaleUp, { scale: site.attributes.scale(), dtype: ringOf(site, dtype) }, site.operands);
    },
  ],
  RingFixedpointDecode: [1, decoded],
  RingFixedpointMean: [
    1,
    (site) => {
      const [axes, dtype] = [axesOf(site.attributes), ringOf(site, site.dtypeOf(site.operands[0]))];
      const ones = site.add(fill, { value: 1n, dtype }, [site.add(shapeOf, {}, site.operands)]);
      const scale = scalar(site, BigInt(site.attributes.scale()), dtype);
      const weight = site.add(div, {}, [scale, site.add(sum, axes, [ones])]);
      return site.add(mul, {}, [site.add(sum, axes, site.operands), weight]);
    },
  ],
  Decrypt: [
    2,
    (site) => {
      const { dtype } = site.type;
      return site.add(decrypt, { dtype: dtype?.kind === "fixed" ? dtype : USUAL_FIXED }, site.operands);
    },
  ],

  PrfKeyGen: [0, (site) => site.add(key, { holders: site.placement.hosts }, [])],
  DeriveSeed: [
    1,
    (site) => {
      const name = `${site.identity(site.operands[0])} ${site.attributes.key("sync_key")}`;
      return site.add(deriveSeed, { stream: site.serial(name) }, site.operands);
    },
  ],
  Sample: [1, sampled],
  SampleSeeded: [2, sampled],
};

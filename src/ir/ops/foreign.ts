// Ops that only files imported from Moose have: its own protocols are made of them.
import { minDim } from "../dim.ts";
import { bool, type DType, float64, valueBits } from "../dtype.ts";
import * as e from "../loops/expressions.ts";
import { denseLayout } from "../loops/layout.ts";
import { drawBlocks } from "../loops/library/chacha.ts";
import { moving } from "../loops/library/moves.ts";
import { access, scalarOf } from "../loops/nest.ts";
import { copy, fillWith, map, mapping } from "../loops/structured.ts";
import { defineOp, TypeFault } from "../op.ts";
import { elementCount } from "../shape.ts";
import { keyType, tensorType } from "../type.ts";
import { ANY, elementwise, reshaped, resolveAxis, targetShape, tensorAt } from "./typing.ts";

export const knownKey = defineOp<{ hex: string }>({
  name: "known_key",
  doc: "A key that is written in the file. Every host gets the file, so it hides nothing.",
  inputs: [],
  infer: () => keyType,
  loops: (_, result, { hex }) => [fillWith(result, BigInt(`0x${hex}`))],
});

/** `stream` numbers the pair of key and label. It becomes the node's serial number, and so the nonce. */
export const deriveSeed = defineOp<{ stream?: number }>({
  name: "derive_seed",
  doc: "A seed made from a key and a label. Hosts that have the key agree on it without talking.",
  inputs: ["key"],
  infer: () => keyType,
  loops: ([secret], result) => [drawBlocks(secret, result, 128)],
});

/** It lowers to a `draw` whose serial number is `stream`. Without a seed it uses a key of its host's own. */
export const sample = defineOp<{ dtype: DType; bits: number; stream: number }>({
  name: "sample",
  doc: "Uniformly random elements, the same on every host that has the seed.",
  inputs: ["shape", "seed"],
  infer: (operands, { dtype }) => tensorType(dtype, targetShape(undefined, operands.slice(0, 1))),
});

/** Messages are checked for privacy in the order of this text. */
export const receipt = defineOp<{ order: string }>({
  name: "receipt",
  doc: "A value that the file sends to this host.",
  inputs: ["x"],
  infer: ([type]) => type,
});

export const scaleUp = defineOp<{ scale: number; dtype: DType }>({
  name: "scale_up",
  doc: "A float as a ring element: scaled, and cut towards zero.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands, { dtype }) => tensorType(dtype, tensorAt(operands, 0, ["float"]).shape),
  loops: (operands, result, { scale }) => [
    map(
      "scale_up",
      operands,
      result,
      ([x, factor]) => e.cast(scalarOf(result.dtype), e.mul(e.cast(float64, x), factor)),
      { parameters: [e.literal(float64, scale)], cost: 4 },
    ),
  ],
});

export const topBit = defineOp({
  name: "top_bit",
  doc: "Whether each word is negative when it is read as signed.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(["ring"], bool),
  loops: mapping("top_bit", ([x]) => e.compare(x, "lt", 0)),
});

/** In the clear it rounds down. A secret must be below a quarter of the ring, and may be rounded up. */
export const truncate = defineOp<{ amount: number }>({
  name: "truncate",
  doc: "Each word, read as signed, divided by a power of two.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands) => tensorAt(operands, 0, ["ring"]),
  loops: (operands, result, { amount }) => [
    map("truncate", operands, result, ([x, by]) => e.shr(x, by), { parameters: [e.index(amount)] }),
  ],
});

export const inject = defineOp<{ position: number; dtype: DType }>({
  name: "inject",
  doc: "Each bit as a word, at the given position.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands, { dtype }) => tensorType(dtype, tensorAt(operands, 0, ["bool"]).shape),
  loops: (operands, result, { position }) => [
    map("inject", operands, result, ([x, by]) => e.shl(e.cast(scalarOf(result.dtype), x), by), {
      parameters: [e.index(position)],
    }),
  ],
});

export const decompose = defineOp({
  name: "decompose",
  doc: "The bits of each word along a new leading axis, lowest first.",
  inputs: ["x"],
  infer: (operands) => {
    const { dtype, shape } = tensorAt(operands, 0, ["ring"]);
    return tensorType(bool, shape && [valueBits(dtype), ...shape]);
  },
  loops: ([x], result) => {
    const length = elementCount(x.shape);
    return [
      {
        name: "decompose",
        extents: [result.shape[0], length],
        accesses: [access(x, [0, 1]), access(result, [length, 1])],
        counters: [{ offset: 0, strides: [1, 0] }],
        body: (b, [word, bit], [position]) =>
          b.store(bit, [0], e.cast(bit.memory.type, e.and(e.shr(e.load(word, 0), position), 1))),
      },
    ];
  },
});

export const shiftRows = defineOp<{ amount: number }>({
  name: "shift_rows",
  doc: "The rows moved up axis 0, with zeros in their place.",
  inputs: ["x"],
  infer: (operands) =>
    reshaped(operands, ["bool"], (shape) => {
      resolveAxis(0, shape.length);
      return shape;
    }),
  loops: ([x], result, { amount }) => {
    const kept = denseLayout(x.shape.with(0, Math.max(x.shape[0] - amount, 0)));
    const offset = amount * elementCount(x.shape.slice(1));
    return [fillWith(result, 0), copy(x, kept, result, { ...kept, offset })];
  },
});

export const diagonal = defineOp({
  name: "diagonal",
  doc: "The elements whose indices are all equal.",
  inputs: ["x"],
  traits: ["moves", "modular"],
  infer: (operands) =>
    reshaped(operands, ANY, (shape) => {
      if (shape.length === 0) throw new TypeFault("needs at least one axis", [0]);
      return [shape.reduce(minDim)];
    }),
  ...moving(({ offset, strides }, shape) => ({ offset, shape, strides: [strides.reduce((a, b) => a + b)] })),
});

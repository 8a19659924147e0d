import { addDims, ceilDivideDim, type Dim, multiplyDims } from "../dim.ts";
import { type DType, uint8 } from "../dtype.ts";
import { readRun, runsOf, writeRun } from "../loops/library/payloads.ts";
import { defineOp } from "../op.ts";
import { elementCount, type Shape } from "../shape.ts";
import { keyType, type Type, tensorType } from "../type.ts";

/** Why a message may be sent. The privacy check holds each message to its claim. */
export type Purpose =
  /** A key of the random generator. */
  | "key"
  /** Hidden by a mask that the receiver does not know. */
  | "masked"
  /** Masked too, and made by the dealer from masks alone. */
  | "dealt"
  /** The last part of a secret that the program reveals to the receiver. */
  | "reveal"
  /** A value that the program moves in the clear. */
  | "clear"
  /** A size that depends on data. */
  | "size";

/** The low bits of each element that travel: one count for all, or one for each position of axis 0. */
export type Widths = number | readonly number[];

export function payloadBits(type: Type, bits: Widths): Dim {
  const shape = type.kind === "tensor" ? type.shape : [];
  if (shape === null) return null;
  if (typeof bits === "number") return multiplyDims(elementCount(shape), bits);
  return multiplyDims(elementCount(shape.slice(1)), bits.reduce<Dim>(addDims, 0));
}

/** Lowering writes this on the receiver; the networking pass splits it into a send and a receive. */
export const transfer = defineOp<{ bits: Widths; purpose: Purpose }>({
  name: "transfer",
  doc: "A value from another host, cut to the bits that count.",
  inputs: ["x"],
  traits: ["unique"],
  infer: ([type]) => type,
});

/**
 * The payload holds the elements end to end, lowest bit first, and zeros up to the next whole byte. A
 * float travels as its bit pattern, a key as one 128-bit element and a size as one 64-bit element.
 */
export const send = defineOp<{ bits: Widths; purpose: Purpose; to: string }>({
  name: "send",
  doc: "Packs the bits that count into a message for another host.",
  inputs: ["x"],
  traits: ["unique"],
  infer: ([type], { bits }) => tensorType(uint8, [ceilDivideDim(payloadBits(type, bits), 8)]),
  loops: ([x], payload, { bits }) => runsOf(x, bits).flatMap((run) => writeRun(x, payload, run)),
});

/** Its operand is the send: the one kind of edge that crosses hosts. It gives a tensor, a size or else a key. */
export const receive = defineOp<{ bits: Widths; dtype?: DType; shape?: Shape | null; variable?: string }>({
  name: "receive",
  doc: "Waits for a message and unpacks it. The bits that did not travel are zero.",
  inputs: ["message"],
  traits: ["unique"],
  infer: (_, { dtype, shape = null, variable }) =>
    dtype ? tensorType(dtype, shape) : variable ? { kind: "size", variable } : keyType,
  loops: ([payload], result, { bits }) =>
    runsOf(result, bits).flatMap((run) => readRun(payload, result, run)),
});

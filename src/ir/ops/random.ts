import type { DType } from "../dtype.ts";
import { drawBlocks } from "../loops/library/chacha.ts";
import { defineOp, TypeFault } from "../op.ts";
import type { Shape } from "../shape.ts";
import { formatType, keyType, tensorType } from "../type.ts";
import { targetShape } from "./typing.ts";

/** The simulator makes it from the run's seed and the node's serial number. `holders` are meant to have it. */
export const key = defineOp<{ holders: readonly string[] }>({
  name: "key",
  doc: "A fresh 128-bit key. Hosts that share it draw the same masks without talking.",
  inputs: [],
  traits: ["unique"],
  infer: () => keyType,
});

/**
 * The ChaCha20 stream of the key, written twice to fill 256 bits, with the node's serial number as the
 * nonce. A ring element takes the next 8 bytes if `bits` is at most 64, and otherwise 16, whichever ring
 * holds it, and is cut to `bits`. Planes take the stream as it comes, padding included. Integers and bools
 * are drawn as ring elements are.
 */
export const draw = defineOp<{ dtype: DType; shape: Shape; bits: number }>({
  name: "draw",
  doc: "Uniformly random elements, the same on every host that holds the key.",
  inputs: ["key"],
  traits: ["unique"],
  infer: ([type], { dtype, shape }) => {
    if (type.kind !== "key") throw new TypeFault(`needs a key, not ${formatType(type)}`, [0]);
    return tensorType(dtype, shape);
  },
  loops: ([secret], result, { bits }) => [drawBlocks(secret, result, bits)],
});

export const random = defineOp<{ dtype: DType }>({
  name: "random",
  doc: "A host's own draw. It is uniform over the dtype, or for fixed point over the whole ring, and the privacy check accepts it as a mask. Floats are uniform from 0 to 1, and hide nothing.",
  inputs: ["shape"],
  traits: ["unique"],
  infer: (operands, { dtype }) => tensorType(dtype, targetShape(undefined, operands)),
});

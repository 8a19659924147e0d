import { mayEqual } from "../dim.ts";
import type { DType } from "../dtype.ts";
import { defineOp, TypeFault } from "../op.ts";
import { formatShape } from "../shape.ts";
import { tensorType } from "../type.ts";
import { alike, broadcast } from "./typing.ts";

export const AES_BITS = 128;
export const NONCE_BITS = 96;

/** Bits lie along axis 0, most significant first: a key has 128, and a ciphertext a nonce and one block. */
export const decrypt = defineOp<{ dtype: DType }>({
  name: "decrypt",
  doc: "Fixed-point values from their AES-128-GCM encryptions. No tag is checked.",
  inputs: ["key", "ciphertext"],
  infer: (operands, { dtype }) => {
    const elements = alike(operands, ["bool"]).map(({ shape }, position) => {
      const bits = position === 0 ? AES_BITS : NONCE_BITS + AES_BITS;
      if (shape && (shape.length === 0 || !mayEqual(shape[0], bits))) {
        const what = position === 0 ? "key" : "ciphertext";
        throw new TypeFault(`needs a ${what} with ${bits} bits on axis 0, not ${formatShape(shape)}`, [
          position,
        ]);
      }
      return tensorType(dtype, shape?.slice(1) ?? null);
    });
    return tensorType(dtype, broadcast(elements));
  },
});

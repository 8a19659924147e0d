// The ops by which values enter and leave a computation. The simulator carries them out itself.
import type { DType } from "../dtype.ts";
import { defineOp, TypeFault } from "../op.ts";
import type { Shape } from "../shape.ts";
import { formatType, type Type, tensorType, unitType } from "../type.ts";

/** Without a dtype it is a string, whose text a call supplies. */
export const input = defineOp<{ name: string; dtype?: DType; shape?: Shape | null; value?: string }>({
  name: "input",
  doc: "An argument of the computation, known only to the host that supplies it.",
  inputs: [],
  infer: (_, { dtype, shape = null, value = null }) =>
    dtype ? tensorType(dtype, shape) : { kind: "string", text: value },
});

/** A logical op has its key as an operand; once lowered, it has it as an attribute. */
function checkKey(key: string | undefined, operands: readonly Type[]): void {
  const position = operands.length - 1;
  if (key === undefined && operands[position].kind !== "string") {
    throw new TypeFault(`needs a string as its key, not ${formatType(operands[position])}`, [position]);
  }
}

export const load = defineOp<{ dtype: DType; shape: Shape | null; key?: string; query?: string }>({
  name: "load",
  doc: "A value from this host's storage.",
  inputs: ["key"],
  infer: (operands, { dtype, shape, key }) => {
    checkKey(key, operands);
    return tensorType(dtype, shape);
  },
});

export const save = defineOp<{ key?: string }>({
  name: "save",
  doc: "Writes a value to this host's storage. It runs only if the computation returns it.",
  inputs: ["value", "key"],
  traits: ["effect"],
  infer: (operands, { key }) => {
    checkKey(key, operands);
    return unitType;
  },
});

export const output = defineOp<{ tag: string }>({
  name: "output",
  doc: "Names a result of the computation, and hands it to this host.",
  inputs: ["value"],
  traits: ["effect"],
  infer: ([type]) => type,
});

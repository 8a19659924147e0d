// Boolean circuits run on bit planes: one for each wire, packed across the elements of a tensor.

import { type DType, planes, ring128 } from "../dtype.ts";
import { circuit, gatherPlanes, packPlanes } from "../loops/library/planes.ts";
import { defineOp } from "../op.ts";
import { tensorType } from "../type.ts";
import { alike, tensorAt } from "./typing.ts";

export const toPlanes = defineOp<{ offset: number; count: number }>({
  name: "planes",
  doc: "A run of bits of each word as bit planes, lowest first.",
  inputs: ["x"],
  infer: (operands, { count }) => {
    const { shape } = tensorAt(operands, 0, ["ring"]);
    return tensorType(planes, shape && [count, ...shape]);
  },
  loops: ([x], result, { offset }) => [gatherPlanes(x, result, offset)],
});

export const lanesToPlanes = defineOp({
  name: "lane_planes",
  doc: "The lowest bit of each element, with one plane for each position of the leading axis.",
  inputs: ["x"],
  infer: (operands) => tensorType(planes, tensorAt(operands, 0, ["ring", "bool"]).shape),
  loops: ([x], result) => [gatherPlanes(x, result)],
});

/** There are at most as many planes as the ring has bits; the bits above them are zero. */
export const pack = defineOp<{ dtype?: DType }>({
  name: "pack",
  doc: "Bit planes as the bits of one word for each element, lowest first.",
  inputs: ["x"],
  infer: (operands, { dtype = ring128 }) =>
    tensorType(dtype, tensorAt(operands, 0, ["planes"]).shape?.slice(1) ?? null),
  loops: ([x], result) => [packPlanes(x, result)],
});

/** One layer of a circuit. */
export interface Gates {
  /** Names the layer: equal texts mean equal gates. */
  readonly text: string;
  /** Each output is an XOR of ANDs, and each AND lists input planes. An empty AND is 1; an empty XOR, 0. */
  readonly outputs: readonly (readonly (readonly number[])[])[];
}

/** Input planes are numbered through all the operands, which have the same shape after axis 0. */
export const gates = defineOp<{ layer: Gates }>({
  name: "gates",
  doc: "One layer of a boolean circuit: each output plane is an XOR of ANDs of input planes.",
  inputs: ["...wires"],
  infer: (operands, { layer }) => {
    const [{ shape }] = alike(operands, ["planes"]);
    return tensorType(planes, shape?.with(0, layer.outputs.length) ?? null);
  },
  loops: (operands, result, { layer }) => [circuit(layer.text, layer.outputs, operands, result)],
});

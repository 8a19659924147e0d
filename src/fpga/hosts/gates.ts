// A layer of gates as a program for one small engine. Wired up, each layer would take thousands of LUTs.
import { planes, uint } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { type Expression, indexType } from "#ir/loops/kernel.ts";
import { join } from "#ir/loops/library/moves.ts";
import { asVectors } from "#ir/loops/library/planes.ts";
import { access, type ExplicitNest, type Nest, type Stored, scratch } from "#ir/loops/nest.ts";
import type { Gates } from "#ir/ops/planes.ts";

// A step is the position of a wire, above these flags.
const ENDS_OUTPUT = 1;
const ENDS_TERM = 2;
const IS_ONE = 4;
const FLAG_BITS = 3;

function stepsOf({ outputs }: Gates, vectors: number): Int32Array {
  const steps: number[] = [];
  for (const terms of outputs) {
    // An output with no term is zero, which is one xor one.
    for (const wires of terms.length > 0 ? terms : [[], []]) {
      if (wires.length === 0) steps.push(IS_ONE);
      for (const wire of wires) steps.push((wire * vectors) << FLAG_BITS);
      steps[steps.length - 1] |= ENDS_TERM;
    }
    steps[steps.length - 1] |= ENDS_OUTPUT;
  }
  return Int32Array.from(steps);
}

const interpret: ExplicitNest["body"] = (b, [steps, wires, output], [count, stride]) => {
  const ones = e.lowBits(uint(128), 128);
  const [term, sum] = [b.let("term", ones), b.let("sum", e.literal(ones.type, 0))];
  const plane = b.let("plane", e.index(0));
  b.for("j", count, (j) => {
    const step = b.let("step", e.load(steps, j));
    const flags = (flag: number): Expression => e.compare(e.and(step, flag), "ne", 0);
    b.assign(term, e.and(term, e.select(flags(IS_ONE), ones, e.load(wires, e.shr(step, FLAG_BITS)))));
    b.if(flags(ENDS_TERM), () => {
      b.assign(sum, e.xor(sum, term));
      b.assign(term, ones);
    });
    b.if(flags(ENDS_OUTPUT), () => {
      b.store(output, [plane], sum);
      b.assign(sum, 0);
      b.assign(plane, e.add(plane, stride));
    });
  });
};

export function programmedGates(layer: Gates, operands: readonly Stored[], result: Stored): Nest[] {
  const vectors = asVectors(result).shape[1];
  const steps = stepsOf(layer, vectors);
  const contents = new Uint8Array(steps.buffer);
  const program: Stored = { place: { bytes: contents.length, contents }, dtype: indexType, shape: [] };
  const count = operands.reduce((total, { shape }) => total + shape[0], 0);
  const wires = operands.length === 1 ? operands[0] : scratch(planes, result.shape.with(0, count));
  return [
    ...(operands.length === 1 ? [] : join(operands, wires, 0)),
    {
      name: "gates",
      extents: [vectors],
      accesses: [access(program, [0]), access(wires, [1]), access(result, [1])],
      parameters: [e.index(steps.length), e.index(vectors)],
      parallel: true,
      body: interpret,
    },
  ];
}

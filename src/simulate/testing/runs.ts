import { fixed } from "#ir/dtype.ts";
import { mul } from "#ir/ops/arithmetic.ts";
import { sigmoid } from "#ir/ops/functions.ts";
import { less } from "#ir/ops/logic.ts";
import { alice, bob, dave, Sketch } from "#pipeline/testing/sketch.ts";

/** Arithmetic and a circuit over many rounds, with a fourth host and two results. */
export function mixedRun(length = 5) {
  const sketch = new Sketch();
  const values = (phase: number) => Array.from({ length }, (_, index) => Math.sin(index + phase));
  const [x, y] = [
    sketch.input(alice, values(0), fixed(14, 23)),
    sketch.input(dave, values(1), fixed(14, 23)),
  ];
  sketch.output(sketch.op(sigmoid, [sketch.op(mul, [x, y])]));
  sketch.output(sketch.op(less, [x, y]), bob);
  return sketch.run();
}

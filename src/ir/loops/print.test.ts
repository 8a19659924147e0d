import { expect, test } from "vitest";
import { float32, int, ring128 } from "../dtype.ts";
import { dot } from "../ops/matrices.ts";
import { Builder } from "./builder.ts";
import * as e from "./expressions.ts";
import { indexType } from "./kernel.ts";
import { coalesced, type Place } from "./nest.ts";
import { kernelOf } from "./nest-kernel.ts";
import { printKernel } from "./print.ts";

test("prints every kind of statement, and tells apart variables of one name", () => {
  const [x, n] = [e.memory("x", float32), e.variable("n", indexType)];
  const kernel = Builder.kernel("example", [x, n], (b) => {
    const weights = b.table("weights", int(12), [3, -4]);
    const body = (i: e.Operand) => {
      const outer = b.let("value", e.load(e.view(x, 1, [n]), i));
      b.while(e.compare(outer, "gt", 0.5), () => {
        const inner = b.let("value", e.mul(outer, e.cast(float32, e.load(weights, e.and(n, 1)))));
        b.if(
          e.isNotANumber(inner),
          () => b.fail("Not a number."),
          () => b.assign(outer, e.unary("sqrt", inner)),
        );
        b.break();
      });
      b.store(e.view(x), [i], outer);
    };
    b.for("i", [e.sub(n, 1), -1, -2], body, { pipeline: 1 });
  });
  expect(printKernel(kernel)).toMatchInlineSnapshot(`
    "kernel example(x: float32[], n: int32):
      weights: int12[2] = [3, -4]
      for i in (n - 1)..-1 by -2 @pipeline(1):
        value: float32 = x[1 + (i * n)]
        while value > 0.5:
          value.1: float32 = value * cast<float32>(weights[n & 1])
          if value.1 != value.1:
            fail 0 "Not a number."
          else:
            value = sqrt(value.1)
          break
        x[i] = value"
  `);
});

test("the kernel of a reduction keeps its sum in a variable", () => {
  const tensor = (place: Place, ...shape: number[]) => ({ place, dtype: ring128, shape });
  const nests = dot.loops?.([tensor(0, 2, 3, 5), tensor(1, 5)], tensor("result", 2, 3), {}) ?? [];
  expect(printKernel(kernelOf(coalesced(nests[1])))).toMatchInlineSnapshot(`
    "kernel dot(m0: int128[], m1: int128[], m2: int128[], n0: int32, n1: int32, s0_0: int32, s0_1: int32, s1_0: int32, s1_1: int32, s2_0: int32, s2_1: int32):
      for i0 in 0..n0:
        total: int128 = m2[i0 * s2_0]
        for i1 in 0..n1:
          x: int128 = m0[(i0 * s0_0) + i1]
          x.1: int128 = m1[(i0 * s1_0) + i1]
          total = total + (x * x.1)
        m2[i0 * s2_0] = total"
  `);
});

test("types are never converted implicitly", () => {
  expect(() => e.add(e.index(1), e.literal(float32, 1))).toThrow(
    "The loop IR needs int32 here, not float32.",
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { formatFloat } from "./format-spec.ts";
import { divideToFloat, exactRatio, INT_OPERATIONS, normaliseInt } from "./numbers.ts";
import { floatRepr } from "./text.ts";

const SEEDED = { seed: 1, numRuns: 2000 };

/** Integers on either side of the widths at which their representation or a fast path changes. */
const integers = fc
  .tuple(
    fc.constantFrom(0n, 16n, 31n, 32n, 52n, 53n, 64n),
    fc.bigInt(-(2n ** 20n), 2n ** 20n),
    fc.constantFrom(1n, -1n),
  )
  .map(([bits, offset, sign]) => sign * (2n ** bits + (offset % 2n === 0n ? offset % 3n : offset)));
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

test("integer operations agree with BigInt and give the canonical form", () => {
  fc.assert(
    fc.property(integers, integers, fc.bigInt(0n, 70n), (a, b, shift) => {
      const expected = { "+": a + b, "-": a - b, "*": a * b, "&": a & b, "|": a | b, "^": a ^ b };
      for (const [symbol, result] of Object.entries(expected)) {
        expect(INT_OPERATIONS[symbol](normaliseInt(a), normaliseInt(b))).toBe(normaliseInt(result));
      }
      expect(INT_OPERATIONS["<<"](normaliseInt(a), Number(shift))).toBe(normaliseInt(a << shift));
      expect(INT_OPERATIONS[">>"](normaliseInt(a), Number(shift))).toBe(normaliseInt(a >> shift));
    }),
    SEEDED,
  );
});

test("floor division leaves a remainder with the divisor's sign", () => {
  fc.assert(
    fc.property(integers, integers, (a, b) => {
      fc.pre(b !== 0n);
      const remainder = ((a % b) + b) % b;
      expect(INT_OPERATIONS["%"](normaliseInt(a), normaliseInt(b))).toBe(normaliseInt(remainder));
      expect(INT_OPERATIONS["//"](normaliseInt(a), normaliseInt(b))).toBe(normaliseInt((a - remainder) / b));
    }),
    SEEDED,
  );
});

test("a quotient of large integers rounds as the hardware's does", () => {
  fc.assert(
    fc.property(fc.maxSafeInteger(), fc.maxSafeInteger(), (a, b) => {
      fc.pre(a !== 0 && b !== 0);
      expect(divideToFloat(BigInt(a) * 7n ** 40n, BigInt(b) * 7n ** 40n)).toBe(a / b);
    }),
    SEEDED,
  );
});

test("a float survives its ratio, its repr and seventeen digits", () => {
  fc.assert(
    fc.property(finite, (x) => {
      expect(divideToFloat(...exactRatio(x)) + 0).toBe(x + 0);
      expect([floatRepr(x), formatFloat(x, ".16e"), formatFloat(x, ".17g")].map(Number)).toEqual([x, x, x]);
    }),
    SEEDED,
  );
});

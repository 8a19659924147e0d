import { expect, test } from "vitest";
import { Gates, ONE, ZERO } from "./yosys-gates.ts";

// Yosys gives the 128-bit table scan 128 copies of one LUT, each on a flip-flop's reset.
test("a gate that clears a register while it is low is copied for each bit", () => {
  const countOf = (choose) => {
    const gates = new Gates("design");
    const condition = gates.logic("xor", gates.opaque(), gates.opaque());
    gates.keep(
      Array.from({ length: 128 }, () => gates.delayed(gates.mux(condition, ...choose(gates.opaque())), ONE)),
    );
    return gates.count().get("design");
  };
  expect(countOf((bit) => [ZERO, bit])).toEqual({ lut: 1, ff: 128 });
  expect(countOf((bit) => [bit, ZERO])).toEqual({ lut: 129, ff: 128 });
});

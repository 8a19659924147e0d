import { expect, test } from "vitest";
import { drive } from "#ir/task.ts";
import { Engine } from "./engine.ts";

const source = `import numpy as np
from pylog import *
@pylog
def clear(a):
    pragma("HLS array_partition variable=a complete")
    a[0] = 0
clear(np.ones(8, np.int32))`;

test("the page hears of an ignored pragma, and a plain run does not", async () => {
  const codes = async (displays: boolean) => {
    const program = { cells: [{ id: "main", source }], seed: 0, simulate: true, displays };
    const { diagnostics } = await drive(new Engine().run(program, () => {}));
    return diagnostics.map(({ code }) => code);
  };
  expect([await codes(true), await codes(false)]).toEqual([["pragma-ignored"], []]);
});

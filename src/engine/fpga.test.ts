import { expect, test } from "vitest";
import { drive } from "#ir/task.ts";
import { Engine } from "./engine.ts";

const kernelWith = (pragma: string) => `import numpy as np
from pylog import *
@pylog
def clear(a):
    pragma("HLS ${pragma}")
    a[0] = 0
clear(np.ones(8, np.int32))`;

test.each(["array_partition variable=a complete", "interface m_axi port=a latency=20"])(
  "the page hears that %s is ignored, and a plain run does not",
  async (pragma) => {
    const source = kernelWith(pragma);
    const codes = async (displays: boolean) => {
      const program = { cells: [{ id: "main", source }], seed: 0, simulate: true, displays };
      const { diagnostics } = await drive(new Engine().run(program, () => {}));
      return diagnostics.map(({ code }) => code);
    };
    expect([await codes(true), await codes(false)]).toEqual([["pragma-ignored"], []]);
  },
);

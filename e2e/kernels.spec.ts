import { expect, hoverOver, openProgram, test } from "./support/page.ts";

const PROGRAM = `import numpy as np
from parakeet import jit

@jit
def trim(table):
    return table[1:, :3]

trim(np.ones((4, 5)))
`;

test("a kernel's name shows its inferred shapes", async ({ page }) => {
  await openProgram(page, PROGRAM);
  const hover = await hoverOver(page, "def trim", 45, "trim: (x0, x1) → (x0 - 1, 3)");
  await expect(hover).toContainText("table: float64");
});

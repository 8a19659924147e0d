import { expect, openProgram, test } from "./support/page.ts";

const PROGRAM = `import numpy as np
from parakeet import jit

@jit
def trim(table):
    return table[1:, :3]

trim(np.ones((4, 5)))
`;

test("a kernel's name shows its inferred shapes", async ({ page }) => {
  await openProgram(page, PROGRAM);
  await page.locator(".view-line", { hasText: "def trim" }).hover({ position: { x: 45, y: 8 } });
  const hover = page.locator(".monaco-hover:visible");
  await expect(hover).toContainText("trim: (x0, x1) → (x0 - 1, 3)");
  await expect(hover).toContainText("table: float64");
});

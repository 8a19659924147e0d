import { expect, test } from "vitest";
import { runKernels } from "./testing/run.ts";

const SPECIAL =
  "[np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 5e-324, 1e-310, 709.7, 709.8, -745.1, -745.2, 1e308, -1e308]";

test.each([
  ["exp", "rng.uniform(-750, 750, 2000), rng.normal(size=2000)", Math.exp],
  ["log", "2.0 ** rng.uniform(-1074, 1024, 2000), rng.uniform(0.5, 2, 2000)", Math.log],
])(
  "%s is within a last place of JavaScript's, and the same in lanes as alone",
  async (name, samples, oracle) => {
    const { stdout, diagnostics } = await runKernels(`
rng = np.random.default_rng(0)
xs = np.concatenate([${SPECIAL}, ${samples}])
together, alone = jit(lambda xs: np.${name}(xs)), jit(lambda x: np.${name}(x))
for x, y in zip(xs, together(xs)):
    print(x, y, alone(x))`);
    expect(diagnostics).toEqual([]);
    const rows = stdout.trim().replaceAll("inf", "Infinity").split("\n");
    expect(rows).toHaveLength(4015);
    for (const row of rows) {
      const [x, together, alone] = row.split(" ").map(Number);
      const expected = oracle(x);
      expect(together, row).toBe(alone);
      if (Object.is(together, expected)) continue;
      const lastPlace = Math.max(Number.MIN_VALUE, 2 ** (Math.floor(Math.log2(Math.abs(expected))) - 52));
      expect(Math.abs(together - expected) / lastPlace, row).toBeLessThanOrEqual(1);
    }
  },
);

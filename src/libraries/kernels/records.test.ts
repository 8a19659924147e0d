import { afterEach, expect, test, vi } from "vitest";
import { Engine } from "#engine/engine.ts";
import { withoutChecks } from "#ir/loops/checks.ts";
import { printKernel } from "#ir/loops/print.ts";
import { runKernels } from "./testing/run.ts";

afterEach(() => vi.restoreAllMocks());

async function compiledOf(source: string) {
  const { records, diagnostics } = await runKernels(source);
  expect(diagnostics).toEqual([]);
  return records.map(({ compiled }) => compiled);
}

test.each([
  ["m[1:, :3]", "(x0 - 1, 3)"],
  ["m.T", "(x1, x0)"],
  ["m.ravel()", "(x0*x1,)"],
  ["v[::-1]", "(x2,)"],
  ["v[::2]", "(floordiv(x2 + 1, 2),)"],
  ["v[1:99]", "(x2 - 1,)"],
  ["np.zeros((k, 2 * k + 1))", "(x3, 2*x3 + 1)"],
  ["[m, m]", "(2, x0, x1)"],
  ["parakeet.allpairs(np.add, m, m[1:])", "(x0, x0 - 1, x1)"],
  ["[v[i : i + 3] for i in range(len(v) - 2)]", "(x2 - 2, 3)"],
  ["v[1:] if v[0] > 0 else v[:-1]", "(x2 - 1,)"],
  ["m[1:] if v[0] > 0 else m", "(?, x1)"],
  ["(lambda part: lambda a: a[part])(slice(k, None))(v)", "(x2 - x3,)"],
  ["v[v > 0]", "(?,)"],
  ["m.sum()", "scalar"],
  ["1 if v[0] else 1", "1"],
  ["1 if v[0] else 2", "scalar"],
  ["(m.size - k, m[0])", "tuple[x0*x1 - x3, (x1,)]"],
])("the shape of %s is %s", async (expression, shape) => {
  const [{ signature }] = await compiledOf(
    `jit(lambda m, v, k: ${expression})(np.ones((4, 5)), np.ones(7), 2)`,
  );
  expect(signature).toBe(`(x0, x1), (x2,), x3 → ${shape}`);
});

test("@jit compiles for dtypes and ranks, and again only where a size breaks what was proved", async () => {
  const calls = ["5", "9", "(2, 2)", "6, 'int8'", "0", "7"].map((args) => `f(np.ones(${args}))`);
  const { records } = await runKernels(`f = jit(lambda x: x[1:] * 2)\n${calls.join("\n")}`);
  expect(records.map(({ compiled, calls }) => [compiled.resultShape, calls])).toEqual([
    ["(x0 - 1,)", 3],
    ["(x0 - 1, x1)", 1],
    ["(x0 - 1,)", 1],
    ["(0,)", 1],
  ]);
});

test("adverbs and array expressions fuse into one loop with no checks and no temporaries", async () => {
  const [{ kernel }] = await compiledOf(`
@jit
def f(x, y):
    gaps = parakeet.map(lambda a, b: a - b, x, y * 2)
    return parakeet.reduce(parakeet.add, gaps * gaps, init=0.0)
f(np.ones(4), np.ones(4))`);
  expect(printKernel(kernel)).toMatchInlineSnapshot(`
    "kernel f(x: float64[], x_size0: int32, y: float64[], y_size0: int32, result: float64[]):
      total: float64 = 0
      for i in 0..x_size0:
        total = total + ((x[i] - (y[i] * 2)) * (x[i] - (y[i] * 2)))
      result[0] = total"
  `);
});

test("checks that follow from loop bounds and conditions are dropped", async () => {
  const [{ kernel }] = await compiledOf(`
@jit
def f(a, table, octets):
    for i in range(len(a)):
        for j in range(i + 1):
            if j != 0 and i + 1 < len(a):
                a[i + 1, i - j] += a[j - 1, min(j + 2, len(a) - 1)] + table[octets[i]] + table[int(octets[j]) * 7 % 256]
f(np.ones((4, 4)), np.ones(256), np.ones(4, np.uint8))`);
  expect(kernel.faults).toEqual([]);
});

test("a @pylog kernel carries its options, ports, pragmas and spans", async () => {
  const source = `
TABLE, state = np.arange(4, dtype=np.int32), np.zeros(1, np.int32)
@pylog(board="ultra96", freq=150, tool="yosys")
def f(a, n):
    pragma("HLS INTERFACE ap_memory port=a")
    def look_up(k):
        pragma("HLS inline off")
        return TABLE[k]
    local = np.empty((2, 8), pl_fixed(8, 3, AP_RND, AP_SAT))
    pragma("HLS array_partition variable=local cyclic factor=2 dim=2")
    for i in range(n).pipeline(2).unroll(4):
        pragma("HLS dependence variable=a inter false")
        state[0] += look_up(a[i])
        local[0, 0] = i
f(np.zeros(8, np.int8), 5)`;
  const { records } = await runKernels(source);
  const [{ compiled, scalars, contents }] = records;
  expect(compiled.target).toEqual({ board: "ultra96", freq: 150, tool: "yosys" });
  expect(compiled.ports.map(({ parameter, role, isWritten }) => [parameter.name, role, isWritten])).toEqual([
    ["a", "argument", false],
    ["n", "argument", false],
    ["state", "global", true],
    ["TABLE", "global", false],
  ]);
  expect([[...scalars.values()], contents.size]).toEqual([[5n], 3]);
  expect(compiled.pragmas).toMatchObject([
    { kind: "interface", mode: "ap_memory", port: { name: "a" } },
    { kind: "array_partition", memory: { name: "local" }, type: "cyclic", factor: 2, dim: 2 },
    { kind: "pipeline", ii: 2 },
    { kind: "unroll", factor: 4 },
    { kind: "dependence", type: "inter", dependent: false },
    { kind: "inline", off: true },
  ]);
  const [loop] = withoutChecks(compiled.kernel).body;
  expect(loop).toMatchObject({
    kind: "for",
    hints: { pipeline: 2, unroll: 4 },
    at: { start: source.indexOf("for i") },
  });
  expect(printKernel(withoutChecks(compiled.kernel))).not.toContain("fail");
});

test("a schedule orders the loops of a plmap", async () => {
  const [{ kernel }] = await compiledOf(
    "pylog(lambda a: plmap(abs, a, schedule=[('interchange', 0, 1), ('tile', 0, 4)]))(np.ones((6, 20)))",
  );
  expect(printKernel(kernel).match(/0\.\.\d+/g)).toEqual(["0..5", "0..4", "0..6"]);
});

test("an edit that only moves a kernel compiles no WebAssembly, and its error moves with it", async () => {
  const engine = new Engine();
  const source = "@jit\ndef f(x):\n    return x[31337]\nf(np.ones(3))";
  await runKernels(source, engine);
  const modules = vi.spyOn(WebAssembly, "Module");
  const { diagnostics } = await runKernels(`# A remark.\n\n${source}`, engine);
  expect(diagnostics).toMatchObject([{ line: 5, text: "x[31337]" }]);
  expect(modules).not.toHaveBeenCalled();
  expect(engine.runtime.arena.liveBytes).toBe(0);
});

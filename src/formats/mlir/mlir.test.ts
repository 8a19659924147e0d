// What can be checked without MLIR's tools. peers/mlir.test.ts runs the exports.
import { expect, test } from "vitest";
import { float32, float64, int } from "#ir/dtype.ts";
import { drive } from "#ir/task.ts";
import { runPlaced } from "#libraries/kernels/placed/testing/run.ts";
import { runKernels } from "#libraries/kernels/testing/run.ts";
import { exportMlir } from "#pipeline/mlir-export.ts";
import { kernelToMlir } from "./kernel.ts";
import { numberText } from "./syntax.ts";

test("numbers are spelt as MLIR reads them", () => {
  const floats = [1, 1e-7, 1.5e300, -0, -Infinity].map((value) => numberText(float64, value));
  expect(floats).toEqual(["1.0", "1.0e-7", "1.5e+300", "-0.0", "0xFFF0000000000000"]);
  expect([numberText(float32, Infinity), numberText(int(8), 255n)]).toEqual(["0x7F800000", "-1"]);
});

test("an OpDSL op is a linalg.generic with its own maps", async () => {
  const { records } = await runKernels(`
from opdsl import *
@linalg_structured_op
def pool(X=TensorDef(T, S.L), W=TensorDef(T, S.K, index_dims=[D.k]), Y=TensorDef(T, S.P, output=True)):
    Y[D.p] += X[D.p * 2 + D.k]
pool(np.ones(9), np.ones(3), outs=[np.ones(4)])`);
  const text = kernelToMlir(records[0]);
  expect(text).toContain(
    "affine_map<(d0, d1) -> (d0 * 2 + d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>",
  );
  expect(text).toContain('iterator_types = ["parallel", "reduction"]');
});

test("a loop whose turns depend on one another is not called parallel", async () => {
  const { records } = await runKernels(`
@pylog
def shift(a):
    for i in range(1, 8):
        a[i] = a[i - 1] + 1
@pylog
def spread(a, b):
    for i in range(4):
        for j in range(4):
            a[i + j] = b[i] - b[j]
shift(np.ones(8)), spread(np.ones(8), np.ones(4))`);
  const [shift, spread] = records.map((record) => kernelToMlir(record));
  expect(shift).not.toContain("linalg.generic");
  expect(spread).toMatch(/scf\.for %i .*iterator_types = \["parallel"\]/s);
});

test("a kernel's data is written only on request, and overlapping arguments are refused", async () => {
  const { records } = await runKernels(`
TABLE = np.array([111.5])
@jit
def f(x, y, k):
    y[:] = x * k + TABLE[0]
x = np.array([222.5, 1])
f(x, np.zeros(2), 333.5), f(x, x[::-1], 1.0)`);
  expect(kernelToMlir(records[0])).not.toMatch(/111|222|333|@main/);
  expect(kernelToMlir(records[0], true).match(/111\.5|222\.5|333\.5/g)).toHaveLength(3);
  expect(() => kernelToMlir(records[1])).toThrow("arguments that share elements");
});

test("a computation's inputs, keys and file constants are written only on request", async () => {
  const { evaluations } = await runPlaced(
    `on(rep, lambda x: x * x, np.array([222.5]))
table = np.loadtxt("t.csv")
on(rep, jit(lambda x: x * table), np.ones(2))`,
    { files: { "t.csv": "1.5\n2.5\n" } },
  );
  const [plain, fromFile] = evaluations;
  const text = await drive(exportMlir(plain, {}));
  expect(text).toMatch(/func\.func @alice\.round0\(.*%a: tensor<1xf64>/);
  expect(text).not.toMatch(/222|@main|dense<-?\d{20,}> : tensor<i128>/);
  expect(await drive(exportMlir(plain, { withData: true }))).toMatch(/dense<\[222\.5\]>/);
  expect(await drive(exportMlir(plain, { host: "alice" }))).not.toContain("@bob.");
  expect(() => exportMlir(fromFile, {})).toThrow("This constant comes from t.csv");
});

test("users' names stay text", async () => {
  const { evaluations } = await runPlaced(`
odd = pm.host_placement('x"\\n}\\u2028é')
def c(a: pm.Argument(odd, dtype=pm.float64)):
    with odd:
        return {"\\nreturn": a + a}
c.__name__ = "c\\n}"
pm.LocalMooseRuntime([odd.name]).evaluate_computation(pm.computation(c), {"a": 1.0})`);
  const text = await drive(exportMlir(evaluations[0], { withData: true }));
  expect(text).toContain('func.func @"x\\22\\0A}\\E2\\80\\A8\\C3\\A9.round0"(');
  expect(text.match(/^\}/gm)).toHaveLength(text.match(/^func\.func .*\{$/gm).length);
  expect(text).not.toMatch(/^return/m);
});

import { describe, expect, test } from "vitest";
import { drive } from "#ir/task.ts";
import { Interpreter } from "#python/interpreter.ts";
import manual from "../../../docs/numpy.md?raw";
import { HOSTED_FROM } from "./core/host.ts";
import { modules, runNumPy } from "./testing/run.ts";
import { UFUNCS } from "./ufuncs/table.ts";
import { names as upstream } from "./upstream-names.json";

describe("the support table", () => {
  const listed = new Map<string, string[]>();
  for (const [, owner, names] of manual.matchAll(/^\| `(numpy[\w.]*)` +\|[^|]*\| (\w[\w ]*?) +\|$/gm)) {
    listed.set(owner, [...(listed.get(owner) ?? []), ...names.split(" ")]);
  }

  test("has every module", () => {
    expect([...listed.keys()]).toEqual(
      expect.arrayContaining(Object.keys(modules).filter((name) => name !== "numpy.lib")),
    );
  });

  test.each([...listed])("lists exactly what %s has", async (owner, names) => {
    const { stdout } = await runNumPy(
      `print(*[name for name in dir(${owner.replace("numpy", "np")}) if name[0] != "_"])`,
    );
    expect(stdout.trim().split(" ")).toEqual(names.toSorted());
    expect(upstream[owner].split(" ")).toEqual(expect.arrayContaining(names));
  });
});

describe("refuses by name, at the line", () => {
  test.each([
    ["np.fft", "numpy.fft"],
    ["np.linalg.tensorsolve", "numpy.linalg.tensorsolve"],
    ["np.ones(2).tofile", "numpy.ndarray.tofile"],
    ["np.random.default_rng().vonmises", "numpy.random.Generator.vonmises"],
    ["np.array([1j])", "complex numbers"],
    ['np.zeros(1, "M8[s]")', "The dtype 'M8[s]'"],
    ['np.zeros(1, [("x", int)])', "A structured dtype"],
    ["np.cov([1, 2], aweights=[1, 2])", "The argument 'aweights' of cov()"],
    ["np.var([1, 2], correction=1)", "The argument 'correction' of var()"],
    ["np.linalg.eig([[0, -1], [1, 0]])", "complex eigenvalues"],
  ])("%s", async (text, name) => {
    const { diagnostic, underlined } = await runNumPy(text);
    expect(diagnostic?.code).toBe("unsupported");
    expect(diagnostic?.message).toContain(name);
    expect(underlined).toBe(text);
  });

  test("and tells a slip or an old name from a gap", async () => {
    expect((await runNumPy("np.zeroes")).diagnostic?.hint).toContain("zeros");
    expect((await runNumPy("np.float")).diagnostic?.hint).toBe("NumPy 2 has np.float64 in its place.");
  });
});

test.each([
  "np.zeros((10**5, 10**5))",
  "np.arange(1e12)",
  "np.arange(10**5)[:, None] + np.arange(10**5)",
  "np.ones((10**5, 1)) @ np.ones((1, 10**5))",
  "np.broadcast_to(1, (10**6, 10**6)).sum()",
  "np.broadcast_to(1, (10**6, 10**6)).tolist()",
  "np.ones((2, 2))[np.zeros((10**5, 1), int), np.zeros(10**5, int)]",
  "np.tile([1], 10**12)",
  "np.bincount([10**12])",
  "np.random.permutation(10**12)",
  "np.random.default_rng().normal(size=10**12)",
])("%s is past a limit, which no `except` hides", async (text) => {
  const { diagnostic, underlined } = await runNumPy(`try:\n    ${text}\nexcept Exception:\n    pass`);
  expect(diagnostic?.message).toContain("limit");
  expect(text).toContain(underlined);
});

test.each([
  ["x = np.ones(10**6)", "np.hypot(x, x)"],
  ["x = np.ones(10**6)", "x.cumsum()"],
  ["x = np.arange(10**6)", "x.argsort()"],
  ["x = np.eye(150) + 1; la = np.linalg", "la.inv(x)"],
  ["x = np.ones(2000)", "np.convolve(x, x)"],
  ["rng = np.random.default_rng(0)", "rng.random(200_000)"],
])("after %s, %s pauses as it goes", async (setUp, text) => {
  const python = new Interpreter({ modules });
  await drive(python.run({ id: "set-up", text: `import numpy as np\n${setUp}` }));
  expect([...python.run({ id: "work", text })].length).toBeGreaterThan(20);
});

describe("runs are independent", () => {
  const probe =
    "print(np.array([1 / 3]), np.geterr(), np.random.rand(), np.random.default_rng().random(), np.pi)";

  test("of what an earlier one set", async () => {
    const before = await runNumPy(probe);
    await runNumPy("np.set_printoptions(precision=1); np.seterr(all='ignore'); np.random.seed(5); np.pi = 3");
    expect((await runNumPy(probe)).stdout).toBe(before.stdout);
  });

  test("and unseeded generators follow the run's seed, each with a stream of its own", async () => {
    const draws =
      "print(np.random.rand(), np.random.default_rng().random(), np.random.default_rng().random())";
    const outputs = await Promise.all([1, 2].map(async (seed) => (await runNumPy(draws, { seed })).stdout));
    expect(new Set(outputs.flatMap((output) => output.trim().split(" "))).size).toBe(6);
  });
});

test("a runtime warning points at its operation, once", async () => {
  const { warnings, stdout } = await runNumPy("for _ in range(2):\n    print(np.ones(1) / 0)");
  expect(stdout).toBe("[inf]\n[inf]\n");
  expect(warnings.map(({ message }) => message)).toEqual([
    "RuntimeWarning: divide by zero encountered in divide",
  ]);
});

test("large arrays, which run as WebAssembly, agree with small ones", { timeout: 60_000 }, async () => {
  const names = [...new Set(UFUNCS.values())]
    .filter(({ definition }) => definition.ops)
    .map(({ name }) => name);
  const { diagnostic, stdout } = await runNumPy(`
np.seterr(all="ignore")
rng = np.random.default_rng(0)
def pieces(f, *arrays):
    return np.concatenate([f(*[a[at : at + 100] for a in arrays]) for at in range(0, ${HOSTED_FROM}, 100)])
compared = set()
for dtype in map(np.dtype, "? i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split()):
    words = rng.integers(0, 2**64, (2, ${HOSTED_FROM}), dtype="u8")
    x, y = (words / 2**64 if dtype.kind == "f" else words % 2 if dtype == bool else words).astype(dtype)
    for name in ${JSON.stringify(names)}:
        f = getattr(np, name)
        operand = x + 1 if name == "arccosh" else x
        for g in [lambda a, b: f(a)] if f.nin == 1 else [f, lambda a, b: f(a, dtype.type(2))]:
            try:
                whole = g(operand, y)
            except (TypeError, ValueError):
                continue
            np.testing.assert_array_equal(whole, pieces(g, operand, y), f"{name} {dtype}", strict=True)
            compared.add(name)
    for target in "? i1 u2 i8 f4 f8".split():
        np.testing.assert_array_equal(x.astype(target), pieces(lambda a: a.astype(target), x), f"{dtype} as {target}")
print(len(compared))`);
  expect(diagnostic).toBeUndefined();
  expect(Number(stdout)).toBe(names.length);
});

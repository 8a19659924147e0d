// Each kernel is compared with the evaluator running its own source on NumPy's arrays.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runPlaced } from "./testing/run.ts";

const KERNELS = {
  "a matrix product": `
def f(a, b):
    c = np.zeros((a.shape[0], b.shape[1]))
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            for k in range(a.shape[1]):
                c[i, j] += a[i, k] * b[k, j]
    return c
args = lambda n: (rng.normal(size=(n, 7)), rng.normal(size=(7, 3)))`,
  "a stencil with a table": `
weights = np.array([0.25, 0.5, -1.0])
def f(x):
    y = x.copy()
    for i in range(1, len(x) - 1):
        y[i] = x[i - 1] * weights[0] + x[i] * weights[1] + x[i + 1] * weights[2] + 1.0
    return y
args = lambda n: (rng.normal(size=n),)`,
  "choices and functions": `
def f(x, y):
    return np.where(x > y, np.exp(x), np.sqrt(np.abs(y))) / (2.0 + np.tanh(x)), x <= 0.25
args = lambda n: (rng.normal(size=n), rng.normal(size=n))`,
  "extremes and counts": `
def f(x):
    best, count, rest = -np.inf, 0, 10.0
    for i in range(len(x) - 1, -1, -1):
        best = max(best, x[i])
        count += 1 if x[i] > 0 else 0
        rest -= x[i]
    return best, count, rest, np.min(x)
args = lambda n: (rng.normal(size=n),)`,
  "running totals": `
def f(x):
    total, peak, out = 0.0, x[0], np.empty_like(x)
    for i in range(len(x)):
        total += x[i]
        peak = max(peak, total)
        out[i] = peak - total
    return out
args = lambda n: (rng.normal(size=n),)`,
  "a triangle of integers": `
def f(a, x):
    out = np.zeros_like(x)
    for i in range(len(x)):
        for j in range(i + 1):
            if (i + j) % 5 == 4:
                continue
            out[i] += a[i, j] * x[j]
    return out
args = lambda n: (rng.integers(-99, 99, (n, n)), rng.integers(-99, 99, n))`,
  "NumPy's routines": `
def f(x):
    inside = x[0] > -1 and x[1] < 1 or not x[2] > 0
    return np.argmax(x), np.clip(x, -0.5, 0.5), np.mean(x), np.dot(x, x), np.any(x > 1), np.cumsum(x)[-3:], inside, np.std(x)
args = lambda n: (rng.normal(size=n // 16 + 3),)`,
  "the last match and the first": `
def f(x):
    last, first = -1, -1
    for i in range(len(x)):
        last = i if x[i] > 0.5 else last
        first = first if x[-1 - i] < 0.5 else len(x) - 1 - i
    return last, first, np.argmin(x)
args = lambda n: (rng.normal(size=n),)`,
  "arrays made afresh in a loop": `
def f(u):
    for _ in range(3):
        u = (u + u[::-1] * 0.5) / 2
    return u
args = lambda n: (rng.normal(size=n),)`,
  "distances between rows": `
def f(a):
    return np.array([np.sum((row - a[0]) ** 2) for row in a])
args = lambda n: (rng.normal(size=(n, 6)),)`,
};

describe.each(Object.entries(KERNELS))("%s", (_, source) => {
  test("is one node for each result on a host, and ops on whole tensors on secrets", async () => {
    const run = await runPlaced(`${source}\nfor n in (16, 256): agree(jit(f), *args(n), expected=f)`);
    expect(run.error).toBeUndefined();
    expect(run.isPrivate).toBe(true);
    const [onHost, small, , large] = run.graphs;
    expect(onHost.filter((name) => name === "f")).toHaveLength(
      onHost.filter((name) => name === "output").length,
    );
    expect(small).not.toContain("f");
    // Sixteen times the elements. Only running totals and choices need more ops for them, by a power of the logarithm.
    expect(large.length).toBeLessThanOrEqual(6 * small.length);
  });
});

test("a product of matrices in loops costs what pm.dot does", async () => {
  const { summaries, error } = await runPlaced(`${KERNELS["a matrix product"]}
on(rep, jit(f), *args(9)), on(rep, pm.dot, *args(9))`);
  expect(error).toBeUndefined();
  const [{ cost }, { cost: builtIn }] = summaries;
  expect(cost).toMatchObject({ bytes: builtIn.bytes, messages: builtIn.messages, rounds: builtIn.rounds });
});

test("random straight-line loops agree on secrets", async () => {
  const leaf = fc.constantFrom("x[i]", "x[n - 1 - i]", "y[(3 * i) % n]", "y[0]", "s", "out[i - 1]", "i", "3");
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc
        .tuple(tie("term"), fc.constantFrom("+", "+", "-", "*"), tie("term"))
        .map((parts) => `(${parts.join(" ")})`),
      fc
        .tuple(fc.constantFrom("max", "min"), tie("term"), tie("term"))
        .map(([f, x, y]) => `${f}(${x}, ${y})`),
      fc.tuple(leaf, leaf, tie("term"), leaf).map(([a, b, x, y]) => `(${x} if ${a} < ${b} else ${y})`),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(term, term, async (first, second) => {
      const { error } = await runPlaced(`
def f(x, y):
    n, s, out = len(x), x[0], np.zeros_like(x)
    for i in range(n):
        s = s + ${first}
        out[i] = ${second}
    return out, s
x, y = rng.integers(-3, 4, (2, 5))
with np.errstate(all="ignore"):
    for got, wanted in zip(on(rep, jit(f), x, y), f(x, y)): assert np.array_equal(got, wanted)`);
      expect(error).toBeUndefined();
    }),
    { seed: 6, numRuns: 25 },
  );
}, 60_000);

test("a PyLog kernel's stores reach the traced value, and not the ops before them", async () => {
  const { error } = await runPlaced(`
@pylog
def scale(x, gain, out):
    out[:] = plmap(lambda p: p * gain, x)
    out[0] += 1

def use(x):
    out = np.ones_like(x)
    before = out + x
    scale(x, 2.5, out)
    scale(out.copy(), 2, out)
    return out, before
agree(use, rng.normal(size=6))`);
  expect(error).toBeUndefined();
});

test("None, text, Ellipsis, slices and integers are constants of the code", async () => {
  const { error } = await runPlaced(`
def f(x, part, dots, mode, bias, n):
    y = x[dots, part][None] if mode == "rows" else x
    return np.ones(n) * y.sum() if bias is None else y + bias
use = lambda f: lambda x: f(x, slice(None, None, -2), ..., "rows", None, 3)
agree(use(jit(f)), rng.normal(size=(2, 5)), expected=use(f))`);
  expect(error).toBeUndefined();
});

test("two kernels of one name never share code or results", async () => {
  for (const step of [1, 2]) {
    const { stdout } = await runPlaced(
      `print(on(alice, jit(lambda x: x + ${step}), np.arange(2))[0], on(alice, jit(lambda x: x * 7), np.arange(2))[0])`,
    );
    expect(stdout).toBe(`[${step} ${step + 1}] [0 7]\n`);
  }
});

const BRANCHY = `
@jit
def f(x, k):
    steps, v = 0, x[0]
    while v > 0.01:
        v, steps = v / 2, steps + 1
    return steps + x[k[0]]
`;

test("on a host, control flow and indices may follow the data", async () => {
  const { error } = await runPlaced(
    `${BRANCHY}agree(f, np.array([9.0, 4]), np.array([-1]), expected=f.fn, placements=[alice])`,
  );
  expect(error).toBeUndefined();
  const failed = await runPlaced(
    `${BRANCHY}on(alice, lambda x, k: f(x, k), np.array([9.0, 4]), np.array([2]))`,
  );
  expect(failed.error).toMatchObject({
    message: "In f, at x[k[0]]: index 2 is out of bounds for axis 0 with size 2",
    text: "f(x, k)",
  });
});

test.each([
  ["if x[0] > 0:\n        x[1] = 0", /^This condition depends on a secret/, "if x[0] > 0"],
  ["while x[0] > 1:\n        x[0] /= 2", /^How often this loop turns depends on a secret/, "while x[0] > 1"],
  ["for i in range(k[0]):\n        x[0] += 1", /depends on a secret/, "for i in range(k[0])"],
  ["x[0] = x[k[0]]", /^An index here depends on a secret/, "x[0] = x[k[0]]"],
  ["x[0] = np.sin(x[1])", /^There is no protocol for sin of a secret/, "x[0] = np.sin(x[1])"],
  ["k[0] = k[0] // 3", /^There is no protocol for integer division/, "k[0] = k[0] // 3"],
])("on secrets, %j is refused at its line", async (line, message, text) => {
  for (const decorator of ["jit", "pylog"]) {
    const { error } = await runPlaced(`
@${decorator}
def f(x, k):
    x[1] += 1
    ${line}
    return x
on(rep, lambda x, k: f(x, k), np.ones(3), np.array([1]))`);
    expect(error.message).toMatch(message);
    expect(error.text.startsWith(text)).toBe(true);
    expect(error.noted).toContain("f(x, k)");
  }
});

test.each([
  ["put(x, np.zeros(3))", "put writes to out, which is a NumPy array"],
  ["put(x, np.zeros_like(x)[::-1])", "which is a view of another traced value"],
  ["put(x, x)", "also given as another argument"],
  ["remember(x)", "keeps no state between calls"],
  ["jit(lambda x: x[x > 0])(x)", "depends on data"],
  ["pylog(lambda x, t: x[0] + t[0])(x, np.zeros(2, pl_fixed(8, 3)))", "a computation has no dtype for"],
])("%s is refused", async (call, message) => {
  const { error } = await runPlaced(`
state = np.zeros(3)
@jit
def put(x, out):
    out[:] = x
@jit
def remember(x):
    state[:] = x
on(alice, lambda x: ${call}, np.ones(3))`);
  expect(error.message).toContain(message);
});

test("a float must be cast before a kernel shares it", async () => {
  const { error } = await runPlaced(`
@pm.computation
def c(x: Floats(alice, shape=3)):
    with rep:
        return jit(lambda x: x * x)(x)`);
  expect(error.code).toBe("float-without-cast");
});

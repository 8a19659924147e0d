import fc from "fast-check";
import { expect, test } from "vitest";
import { substituteDim } from "#ir/dim.ts";
import { OVERFLOWS, ROUNDINGS } from "#ir/loops/formats.ts";
import { randomKernel, randomShaping } from "./testing/random-kernels.ts";
import { runKernels } from "./testing/run.ts";

const SEED = Number(process.env.SEED ?? 6);
const SCALE = Number(process.env.SCALE ?? 1);

const COMPARISON = `
def outcome(f, n, k):
    x, y = np.arange(n) * 5 % 7 - 2, np.arange(n)[::-1] * 3 % 11
    try:
        return f(x, y, k), x, y
    except IndexError:
        return None, x, y

compiled = COMPILER(kernel)
for n, k in ((6, 2), (9, 5), (4, 0), (6, 3)):
    expect(outcome(compiled, n, k), outcome(kernel, n, k))
`;

async function errorsOf(source: string) {
  const { diagnostics } = await runKernels(source);
  return diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ line, message }) => `${line}: ${message}`);
}

test.each([
  ["jit", true],
  ["pylog", false],
])("random kernels under @%s do what the evaluator does", { timeout: 120_000 }, async (compiler, rebinds) => {
  await fc.assert(
    fc.asyncProperty(randomKernel(rebinds), async (source) => {
      expect(await errorsOf(source + COMPARISON.replace("COMPILER", compiler))).toEqual([]);
    }),
    { seed: SEED, numRuns: 40 * SCALE },
  );
});

test("inferred shapes are the real ones", { timeout: 120_000 }, async () => {
  const length = fc.integer({ min: 0, max: 7 });
  await fc.assert(
    fc.asyncProperty(
      randomShaping(),
      fc.array(fc.tuple(length, length, length, length), { minLength: 3, maxLength: 3 }),
      async (expression, sizes) => {
        const calls = sizes.map(
          ([rows, columns, n, k]) => `(np.ones((${rows}, ${columns})), np.ones(${n}), ${k})`,
        );
        const { stdout, diagnostics, records } = await runKernels(
          `f = lambda m, v, k: ${expression}\nagrees(${calls})(f)\nprint(list(f(*${calls[0]}).shape))`,
        );
        expect(diagnostics).toEqual([]);
        const [{ compiled, bindings }] = records;
        const { result, ports } = compiled;
        const shape =
          result.kind === "array"
            ? result.shape
            : ports.find(({ input }) => "input" in result && input === result.input)?.shape;
        expect(shape?.map((dim) => substituteDim(dim, bindings))).toEqual(JSON.parse(stdout));
      },
    ),
    { seed: SEED, numRuns: 100 * SCALE },
  );
});

/** The vendor's rules, from its manual, on exact fractions. */
const REFERENCE = `
from fractions import Fraction

def store(value, bits, integral, signed, rounding, overflow):
    scaled = Fraction(value) * Fraction(2) ** (bits - integral)
    down = math.floor(scaled)
    nearer = {"RND": down + 1, "RND_MIN_INF": down, "RND_ZERO": down + (scaled < 0), "RND_INF": down + (scaled > 0), "RND_CONV": down + down % 2}
    if rounding.startswith("TRN"):
        raw = math.trunc(scaled) if rounding == "TRN_ZERO" else down
    else:
        raw = nearer[rounding] if scaled - down == Fraction(1, 2) else math.floor(scaled + Fraction(1, 2))
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1)
    if overflow == "WRAP":
        raw = (raw - low) % 2**bits + low
    elif overflow == "SAT_ZERO":
        raw = raw if low <= raw <= high else 0
    else:
        raw = max(min(raw, high), -high if signed and overflow == "SAT_SYM" else low)
    return raw / Fraction(2) ** (bits - integral)

def dtype(bits, integral, signed, rounding, overflow):
    return (pl_fixed if signed else pl_ufixed)(bits, integral, rounding, overflow)

def exact(array, bits, integral, signed, *modes):
    data, size = array.tobytes(), array.itemsize
    raws = [int.from_bytes(data[k : k + size], "little", signed=signed) for k in range(0, len(data), size)]
    return [raw / Fraction(2) ** (bits - integral) for raw in raws]

@pylog
def operate(real, x, y, out):
    for i in range(len(real)):
        x[i] = real[i]
        out[0, i], out[1, i], out[2, i], out[3, i] = x[i], x[i] + y[i], x[i] - y[i], x[i] * y[i]
        out[4, i] = x[i] < y[i]
        if y[i] != 0:
            out[5, i] = x[i] / y[i]

def check(X, Y, Z, values):
    real = np.array(values, float)
    x, y, out = np.zeros(len(real), dtype(*X)), real[::-1].astype(dtype(*Y)), np.zeros((6, len(real)), dtype(*Z))
    operate(real, x, y, out)
    xs, ys = [store(v, *X) for v in values], [store(v, *Y) for v in values[::-1]]
    assert exact(x, *X) == xs and exact(y, *Y) == ys
    unit = Fraction(2) ** (X[1] - X[0] + min(Y[0] - Y[1], 0))
    for i, (p, q) in enumerate(zip(xs, ys)):
        wanted = p, p + q, p - q, p * q, int(p < q), math.trunc(p / q / unit) * unit if q else 0
        assert [exact(out[row], *Z)[i] for row in range(6)] == [store(v, *Z) for v in wanted], (p, q)
`;

test("fixed point is exact to the bit at every width and in every mode", { timeout: 120_000 }, async () => {
  const bits = fc.oneof(
    fc.integer({ min: 1, max: 12 }),
    fc.constantFrom(31, 32, 33, 53, 64, 65, 128, 200, 256),
  );
  const type = fc
    .tuple(
      bits,
      fc.integer({ min: -2, max: 14 }),
      fc.constantFrom("True", "False"),
      fc.constantFrom(...ROUNDINGS),
      fc.constantFrom(...OVERFLOWS),
    )
    .map(
      ([total, integral, signed, rounding, overflow]) =>
        `(${total}, ${integral}, ${signed}, "${rounding}", "${overflow}")`,
    );
  const ties = fc
    .tuple(fc.integer({ min: -300, max: 300 }), fc.integer({ min: -8, max: 4 }))
    .map(([n, power]) => n * 2 ** power);
  const values = fc.array(fc.oneof(ties, fc.double({ min: -1e5, max: 1e5, noNaN: true }).map(Math.fround)), {
    minLength: 8,
    maxLength: 8,
  });
  await fc.assert(
    fc.asyncProperty(type, type, type, values, async (x, y, z, numbers) => {
      expect(
        await errorsOf(
          `${REFERENCE}\ncheck(${x}, ${y}, ${z}, [${numbers.map((number) => number.toExponential())}])`,
        ),
      ).toEqual([]);
    }),
    { seed: SEED, numRuns: 40 * SCALE },
  );
});

// Every op on every placement where it has a meaning, against the same expression on NumPy arrays.
import { describe, expect, test } from "vitest";
import { runMoose } from "./testing/run.ts";

/** With x of shape (2, 3) and y of shape (3,), both positive. Without a second entry it is NumPy's own spelling. */
const EXPRESSIONS = [
  ["x + y - 2 * x"],
  ["-x * y / 3 + 0.25"],
  ["1 / y - x / y + x / 0.3"],
  ["x @ y"],
  ["y @ x.T @ x"],
  ["np.array([[1.5, -2.0]]) @ x + np.arange(3)"],
  ["x ** 3 - y ** -1 + y ** 0.5"],
  ["abs(x - 2 * y)"],
  ["x[1] + x[-1, 0] + x[:, ::-1] + x[..., 1:2] + y[None, :]"],
  ["x[5:, 1:100]"],
  ["x * x.shape[1] + len(x) + x.ndim"],
  ["pm.square(x)", "x * x"],
  ["pm.add_n([x, y, x])", "x + y + x"],
  ["pm.sum(x) + pm.sum(x, axis=0) + pm.sum(x, axis=(0, -1))", "2 * x.sum() + x.sum(axis=0)"],
  ["pm.mean(x, axis=-1) + pm.mean(x)", "x.mean(axis=-1) + x.mean()"],
  ["pm.max(x, axis=0) + pm.min(x)", "x.max(axis=0) + x.min()"],
  [
    "pm.concatenate([x[:, i % 3 : i % 3 + 1] + i for i in range(12)], axis=1)",
    "np.tile(x, 4) + np.arange(12)",
  ],
  ["pm.reshape(x, [3, -1])", "x.reshape(3, 2)"],
  ["pm.reshape(pm.transpose(x), pm.shape(x))", "x.T.reshape(2, 3)"],
  ["pm.transpose(pm.expand_dims(x, [0, 3]), (1, 0, 3, 2))", "x[:, None, None, :]"],
  ["pm.squeeze(pm.atleast_2d(y, to_column_vector=True), 1) + pm.atleast_2d(y)", "2 * y[None]"],
  ["pm.index_axis(x, axis=1, index=2)", "x[:, 2]"],
  ["pm.sliced(y, 1, 3) + pm.strided_slice(x, [slice(None), slice(0, 3, 2)])", "y[1:] + x[:, ::2]"],
  [
    "pm.ones(pm.shape(x)[1:], x.dtype) + pm.zeros((2, 1), x.dtype) + pm.broadcast_to(y, (2, 3))",
    "np.ones((2, 3)) + y",
  ],
  ["pm.relu(x - y)", "np.maximum(x - y, 0)"],
  ["pm.maximum([x, y, 1.2]) - pm.minimum([x, y])", "np.maximum(np.maximum(x, y), 1.2) - np.minimum(x, y)"],
  ["pm.exp(-x) + pm.log(x) * pm.log2(y) + pm.sqrt(x)", "np.exp(-x) + np.log(x) * np.log2(y) + np.sqrt(x)"],
  ["pm.sigmoid(x - y)", "1 / (1 + np.exp(y - x))"],
  [
    "pm.softmax(x, 0, 2) + pm.softmax(x, axis=-1)",
    "np.exp(x) / np.exp(x).sum(0) + np.exp(x) / np.exp(x).sum(1)[:, None]",
  ],
  ["pm.argmax(x, axis=0, upmost_index=2)", "x.argmax(axis=0)"],
  ["pm.argmin(x, axis=-1)"],
  ["pm.mux(y < x, x, -1.5)", "np.where(y < x, x, -1.5)"],
  ["(x <= y) & (y != 0.5) | ~(x >= 2) ^ (x == y)"],
  ["pm.concatenate([x > y, x < y], axis=1)[:, 2:5]", "np.concatenate([x > y, x < y], axis=1)[:, 2:5]"],
  ["pm.sum(x > 1, axis=1) * 3 - 7"],
  ["pm.cast(-3 * x, pm.int32)", "(-3 * x).astype(np.int32)"],
  ["pm.cast(pm.cast(x > y, pm.uint64) + 1, x.dtype)", "(x > y) + 1.0"],
].map(([ours, theirs = ours.replace("pm.", "np.")]) => ({ ours, theirs }));

describe.each([
  ["rep", "Fixed"],
  ["dave", "Fixed"],
  ["dave", "Floats"],
  ["mirror", "Fixed"],
  ["mirror", "Floats"],
])("on %s, with %s", (placement, argument) => {
  test.each(EXPRESSIONS)("$ours", async ({ ours, theirs }) => {
    const { error, stdout } = await runMoose(`
@pm.computation
def f(x: ${argument}(alice), y: ${argument}(dave)):
    with ${placement}:
        z = ${ours}
    return pm.identity(z, placement=bob)

x, y = np.array([[0.5, 3.25, 1.1], [2.0, 0.75, 4.6]]), np.array([0.5, 1.75, 2.3])
got, expected = f(x, y)["output_0"], ${theirs}
assert got.shape == expected.shape, got.shape
np.testing.assert_allclose(got, expected, rtol=0, atol=1e-9)
print(got.dtype.kind.replace("u", "i") == expected.dtype.kind)
`);
    expect(error?.message).toBeUndefined();
    expect(stdout).toBe("True\n");
  });
});

test("a host inverts in floats and in fixed point, and divides integers as NumPy does", async () => {
  const { stdout } = await runMoose(`
@pm.computation
def f(x: Floats(alice), n: pm.Argument(alice, dtype=pm.int32)):
    with alice:
        return pm.inverse(x), pm.inverse(pm.cast(x, fx)), n / 2, n * 0.5, pm.mean(n)
print([value.round(9).tolist() for value in f([[4, 7], [2, 6]], [1, 2]).values()])
`);
  expect(stdout).toBe(
    "[[[0.6, -0.7], [-0.2, 0.4]], [[0.6, -0.7], [-0.2, 0.4]], [0.5, 1.0], [0.5, 1.0], 1.5]\n",
  );
});

test("the correlation of two secret columns is within 1e-9 of NumPy's", async () => {
  const { stdout } = await runMoose(`
@pm.computation
def f(x: Fixed(alice), y: Fixed(bob)):
    with rep:
        dx, dy = x - pm.mean(x), y - pm.mean(y)
        r = pm.sum(dx * dy) / pm.sqrt(pm.sum(dx * dx) * pm.sum(dy * dy))
    return pm.cast(r, pm.float64, placement=carole)

rng = np.random.default_rng(12)
for scale in 0.1, 1, 50:
    x, y = scale * rng.multivariate_normal([10, 0], [[3.4, -2.75], [-2.75, 5.5]], size=100).T
    print(abs(f(x, y)["output_0"] - np.corrcoef(x, y)[0, 1]) < 1e-9)
`);
  expect(stdout).toBe("True\nTrue\nTrue\n");
});

describe("a size that depends on data", () => {
  const PROGRAM = `
@pm.computation
def f(x: Fixed(dave), w: Fixed(bob)):
    with dave:
        kept = pm.select(x, 0, x[:, 0] > 0)
    with rep:
        y = pm.concatenate([pm.relu(kept @ w), w[:1]])
        y = y[1:] * y[:-1] + pm.mean(y) + pm.ones(pm.shape(y[1:]), fx)
    with alice:
        return pm.cast(y, pm.float64), pm.shape(kept)
`;

  test.each([0, 1, 4])("travels as a value, with %i rows kept", async (rows) => {
    const { error, stdout, evaluations } = await runMoose(`${PROGRAM}
x, w = np.array([[1.0 + i if i < ${rows} else -1.0, i - 2.5] for i in range(5)]), np.array([0.5, 1.0])
y = np.concatenate([np.maximum(x[x[:, 0] > 0] @ w, 0), w[:1]])
got, shape = f(x, w).values()
np.testing.assert_allclose(got, y[1:] * y[:-1] + y.mean() + 1, atol=1e-9)
print(shape)
`);
    expect(error?.message).toBeUndefined();
    expect(stdout).toBe(`[${rows} 2]\n`);
    expect(evaluations[0].cost.bytes).toBeGreaterThan(0);
  });

  test("can select among secrets by a public mask", async () => {
    const { stdout } = await runMoose(`
@pm.computation
def f(x: Fixed(alice), mask: pm.Argument(bob, dtype=pm.bool_)):
    with rep:
        y = pm.select(x * x, 0, pm.identity(mask, placement=mirror))
    return pm.cast(y, pm.float64, placement=dave)
print(f([1, 2, 3], [True, False, True]))
`);
    expect(stdout).toBe("{'output_0': array([1., 9.])}\n");
  });

  test("that does not fit the other operand is an error at the op", async () => {
    const { error } = await runMoose(`
@pm.computation
def f(x: Floats(alice)):
    with alice:
        return pm.select(x, 0, x > 1) + x
f([1, 2, 3])
`);
    expect(error).toMatchObject({
      text: "pm.select(x, 0, x > 1) + x",
      message: expect.stringContaining("(2,) and (3,)"),
    });
  });
});

test.each(["rep", "alice"])("a replicated AES key decrypts on %s", async (placement) => {
  // AES-128 of the nonce 0 and the counter 2 under the key 0, from the GCM specification's second test case.
  const { stdout, warnings } = await runMoose(`
@pm.computation
def f(key: pm.Argument(rep, vtype=pm.AesKeyType()), data: pm.Argument(bob, vtype=pm.AesTensorType(fx))):
    return pm.cast(pm.decrypt(key, data, placement=${placement}), pm.float64, placement=alice)

bits = lambda number, count: np.array([bit == "1" for bit in format(number, f"0{count}b")])
stream = 0x0388DACE60B6A392F328C2B971B2FE78
shares = [bits(share, 128) for share in (12345, 999 << 100, 12345 ^ 999 << 100)]
arguments = {f"key/{host}/share{j % 3}": shares[j % 3] for i, host in enumerate(["alice", "bob", "carole"]) for j in (i, i + 1)}
for block in stream ^ 5 << 39, 0:
    print(runtime.evaluate_computation(f, {**arguments, "data": bits(block, 224)})["output_0"] / (stream / 2**40 if block == 0 else 1))
`);
  expect(stdout).toBe("2.5\n1.0\n");
  expect(warnings.find(({ code }) => code === "out-of-range").hint).toMatch(/wrong key/);
});

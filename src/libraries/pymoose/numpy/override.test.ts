// Each expression is evaluated on traced values, and on the arrays themselves.
import { expect, test } from "vitest";
import { constant } from "#ir/ops/sources.ts";
import { runPlaced } from "#libraries/kernels/placed/testing/run.ts";

const ARRAYS = "x, w, t = rng.normal(size=(3, 4)), rng.normal(size=4), rng.normal(size=(2, 4, 2))";

const EVERYWHERE = {
  products:
    "np.dot(x, w), np.dot(x, t), x.dot(np.arange(4)), np.eye(3).dot(x), np.matmul(x, t), np.inner(x, x), np.outer(w, [1, 2]), np.vdot(x, x), np.dot(2, w), np.trace(x), np.diagonal(x.T), np.linalg.det(x[:, :3]), np.linalg.det(np.outer(w, w) + np.eye(4))",
  ufuncs:
    "np.exp(x), np.sqrt(np.abs(x)), np.tanh(w), np.log1p(w * w), np.log10(w * w), np.expm1(w), np.exp2(w), np.sign(w), np.square(w), np.power(w, 3), np.subtract(1, w), np.maximum(w, 0), np.reciprocal(w), np.logical_or(w > 0, np.less(x, -1)), np.isnan(w)",
  choices: "np.where(x > 0, x, w), np.where(np.arange(4) > 1, w, 0.5), np.clip(x, -0.5, 0.5), x.clip(max=0)",
  reductions:
    "np.sum(x), x.sum(axis=-1, keepdims=True), np.mean(t, (0, 2)), x.max(0), np.min(x), np.argmax(x), x.argmin(axis=1), np.prod(x, 0), t.prod(), x.var(), np.std(x, 1, ddof=1), np.linalg.norm(x), np.linalg.norm(x, 1, axis=0), (x > 1).any(1), np.all(x < 9), np.count_nonzero(x > 0), np.add.reduce(x), np.cumsum(x), x.cumprod(axis=0), np.diff(x, 2)",
  shapes:
    "x.reshape(2, -1), np.reshape(x, (6, 2)), t.transpose(2, 0, 1), np.transpose(x), np.swapaxes(t, 0, -2), np.moveaxis(t, 0, -1), x.flatten(), np.stack([w, w * 2], 1), np.vstack([x, w]), np.hstack([w, [1.5]]), np.concatenate([x, x], axis=None), np.column_stack([w, x.T]), np.array([w[0], 2, w[1]]), np.flip(x, 1), np.roll(x, -5), np.roll(t, 1, 1), np.expand_dims(w, 0).squeeze(), np.broadcast_to(w, (2, 4)), np.full_like(w, 2) + np.zeros_like(w) + x.size + np.ndim(t)",
  subscripts: "x[None, ..., ::-2], t[..., 0], t[1, None, 1:3], x[-1, -1], x[...]",
};

test.each(Object.entries(EVERYWHERE))(
  "%s, on a host and on secrets",
  async (_, results) => {
    const run = await runPlaced(`${ARRAYS}\nagree(lambda x, w, t: (${results}), x, w, t)`);
    expect(run.error).toBeUndefined();
    expect(run.isPrivate).toBe(true);
  },
  30_000,
);

test("on a host, NumPy's other functions work too", async () => {
  const { error } = await runPlaced(`${ARRAYS}
agree(lambda x, w, k: (np.sin(x), np.arctan2(x, w), np.floor(x * 3), np.power(2.0, w), k.astype(float) / 2,
                       np.argmin(k), k.cumsum(), np.linalg.solve(x[:, :3], w[:3])), x, w, np.array([3, 0, 200], np.uint8), placements=[alice])`);
  expect(error).toBeUndefined();
});

test.each([
  ["np.sin(x)", "There is no protocol for np.sin of a secret"],
  ["np.sort(x)", "On a traced value, NumPy's sort()"],
  ["np.add(x, x, out=np.ones(2))", "the argument 'out' of add()"],
  ["np.sum(x, axis=2)", "axis 2 is out of bounds"],
  ["np.dot(x, np.ones(3))", "the inner lengths 2 and 3 differ"],
])("%s is refused at its line", async (call, message) => {
  const { error } = await runPlaced(`on(rep, lambda x: ${call}, np.ones(2))`);
  expect(error.message).toContain(message);
  expect(error.text).toBe(call);
});

test("Python's constants are coded into the graph, and equal arrays are one constant", async () => {
  const { stdout, evaluations, error } = await runPlaced(`
@pm.computation
def c(x: Floats(alice)):
    with mirror:
        none, dots, one = map(pm.constant, (None, ..., 1))
        results = {repr(value): pm.constant(value) for value in (True, 2, 2.5, b"ab", "text")}
    with alice:
        return {**results, "part": x[one, none, dots] + np.arange(5.0) * x[0] + np.arange(5.0), "none": none, "dots": pm.identity(dots)}
print(*(f"{tag}: {value}" for tag, value in sorted(c(np.ones((2, 5))).items())), sep="; ")`);
  expect(error).toBeUndefined();
  expect(stdout).toBe(
    "'text': text; 2: 2; 2.5: 2.5; True: True; b'ab': [97 98]; dots: Ellipsis; none: None; part: [[1. 3. 5. 7. 9.]]\n",
  );
  const { physical } = evaluations[0].compiled;
  const types = Array.from(
    { length: physical.size },
    (_, node) => physical.match(node, constant)?.value.shape,
  );
  expect(types.filter((shape) => shape?.[0] === 5)).toHaveLength(1);
});

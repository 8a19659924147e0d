import { expect, test } from "vitest";
import { runNumPy } from "../testing/run.ts";

const MATRICES = {
  dense: "rng.normal(size=(40, 40))",
  tall: "rng.normal(size=(70, 30))",
  wide: "rng.normal(size=(28, 35))",
  "of low rank": "rng.normal(size=(12, 2)) @ rng.normal(size=(2, 9))",
  graded: "rng.normal(size=(8, 8)) * np.logspace(0, -20, 8)",
  huge: "rng.normal(size=(5, 5)) * 1e120",
  "with repeated values": "np.kron(np.eye(3), np.ones((2, 2)))",
  nilpotent: "np.eye(5, k=1)",
  zero: "np.zeros((3, 4))",
};

test.each(Object.entries(MATRICES))(
  "the factors of a matrix that is %s multiply back to it",
  async (_, matrix) => {
    const { diagnostic, stdout } = await runNumPy(`
rng, la = np.random.default_rng(1), np.linalg
a = ${matrix}
def error(product, original):
    return abs(product - original).max() / (abs(original).max() or 1)
def skew(columns):
    return error(columns.T @ columns, np.eye(columns.shape[1]))
u, s, vt = la.svd(a)
q, r = la.qr(a)
gram = a.T @ a
w, v = la.eigh(gram)
errors = [error(u[:, : len(s)] * s @ vt[: len(s)], a), error(q @ r, a), error(v * w @ v.T, gram), error(a @ la.pinv(a, 1e-14) @ a, a) / 1e6]
print(max(errors + [skew(each) for each in (u, vt.T, q, v)]) if all(np.diff(s) <= 0) and all(np.diff(w) >= 0) else "unsorted")`);
    expect(diagnostic).toBeUndefined();
    expect(Number(stdout)).toBeLessThan(1e-13);
  },
);

test("eig solves matrices that are not symmetric, with scattered scales or repeated values", async () => {
  const { diagnostic, stdout } = await runNumPy(`
rng, la = np.random.default_rng(2), np.linalg
bases = [rng.normal(size=(n, n)) * np.logspace(0, 3, n)[:, None] for n in (3, 10, 30)]
matrices = [p * rng.normal(size=len(p)) @ la.inv(p) for p in bases]
matrices += [np.ones((n, n)) for n in range(2, 9)] + [np.eye(3), np.array([[0, 1], [1, 0]]), np.array([[2, 0, 0], [1, 3, 4], [5, 0, 6]])]
print(max(abs(a @ v - v * w).max() / abs(a).max() for a in matrices for w, v in [la.eig(a)]))`);
  expect(diagnostic).toBeUndefined();
  expect(Number(stdout)).toBeLessThan(1e-12);
});

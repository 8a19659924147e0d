import { expect, test } from "vitest";
import { runPlaced } from "#libraries/kernels/placed/testing/run.ts";

const WINDOWS = `
@linalg_structured_op
def window_sum(X=TensorDef(T, S.L), W=TensorDef(V, S.K, index_dims=[D.k]),
               Y=TensorDef(U, S.P, output=True), hop=IndexAttrDef(S.H, default=[1])):
    domain(D.p, D.k)
    Y[D.p] += TypeFn.cast_signed(U, X[D.p * S.H + D.k])
`;

/** Each defines `use`, which calls an op, `wanted`, which is the same in NumPy, and `args`. */
const OPS = {
  "a contraction that adds into its output": `
@linalg_structured_op
def mm(A=TensorDef(TV.T1, S.M, S.K), B=TensorDef(TV.T2, S.K, S.N), C=TensorDef(U, S.M, S.N, output=True)):
    domain(D.m, D.n, D.k)
    implements(ContractionOpInterface)
    C[D.m, D.n] += TypeFn.cast_signed(U, A[D.m, D.k]) * TypeFn.cast_signed(U, B[D.k, D.n])
use, wanted = (lambda a, b, c: mm(a, b, outs=[c])), (lambda a, b, c: a @ b + c)
args = rng.normal(size=(3, 4)), rng.integers(0, 9, (4, 5)), rng.normal(size=(3, 5))`,
  "a contraction of several dimensions, transposed": `
@linalg_structured_op
def use(A=TensorDef(T), B=TensorDef(T), C=TensorDef(T, output=True)):
    C[D.n, D.b, D.a] += A[D.a, D.k, D.b, D.l] * B[D.l, D.n, D.k]
wanted, args = (lambda a, b: np.einsum("akbl,lnk->nba", a, b)), (rng.normal(size=(2, 3, 4, 5)), rng.normal(size=(5, 6, 3)))`,
  "a batch of products": `
use, wanted, args = linalg.batch_matmul, np.matmul, (rng.integers(-9, 9, (2, 3, 4)), rng.integers(-9, 9, (2, 4, 5)))`,
  "strides and a window": `${WINDOWS}
use = lambda x: window_sum(x, np.empty(3), outs=[np.zeros(4)], hop=[2])
wanted, args = (lambda x: x[0:7:2] + x[1:8:2] + x[2:9:2]), [rng.normal(size=9)]`,
  "reductions from their identities, into two outputs": `
@linalg_structured_op
def span(X=TensorDef(T, S.M, S.N), Lo=TensorDef(T, S.N, output=True), Hi=TensorDef(T, S.M, output=True)):
    Lo[D.n] = ReduceFn.min_signed[D.m,](X[D.m, D.n])
    Hi[D.m] = ReduceFn.mul[D.n](X[D.m, D.n])
use, wanted, args = span, (lambda x: (x.min(0), x.prod(1))), [rng.normal(size=(6, 5)) + 1]`,
  "scalars, constants and indices": `
@linalg_structured_op
def ramp(a=ScalarDef(T), X=TensorDef(T, S.N), Y=TensorDef(T, S.N, output=True)):
    Y[D.i] = a * X[S.N - 1 - D.i] / TypeFn.cast_signed(T, const(4)) + TypeFn.cast_signed(T, index(D.i)) - 0.5
use, wanted, args = (lambda x: ramp(3, x)), (lambda x: 3 * x[::-1] / 4 + np.arange(5) - 0.5), [rng.normal(size=5)]`,
  "subscripts that divide": `
@linalg_structured_op
def unfold(X=TensorDef(T, S.M, S.N), Y=TensorDef(T, S.M * S.N, output=True)):
    Y[D.i] = X[D.i % S.M, D.i // S.M]
use, wanted, args = unfold, (lambda x: x.T.ravel()), [rng.integers(0, 99, (3, 4))]`,
  "any rank, and functions that the caller picks": `
use = lambda x, y: linalg.elemwise_binary(linalg.elemwise_unary(x, fun=UnaryFn.tanh), y, fun=BinaryFn.max_signed)
wanted, args = (lambda x, y: np.maximum(np.tanh(x), y)), (rng.normal(size=(2, 3, 2)), np.array(0.1))`,
  "the named ops": `
use = lambda x, k: (linalg.conv_2d(x, k), linalg.dot(x[0], x[1]), linalg.matvec(x, x[0]), linalg.fill(2.5, outs=[k]))
wanted = lambda x, k: (sum(x[i:i + 3, j:j + 4] * k[i, j] for i in range(2) for j in range(2)), x[0] @ x[1], x @ x[0], k * 0 + 2.5)
args = rng.normal(size=(4, 5)), rng.normal(size=(2, 2))`,
};

test.each(Object.entries(OPS))("%s: on arrays, on a host and on secrets", async (_, source) => {
  const run = await runPlaced(`${source}
before = [array.copy() for array in args]
got, each = use(*args), wanted(*args)
for x, y in zip(got, each) if isinstance(got, tuple) else [(got, each)]:
    np.testing.assert_allclose(x, y, 1e-12, 1e-12)
assert all(map(np.array_equal, args, before))
agree(use, *args, expected=wanted)`);
  expect(run.error).toBeUndefined();
  expect(run.isPrivate).toBe(true);
});

test("a product of secret matrices is one dot, at any size", async () => {
  const { graphs, diagnostics } = await runPlaced(`
@pm.computation
def c(a: Fixed(alice, shape=(500, 500)), b: Fixed(bob, shape=(500, 500))):
    with rep:
        return pm.identity(linalg.matmul(a, b), placement=carole)`);
  expect(diagnostics).toEqual([]);
  expect(graphs[0].filter((name) => name === "dot")).toHaveLength(1);
});

test("unary functions agree with Python's", async () => {
  const { error } = await runPlaced(`
import math
x = np.array([-7.0, -2.5, -0.3, 0.49999999999999994, 0.5, 1.5, 3.25, 5.9])
plain = dict(erf=math.erf, round=lambda v: math.copysign(int(abs(v)) + (abs(v) % 1 >= 0.5), v), ceil=math.ceil,
             floor=math.floor, negf=lambda v: -v, square=lambda v: v * v, reciprocal=lambda v: 1 / v, abs=abs, exp=math.exp)
for name, function in plain.items():
    np.testing.assert_allclose(linalg.elemwise_unary(x, fun=getattr(UnaryFn, name)), [*map(function, x)], 1e-14, err_msg=name)`);
  expect(error).toBeUndefined();
});

test("as in MLIR, the function says what is signed", async () => {
  const { stdout } = await runPlaced(`
x, wide = np.array([-56, 5], np.int8), np.zeros(2, np.int32)
print(linalg.copy(x, outs=[wide]), linalg.copy(x, outs=[wide], cast=TypeFn.cast_unsigned), linalg.copy(x < 0, outs=[wide]))
print(linalg.elemwise_binary(x, x[::-1], fun=BinaryFn.max_unsigned), linalg.copy(np.array([-2.7, 2.7]), outs=[wide]))`);
  expect(stdout).toBe("[-56   5] [200   5] [-1  0]\n[-56 -56] [-2  2]\n");
});

test("an op is known by what it does, whatever it is called", async () => {
  const { stdout } = await runPlaced(`
def make(step):
    @linalg_structured_op(op_name="add")
    def body(X=TensorDef(T), Y=TensorDef(T), Z=TensorDef(T, output=True)):
        Z[None] = X[None] + Y[None] * step
    return body
x = np.arange(3)
print(*(make(step)(x, x) for step in (1, 2)), *on(alice, lambda x: (make(3)(x, x), make(4)(x, x), x + x), x))`);
  expect(stdout).toBe("[0 2 4] [0 3 6] [0 4 8] [ 0  5 10] [0 2 4]\n");
});

test("it infers symbolic shapes in a computation that is never called", async () => {
  const { evaluations, graphs, diagnostics } = await runPlaced(`
@pm.computation
def c(a: Floats(alice, shape=("n", 3)), x: Floats(alice, shape=3), y: Floats(alice, shape="n")):
    with alice:
        return linalg.matvec(a, x, outs=[y])`);
  expect(diagnostics).toEqual([]);
  expect(evaluations[0].traced.graph.type(graphs[0].indexOf("matvec"))).toMatchObject({
    shape: [{ text: "n" }],
  });
});

test("it is imported as in MLIR's bindings, and a call on arrays is listed as a kernel", async () => {
  const { kernels } = await runPlaced(`
from mlir.dialects.linalg.opdsl.lang import *
from mlir.dialects.linalg.opdsl.ops.core_named_ops import matmul
for _ in range(3): matmul(np.eye(2), np.ones((2, 3)))`);
  expect(kernels).toMatchObject([{ name: "matmul", dialect: "opdsl", resultShape: "(2, 3)", calls: 3 }]);
});

test.each([
  [
    "linalg.matmul(np.ones((2, 3)), np.ones((4, 2)))",
    "matmul needs one extent for D.k, but it is 3 in A and 4 in B",
  ],
  ["linalg.matmul(np.ones(2), np.ones((2, 2)))", "matmul needs A to have rank 2, not shape (2,)"],
  ["linalg.matmul(np.eye(2), np.eye(2), np.eye(2))", "matmul() takes the inputs (A, B), but got 3"],
  [
    "window_sum(np.ones(8), np.ones(3), outs=[np.ones(4)], hop=[2])",
    "D.p * S.H + D.k reaches 8, and axis 0 has length 8",
  ],
  ["window_sum(np.ones(8), np.ones(3))", "cannot tell the shape of Y"],
  ["window_sum(np.ones(8), np.ones(3), hops=[1])", "unexpected keyword argument 'hops'"],
  ["linalg.elemwise_unary(np.arange(3))", "applies exp to int64, but that takes floats"],
])("the call %s is refused", async (call, message) => {
  const { error } = await runPlaced(`${WINDOWS}${call}`);
  expect(error.message).toContain(message);
  expect(error.text).toBe(call);
});

test.each([
  ["Y[D.i] = X[D.i, D.j]", "D.j is only on the right"],
  ["X[D.i, D.j] = Y[D.i]", "X is an input"],
  ["Y[D.i] += X[D.i]", "X has 2 sizes, but 1 subscripts"],
  ["Y[D.i] += X[D.i * D.j, D.j]", "is not affine"],
  ["Y[D.i + 1] += X[D.i, D.j]", "plain dimensions, not D.i + 1"],
  ["pass", "never assigns to its output Y"],
  ["Y[D.i] += X[D.i, D.j] * const(2)", "applies mul to float64 and int64"],
  ["Y[D.i] += TypeFn.cast_signed(V, X[D.i, D.j])", "casts to V, which is the type of none"],
  ["Y[D.i] += X[D.i, D.j * 2]", "nothing that gives the extent of D.j"],
])("the body %s is refused", async (line, message) => {
  const { error } = await runPlaced(`
@linalg_structured_op
def f(X=TensorDef(T, S.M, S.N), Y=TensorDef(T, S.M, output=True)):
    ${line}
f(np.ones((2, 2)))`);
  expect(error.message).toContain(message);
});

# Kernels and computations that between them use every statement and operation of the loop IR.
import numpy as np
import pymoose as pm
from mlir.dialects import linalg
from opdsl import *
from parakeet import jit
from pylog import *

rng = np.random.default_rng(6)


@jit
def divisions(a, b):
    return a // b, a % b, a >> 3, a << (b & 7), ~a, -a, abs(a), (a > b) != (a == 3)


for dtype in (np.int8, np.uint16, np.int64):
    least = np.iinfo(dtype).min
    divisions(np.array([least, 7, -7, 100, -9]).astype(dtype), np.array([-1, -2, 2, 7, -3]).astype(dtype))


@jit
def functions(x):
    y = np.abs(x) + 0.5
    rounded = np.floor(x) + np.ceil(x) + np.rint(x * 2) + np.trunc(x) + x % 0.75 + x // 0.3
    return np.exp(x) + np.log(y) + np.tanh(x) + np.arctan2(x, y) + np.hypot(x, y) + y**x, rounded, x.astype(np.int32)


functions(rng.normal(size=(2, 3)) * 3)
functions(np.float32([1.25, -2.5, 1e-7]))


@jit
def search(grid, wanted):
    steps = 0
    for i in range(grid.shape[0] - 1, -1, -2):
        for j in range(grid.shape[1]):
            if grid[i, j] < 0:
                continue
            steps += 1
            if grid[i, j] == wanted:
                return steps, i
    while steps % 7:
        steps += 3
    return steps, -1


search(np.arange(-3, 17).reshape(5, 4), 6)


@jit
def diffuse(u, turns):
    v = np.zeros_like(u)
    for _ in range(turns):
        v[1:-1] = (u[:-2] + u[2:]) / 2
        u, v = v, u
    return u[::-1], u[u > 0], np.sort(u), np.max(u)


diffuse(rng.normal(size=9), 3)

TABLE = np.array([3, 1, 4, 1, 5], np.int32)


@pylog
def wide(x, k, out):
    big = pl_int200(1)
    total = pl_fixed(24, 8)
    total = 0
    for i in range(len(x)).pipeline():
        big = big * -1000000007 + TABLE[k[i]]
        total += x[i] * 1.5
        out[i] = total / 3
    return big // 12345, big / -77


wide(np.array([1.5, -0.25, 3.0, 2.125]).astype(pl_fixed(12, 4)), np.array([4, 0, 2, 1]), np.zeros(4, pl_fixed(16, 6)))


# A name that the C library has, and one that MLIR has to quote.
@pylog
def exp(image, 重み, out):
    out[1:4, 1:4] = plmap(lambda p: dot(p[-1:2, -1:2], 重み), image[1:4, 1:4])
    out[0] = np.exp(image[:, 0][::-1])


exp(rng.normal(size=(5, 5)), rng.normal(size=(3, 3)), np.zeros((5, 5)))


@linalg_structured_op
def größte(X=TensorDef(T, S.L), W=TensorDef(V, S.K, index_dims=[D.k]), Y=TensorDef(T, S.P, output=True)):
    Y[D.p] = ReduceFn.max_signed[D.k](X[D.p * 2 + D.k] + X[D.p // 2] * TypeFn.cast_signed(T, index(D.k)))


größte(rng.normal(size=9), np.empty(3), outs=[np.full(4, -np.inf)])
linalg.matmul(rng.integers(-9, 9, (3, 4)), rng.integers(-9, 9, (4, 2)))
linalg.conv_2d(rng.normal(size=(4, 5)), rng.normal(size=(2, 2)))
linalg.elemwise_unary(rng.normal(size=4), fun=UnaryFn.erf)

alice, bob, carole = map(pm.host_placement, ("alice", 'b"o\nb }', "main"))
secret = pm.replicated_placement("secret", [alice, bob, carole])


@pm.computation
def mixed(x: pm.Argument(alice, dtype=pm.float64), k: pm.Argument(bob, dtype=pm.int64)):
    with alice:
        pooled = größte(x.ravel(), np.empty(3), outs=[np.zeros(4)])
        steps, _ = search(x.astype(np.int64), 1)
        kept = pm.select(x, 0, x[:, 0] > 0)
        clear = np.concatenate([pm.inverse(x)[::-1].T, pm.softmax(x, 1), kept]).sum(axis=0) + np.sin(x).argmax(1).astype(float)
        shared = pm.cast(pooled, dtype=pm.fixed(24, 40))
    with secret:
        scores = jit(lambda v, k: np.maximum(np.cumsum(v * k), 0.0))(shared, k)
    with bob:
        return {'"\n': pm.cast(scores, dtype=pm.float64), "clear": clear, "steps": steps, "saved": pm.save("k", k * k)}


runtime = pm.LocalMooseRuntime([alice.name, bob.name, carole.name])
runtime.evaluate_computation(mixed, {"x": rng.normal(size=(3, 3)) * 2, "k": np.array([2, -1, 3, 1])})

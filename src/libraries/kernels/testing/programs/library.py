rng = np.random.default_rng(1)
v, long, m = rng.normal(size=7), rng.normal(size=1000), rng.normal(size=(5, 20))
n = np.array([3, -1, 4, 1, -5, 9, 2, 9, -5])
gappy = np.array([1.0, np.nan, -2.0, np.inf])

for name in """sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arctanh
        rad2deg deg2rad square reciprocal sign abs fabs negative real trunc rint floor ceil round isnan isinf isfinite
        logical_not cbrt""".split():
    f = getattr(np, name)
    with np.errstate(all="ignore"):
        agrees(v, v.astype(np.float32), n, gappy, 0.5, tolerance=1e-6)(lambda x: f(x))

for name in """add subtract multiply divide floor_divide mod fmod minimum maximum logaddexp logaddexp2 arctan2 hypot
        copysign equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor""".split():
    f = getattr(np, name)
    with np.errstate(all="ignore"):
        agrees((v, v[::-1]), (n, 2), (n[:7], v), (gappy, 1.5), (-7, 2), tolerance=1e-12)(lambda x, y: f(x, y))

for name in "sqrt exp log sin atan erf erfc fabs isnan degrees".split():
    f = getattr(math, name)
    agrees(0.3, 1.7, 4, 9.0, tolerance=1e-13)(lambda x: f(x))

for name in "sum mean prod min max any all argmin argmax cumsum cumprod var std count_nonzero".split():
    f = getattr(np, name)
    agrees(v, long, m, n, n.astype(np.int8), n > 0, long.astype(np.float32))(lambda x: f(x))
    agrees((m, 0), (m, 1), (m, -1), (n.reshape(3, 3), 1))(lambda x, axis: f(x, axis=axis))


@agrees(gappy)
def nan_wins(x):
    return x.max(), x.min(), x.argmax(), x.argmin(), np.sort(x), np.median(x)


@agrees((m, v[:5]), tolerance=1e-12)
def algebra(a, x):
    norms = np.linalg.norm(x), np.linalg.norm(a, axis=1), np.linalg.norm(x, 1), np.linalg.norm(x, np.inf)
    return np.dot(x, a), a.T @ x, a.dot(a.T), np.dot(x, x), np.vdot(a, a), np.outer(x, x), np.convolve(x, a[0]), norms


@agrees((4, m))
def creation(k, a):
    made = np.zeros((k, 3)), np.ones(k, dtype=np.int32), np.full((2, k), 7), np.eye(k), np.zeros(2, "int8")
    like = np.ones_like(a), np.zeros_like(a, dtype=bool), np.full_like(a, 2), np.zeros(a.shape, a.dtype)
    steps = np.arange(k), np.arange(1, k, 2), np.arange(0.5, k, 0.75), np.linspace(0, 1, k), np.tile(2, k)
    return made, like, steps, np.array([[1, 2.5], [k, 0]])


@agrees(m)
def shapes(a):
    moved = a.T.ravel(), a.reshape(2, -1), a.reshape((10, 10)).T, a.flatten(), np.transpose(a, (1, 0)), np.roll(a, 2, 1)
    joined = np.concatenate((a, a * 2), axis=1), np.stack((a[0], a[1])), np.diff(a), np.roll(a, -3), np.clip(a, 0, 1)
    return moved, joined, a.shape, a.ndim, a.size, a.itemsize, a.sum(axis=1, keepdims=True), sum(a), np.nonzero(a > 1)


@agrees((m, n))
def odds_and_ends(a, x):
    joined = np.vstack((x, x)), np.vstack((a, a)), np.hstack((x, x)), np.hstack((a, a)), np.flip(a), np.flip(a, 1)
    folded = np.maximum.accumulate(x), np.add.reduce(a), np.subtract.outer(x, x), np.bincount(abs(x))
    return joined, folded, np.diag(x), np.diag(a), np.trace(a), np.iinfo(np.int8).min, np.finfo(np.float32).eps


@agrees(n, np.tile(n, 5), np.tile(n, 5).astype(np.int32), np.tile(abs(n), 5).astype(np.uint32))
def reduces_in_lanes(x):
    mixed = x[0]
    for item in x:
        mixed ^= item * 3
    return mixed, x.max(), x.min(), np.dot(x, x), x.sum()


@agrees(n, v)
def sorting(x):
    return np.sort(x), x[np.argsort(x)], np.median(x)


add = parakeet.add
grid = np.arange(6).reshape(2, 3)
expect(parakeet.map(lambda r: r * 2, grid, axis=1), grid.T * 2)
expect(parakeet.each(lambda x, k, y: x * k + y, v, 2, v), v * 2 + v)
expect(parakeet.map(lambda x: x + 1, grid, axis=None), grid + 1)
expect(jit(lambda a: map(lambda x: x * x, a))(grid), grid * grid)
expect(parakeet.reduce(add, grid), np.int64(15))
expect(parakeet.reduce(add, grid, axis=0), grid.sum(0))
expect(parakeet.reduce(add, grid, init=0.5, axis=1), grid.sum(1) + 0.5)
expect(parakeet.reduce(lambda best, x: (min(best[0], x), max(best[1], x)), n, init=(99, -99)), (n.min(), n.max()))
expect(parakeet.scan(add, [1, 2, 3], init=100), np.array([101, 103, 106]))
expect(parakeet.scan(add, grid), grid.cumsum(0))
expect(parakeet.scan(add, np.zeros(0)), np.zeros(0))
expect(parakeet.scan(lambda mean, x: mean / 2 + x, n[:3], init=0), np.array([3, 0.5, 4.25]))
expect(parakeet.allpairs(add, grid, grid[:1]), grid[:, None] + grid[None, :1])
expect(parakeet.outer_map(np.dot, grid, grid.T, axis=(0, 1)), grid @ grid.T)
expect(parakeet.outer_map(lambda a, b, c: a * b - c, n, n, n[:2]), np.outer(n, n)[..., None] - n[:2])
expect(parakeet.imap(lambda i: i * i, 4), np.arange(4) ** 2)
expect(parakeet.imap(lambda at: grid[at] + at[0], grid.shape), grid + [[0], [1]])
expect(parakeet.ireduce(lambda at: at[0] * 10 + at[1], add, (2, 3)), 36)
expect(parakeet.pmap1(np.sum, np.arange(1, 6)), np.array([3, 6, 9, 12, 9]))
expect(parakeet.pmap2(np.max, grid), np.array([[4, 5, 5], [4, 5, 5]]))
expect(parakeet.pmap2_trim(np.sum, grid, (2, 2)), np.array([[8, 12]]))
expect(parakeet.filter(lambda x: x > 2, n), n[n > 2])


@jit
def fills(out):
    def one(at):
        out[at] = at[0] - at[1]

    parakeet.parfor(one, out.shape)


fills(grid, _backend="c")
expect(grid, np.array([[0, -1, -2], [1, 0, -1]]))

from parakeet import testing_helpers

testing_helpers.expect_allpairs(lambda x, y: x - y, np.subtract, [1, 2.5, v])

from _session import replay

replay(r"""
np.random.seed(42)
r = np.random
r.rand(), r.rand(2), r.randn(), r.randn(2, 2), r.random(2), r.random_sample(), r.standard_normal(3).tolist(), r.uniform(-1, 1), r.normal([0, 10], [1, 2]), r.normal(size=(1, 2))
r.randint(10), r.randint(-5, 5, 4), r.randint(2**40, size=2), r.randint(0, 256, 5, dtype=np.uint8), r.randint(0, 2, 5, dtype=bool), r.randint([1, 10], [5, 100]), r.randint(0, 2**64, 2, dtype=np.uint64), r.randint(-300, 300, 3, dtype="i2"), r.randint(5, dtype=np.int32), r.randint(3, 4), r.randint(2**32, size=2)
r.randint(5, 5)
r.randint(0, 300, dtype=np.uint8)
r.choice(5), r.choice([1.5, 2.5]), r.choice(["a", "b"], 3), r.choice(5, 3, replace=False), r.choice(3, (2, 2), p=[0.1, 0.6, 0.3]), r.choice(5, 4, False, [0.1, 0.1, 0.1, 0.1, 0.6]), r.permutation(5), r.permutation([[1, 2], [3, 4], [5, 6]]), r.bytes(5), r.choice(2, p=[0.5, 0.5])
r.choice(3, p=[0.5, 0.5, 0.5])
r.choice(3, 4, replace=False)
r.normal(0, -1)
items = list("abcde"); r.shuffle(items); rows = np.arange(8).reshape(4, 2); r.shuffle(rows)
items, rows
saved = r.get_state(); first = r.rand(); r.set_state(saved)
first == r.rand(), r.RandomState(7).rand(), r.RandomState([1, 2]).randint(100)
r.seed(-1)
g = r.default_rng(2024)
g.random(), g.random(2).tolist(), g.random(2, dtype=np.float32), g.standard_normal(3).tolist(), g.normal(5, 2), g.standard_normal(3, dtype=np.float32), g.uniform([0, 5], 10, (2, 2))
g.integers(10), g.integers(-5, 5, 4), g.integers(1, 6, 3, endpoint=True), g.integers(2**40, size=2), g.integers(0, 200, 5, dtype=np.uint8), g.integers(0, 2, 5, dtype=bool), g.integers([1, 10], [5, 100]), g.integers(0, 2**64, 2, dtype=np.uint64), g.integers(-300, 300, 3, dtype="i2"), g.integers(2**32, size=3), g.integers(-2**63, 2**63), g.integers(3_000_000_000, size=3), g.integers(256, size=3, dtype="u1")
g.integers(0)
g.choice(5), g.choice(["a", "b"]), g.choice(50, 4, replace=False), g.choice(20000, 900, replace=False)[:3], g.choice(9, 3, replace=False, shuffle=False), g.choice(3, 4, p=[0.1, 0.6, 0.3]), g.choice(5, 4, False, [0.1, 0.1, 0.1, 0.1, 0.6]), g.choice(rows), g.choice(rows, 1, axis=1), g.permutation(5), g.permutation(rows, axis=1), g.permuted(rows, axis=0), g.bytes(5)
g.shuffle(items); g.shuffle(rows)
items, rows
saved = g.bit_generator.state; first = g.integers(99); g.bit_generator.state = saved
first == g.integers(99), saved["state"], r.default_rng(g) is g, r.default_rng([1, 2**40]).random(), r.default_rng(2**130).random(), r.Generator(r.PCG64(3)).random(), [child.random() for child in r.default_rng(1).spawn(2)], r.PCG64(1).random_raw(2)
r.SeedSequence(5).generate_state(2), r.SeedSequence(5).spawn(2)[1].generate_state(1, np.uint64), r.default_rng(r.SeedSequence(9)).random(), r.SeedSequence(9).entropy
r.default_rng(-1)
draws = {"exponential": [(2,)], "standard_exponential": [()], "gamma": [(0.4, 2), (1,), (7.5,)], "standard_gamma": [(3,)], "beta": [(0.5, 0.5), (2, 5)], "chisquare": [(3,)], "f": [(4, 9)], "standard_t": [(5,)], "standard_cauchy": [()], "lognormal": [(0, 0.5)], "laplace": [(1, 2)], "logistic": [()], "gumbel": [()], "pareto": [(3,)], "weibull": [(1.5,)], "power": [(2,)], "rayleigh": [(2,)], "triangular": [(0, 1, 5)], "normal": [()]}
draws |= {"poisson": [(0,), (3,), (12,), (4000,)], "binomial": [(1, 0.3), (20, 0.8), (100, 0.45), (10**6, 0.7), (0, 0.5), (5, 1)], "geometric": [(0.5,), (0.02,)], "negative_binomial": [(3, 0.4)], "zipf": [(2.5,)]}
for source in (r.RandomState(3), r.default_rng(3)): print(*[f"{name}{args} {getattr(source, name)(*args, size=3000).sum():.9g}" for name in draws for args in draws[name]], sep="\n")
[(s.poisson(2), s.binomial([5, 50], 0.5), s.multinomial(20, [0.2, 0.3, 0.5], 2), s.dirichlet([1, 2, 3]), s.dirichlet([0.05, 0.05, 0.05]).round(6)) for s in (r.RandomState(3), r.default_rng(3))]
[s.multivariate_normal([0, 5], cov, 2) for s in (r.RandomState(3), r.default_rng(3)) for cov in ([[1, 0.8], [0.8, 1]], [[1, -0.3], [-0.3, 4]], np.eye(2), [[2, 0], [0, 3]])]
[g.multivariate_normal([1, 2, 3], [[2, 0.5, 0.1], [0.5, 1, -0.3], [0.1, -0.3, 3]], method=method) for method in ("svd", "eigh", "cholesky")]
g.multivariate_normal([0, 0], [[1, 2], [2, 1]]).shape
bits = lambda values: np.bitwise_xor.reduce(values.view(np.uint64))
z = r.default_rng(0).standard_normal(20000); e = r.default_rng(0).standard_exponential(20000)
bits(z[abs(z) < 3.6]), bits(e[e < 7.6]), z[abs(z) >= 3.6], e[e >= 7.6]
import copy; twin = copy.deepcopy(g)
g.random() == twin.random(), g.integers(99) == twin.integers(99)
from numpy import *
linalg.norm(ones(4)), random.default_rng(0).random()
""")

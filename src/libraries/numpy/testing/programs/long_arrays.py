from _session import replay

# Long arrays take other paths than short ones. Each is compared by a digest of its bytes.
replay(r"""
import hashlib
mark = lambda *arrays: " ".join(f"{a.dtype}{a.shape}:{hashlib.sha256(a.tobytes()).hexdigest()[:8]}" for a in arrays)
rng = np.random.default_rng(7)
x, k, u = rng.uniform(-9, 9, 40_000), rng.integers(-50, 50, 40_000), rng.integers(0, 2**64, 5000, dtype="u8")
mark(x, k, u, rng.integers(-2**62, 2**62 + 5, 300), rng.integers(0, np.arange(1, 300)), rng.permutation(9000))
rng.bit_generator.state["state"], rng.integers(9, dtype="u4"), rng.bit_generator.state["has_uint32"], rng.random()
odd = np.concatenate([x[:2000].round(), [nan, -nan, inf, -inf, 0.0, -0.0, 5e-324, -5e-324] * 3])
mark(*[a.argsort(kind="stable") for a in (x, k, u, u.view("i8"), odd, odd.astype("f4"), k > 0, k.astype("i1"))])
mark(np.sort(x), np.sort(k), np.sort(u), np.sort(u.view("i8")), np.sort(x.reshape(2000, 20), axis=0), np.sort(odd)[:-6] + 0)
mark(*np.unique(k, return_index=True, return_inverse=True, return_counts=True), np.isin(k, k[:2000:50]))
mark(*[x.astype(t) for t in "? i1 i4 i8 f2 f4 >f8".split()], *[k.astype(t) for t in "? u1 i2 u8 f2 f8".split()])
mark(u.astype("i8"), u.astype("u2"), u.astype("f8"), (k > 0).astype("f4"), x[::-3].astype("i2"), x.astype(">i4").astype("i8"))
mark(np.append(x, 1e39).astype("f4"))
mark(np.append(x, 7e4).astype("f2"))
mark(np.append(x, nan).astype("i8")[:-1])
mark(x[k], u[k], k.astype("i2")[k > 3], x.reshape(-1, 4)[k], x.reshape(-1, 4)[:, [3, 0]].copy(), x.reshape(200, 200).T[k.reshape(200, 200) < 0])
x[np.append(k, 40_000)]
y = x.copy(); y[k] = x; y[x > 5] = 2; y[::7] = k[0]; z = u.copy(); z[k[:99]] = u[::-1][:99]
mark(y, z, u.reshape(50, 100).T.copy(), np.stack([k, k + 1], 1), np.full(99, 2.7, "i2"), np.concatenate([x, k]))
mark(np.repeat(k.reshape(-1, 100), 3, axis=0), np.repeat(u, 2), np.repeat(x, 0), np.flatnonzero(k > 0), *np.nonzero(k.reshape(200, 200)))
mark(np.arange(9000), np.arange(9000, -7, -3, dtype="i2"), np.arange(2**53 - 50, 2**53 + 50), np.arange(0.1, 900, 0.1), np.linspace(-1, 2, 9000))
mark(x.cumsum(), k.cumsum(), (k + 2**45).cumsum(), u.cumsum(), x.reshape(400, 100).cumsum(0), x.astype("f4").cumsum())
np.full(99, 1e307).cumsum()[-1]
x.argmax(), x.argmin(), k.argmax(), odd.argmin(), np.full(99, -inf).argmax(), k.mean(), x[::2].sum()
(k > 48).any(), (k > 49).any(), (k > -50).all(), (k > -51).all(), mark((k > 40).reshape(-1, 8).any(1), (k > -50).reshape(80, -1).all(0))
mark(np.sign(odd[:2000]), np.isfinite(odd), np.isinf(odd), np.fabs(x), np.reciprocal(x))
mark(np.einsum("ij,ij->i", k.reshape(40, -1) * 1.0, k.reshape(40, -1) * 2.0))
""")

from _session import replay

replay(r"""
i = np.array([-7, 0, 3, 8])
f = np.array([-2.5, -0.0, 0.5, 1.5, inf, nan])
i + 1, 1 - i, i * 0.5, i / 2, i // 3, i % 3, i % -3, i**2, 2.0**i, -i, +i, abs(i), ~i, i & 6, i | 1, i ^ 5, i << 2, i >> 1, divmod(i, 3), np.fmod(i, 3)
i + [1, 2]
i**-1
1 // i
1 % i
1 / i
i / i
f // 2, f % 2
np.floor(f), np.ceil(f), np.trunc(f), np.rint(f), np.sign(f), np.signbit(f), np.isnan(f), np.isinf(f), np.isfinite(f), np.isposinf(f), np.isneginf(f), np.floor(i), np.fabs(i), np.square(i)
np.sqrt(f)
np.log(np.array([0.0, 1]))
np.log(-1)
np.exp(1000)
np.exp(np.float32([100]))
np.arcsin(2)
np.maximum(f, 0.7), np.minimum(i, 1), np.fmax(f, 1), np.fmin(nan, 1), np.copysign(2, f), np.heaviside(f, 0.5), np.hypot(3, 4), np.logaddexp([0, 1000], [0, 1001]), np.logaddexp2(1, 1), np.reciprocal([2.0, 4])
x = np.array([0.1, 0.5, 0.9])
print(*[getattr(np, name)(x) for name in "exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arctanh cbrt degrees radians deg2rad rad2deg sinc".split()], sep="\n")
np.arccosh(x + 1), np.arctan2(x, -1), np.float_power(np.float32(2), [-1, 3]), np.log2(8), np.log10(1000), np.log(np.e), np.exp(0), np.sqrt(16), np.cbrt(27), np.exp2(-3), np.sin(np.pi), np.sqrt(np.float32(2))
np.nextafter(1, 2), np.nextafter(0, -1), np.nextafter(np.float32(1), np.float32(0)), np.spacing(1.0), np.ldexp(1.5, 3), np.frexp([8.0, 0.3, 0]), np.modf([2.5, -1.25]), np.divmod(7.5, 2)
np.gcd([12, -18, 0], 6), np.lcm(4, [6, 0]), np.bitwise_count(i), np.left_shift(1, [62, 63, 64]), np.right_shift(np.int8(-8), 9), np.invert(np.uint8(1)), np.power(3, 50), np.power(np.uint8([2]), 9)
u = np.array([0, 200, 255], dtype=np.uint8)
u + 100, u - 1, u * u, -u, u // 7, u > -1, u == 300, u / 256, u + np.int8(1), u << 1, u.sum(), np.abs(np.int8([-128]))
u + 300
u + -1
w = np.array([2**64 - 1, 12345678901234567890, 7], dtype=np.uint64)
w + w, w * w, w - 8, w >> 33, w << 5, w ^ (w >> 1), w % 1000, w // 3, -w, ~w, w.sum(), w @ w, w > 2**63, w.astype(np.int64), w + np.int64(1), w.max(), w.cumsum(), w.argmin(), w.mean()
b = np.array([True, False])
b + b, b * b, b & True, b | b[::-1], b ^ b, ~b, b + 1, b * 2.0, b // True, np.logical_and(i, 2.0), np.logical_or(b, 0), np.logical_xor(b, True), np.logical_not(f), np.maximum(b, False), abs(b)
b - b
-b
f & 1
f == f, f != 0, i <= [[0], [3]], 2 > i, i == None
np.add(1, 2), np.add(1, 2.5), np.multiply([1], 2), np.true_divide(1, 2), np.mod(-1, 3), np.greater(2, 1), np.negative(1), np.add(True, True), np.abs(-2), np.add(i, 1, dtype=float), np.sqrt(4, dtype="f4")
out = np.zeros(4)
np.add(i, 1, out=out) is out, np.multiply(out, 2, out), np.divide(1, i, out=np.full(4, 9.0), where=i != 0), np.sqrt(4, out=out)
np.add(f[:4], 1, out=i)
np.add.reduce(np.ones((2, 3))), np.subtract.reduce(i), np.maximum.accumulate(i[::-1] * -1), np.multiply.outer([1, 2], [3, 4]), np.bitwise_xor.reduce(i), np.add.reduceat(i, [0, 2, 1]), np.logical_or.reduce([[0, 1], [0, 0]]), np.bitwise_and.reduce(u[1:]), np.gcd.reduce([12, 18])
np.add.at(out, [0, 0, 3], [1, 2, 3]); np.maximum.at(out, 1, 50); np.negative.at(out, [2])
out, np.add, np.add.__name__, np.add.nin, np.add.identity
np.round(f), np.round([1.005, 2.675, 1234.5], 2), np.around(1250, -2), np.round(i, 1), np.float32([1.255]).round(2), np.round(2.5), np.round(-0.04, 1), np.round(i * 5, -1)
np.clip(i, -1, 4), i.clip(min=0), np.clip(f, None, 1), np.clip(5, 0, 2), np.clip(i, [0, 1, 2, 3], 5.5), u.clip(-5, 300), np.clip(out, 0, 4, out=out)
np.nan_to_num(f), np.nan_to_num(f, nan=-1, posinf=9), np.nan_to_num(nan), np.real(i), np.imag(i)
np.isclose([1, 1e-9, nan, inf], [1 + 1e-6, 0, nan, inf]), np.isclose(1, 1.1, atol=0.2), np.allclose(f, f), np.allclose(f, f, equal_nan=True), np.array_equal(i, i * 1.0), np.array_equal(f, f, equal_nan=True), np.array_equal([1], [1, 1]), np.array_equiv([1], [1, 1])
with np.errstate(divide="ignore", invalid="ignore"): print(i / 0)
with np.errstate(all="raise"): i / 0
np.seterr(over="raise"), np.geterr()
np.exp(np.array([1000.0]))
np.seterr(over="warn")["over"]
n = np.arange(5000)
(n * 3 - 7).sum(), (n / 7).sum(), np.sqrt(n).sum(), (n > 100).sum(), np.maximum(n % 7, 3).sum(), (n.astype("u1") * n.astype("u1")).sum(), np.where(n % 2 == 0, n, -0.5).sum(), (-n).min(), (n * 0.1).astype("f4").sum(), ((n > 5) & ~(n > 9)).sum()
(1 / n)[:2]
(n.reshape(50, 100).T + np.arange(50)).strides, (n.reshape(50, 100).T * 0.1).sum(axis=0)[7], np.concatenate([n.reshape(-1, 1), -n.reshape(-1, 1)], axis=1)[-1]
""")

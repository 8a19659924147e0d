from _session import replay

replay(r"""
types = [np.dtype(name) for name in "? u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8".split()]
print("\n".join(" ".join(np.promote_types(a, b).str[1:] for b in types) for a in types))
print("\n".join(" ".join(f"{np.can_cast(a, b):d}{np.can_cast(a, b, 'same_kind'):d}" for b in types) for a in types))
print("\n".join(" ".join(str((np.ones(1, a) * b).dtype) for b in (True, 2, 2.0, np.int8(2), np.float32(2))) for a in types))
[(np.sqrt(np.ones(1, t)).dtype.name, (np.ones(1, t) / np.ones(1, t)).dtype.name, np.ones(1, t).sum().dtype.name, np.ones(1, t).mean().dtype.name) for t in types]
[(t.name, t.kind, t.char, t.itemsize, t.str, t.type, t.byteorder) for t in types]
np.dtype(float), np.dtype(int) == np.int64, np.dtype("<f4") == "float32", np.dtype(bool) != bool, np.dtype(object), np.dtype("U3"), str(np.dtype("U3"))
np.result_type(np.int8, 300), np.result_type(np.ones(1, "f4"), 1.0), np.result_type("i4", "f4"), np.result_type(1, 2.0), {np.dtype("i4"): 1}[np.dtype(np.int32)]
np.issubdtype(np.int32, np.integer), np.issubdtype("u1", np.signedinteger), np.issubdtype(float, np.floating), np.issubdtype(bool, np.number), np.issubdtype("U2", np.str_)
np.finfo(float).eps, np.finfo(np.float32).max, np.finfo(np.float32).tiny, np.finfo(np.float16).min, np.finfo(float).smallest_subnormal, np.finfo(float).nmant, np.finfo("f4").resolution
np.iinfo(np.int8), np.iinfo(np.uint64).max, np.iinfo(int).min, np.iinfo("i4").bits, np.finfo(float)
np.iinfo(float)
np.float64(1.5), np.float32(0.1), np.float16(0.1), np.int8(-3), np.uint64(2**64 - 1), np.bool_(2), np.bool(0), np.str_("a"), np.float64("1e3"), np.int32(2.9), np.int64("12"), np.float64()
np.float32([1, 2]), np.int_(3), np.intp(1), np.double(1), np.uint8(np.int64(300)), np.int32(np.float64(3.7)), np.int64(np.uint64(2**63))
np.uint8(256)
print(np.float64(1e16), np.float32(1e6), np.float32(123456.7), np.float32(1e-5), np.float16(1000), np.float32(1 / 3), np.float32(1e-4), np.float64(-0.0), np.True_, np.float32(nan))
isinstance(np.float64(1), float), isinstance(np.float32(1), float), isinstance(np.int64(1), int), isinstance(np.int64(1), np.integer), isinstance(np.True_, np.generic), type(np.True_)
np.isscalar(1), np.isscalar(np.float32(1)), np.isscalar([1]), np.isscalar(np.array(1)), np.isscalar("a"), np.iterable([1]), np.iterable(np.int8(1))
np.int8(100) + np.int8(100)
np.uint8(3) - 5
np.uint8(3) + 300
np.int64(2**62) * 4
np.uint64(2**63) * np.uint64(3), np.uint64(5) + np.int64(1), np.uint64(2**64 - 1) >> 60, np.uint64(1) << np.uint64(63)
-np.uint8(1)
np.int32(7) // 2, np.int32(-7) % 3, np.int32(7) / 2, np.int32(2) ** 10, 2 ** np.int64(3), 2.5 * np.int8(2), np.float32(1) / 3, np.float32(0.1) + np.float64(0.1), divmod(np.int64(7), 2)
np.int64(1) // 0
np.float64(1) / 0
np.float64(0) / 0
np.float64(-8) ** (1 / 3)
np.float32(1e38) * 10
np.True_ + np.True_, np.True_ * 3, ~np.True_, np.True_ & False, np.True_ + 1.5, np.False_ or 5, np.True_ is np.bool_(1), np.True_ == True, sum([np.True_, np.True_])
np.int64(3) == 3.0, np.uint8(3) < -1, np.uint64(2**63) > np.int64(-1), np.int64(2**53 + 1) == 2**53, np.float32(0.1) == 0.1, np.float64(nan) != nan, np.int8(1) == "a", np.int8(1) == None
{np.int64(1): "a"}[1], {1.5: "b"}[np.float32(1.5)], {np.float64(2), 2, np.int8(2)}, [10, 20][np.int8(1)], list(range(np.int64(2))), "ab" * np.int64(2), np.int64(2) * [0], [0] * np.int64(2)
round(np.float64(2.675), 2), round(np.float64(2.5)), round(np.float32(1.26), 1), round(np.int64(155), -1), round(np.int64(3)), abs(np.int8(-3)), int(np.float32(2.9)), float(np.float32(0.1))
f"{np.float64(1.5):8.3f}|{np.int64(5):03d}|{np.float32(0.1)}|{np.float32(0.1):.3}|{np.True_}|{np.uint8(255):#x}|{np.float64(2)!r}|{np.array(1.5):.2f}|{np.arange(2)}|{np.True_:>5}|{np.int64(1234):,}"
"%d %.1f %s %x %5s" % (np.int64(3), np.float32(1.25), np.float64(0.1), np.uint8(255), np.True_), hex(np.int64(255)), bin(np.uint8(5)), chr(np.int32(65))
f"{np.arange(2):.2f}"
x = np.float64(2.345)
x.round(1), x.item(), x.astype(int), x.shape, x.ndim, x.dtype, x.sum(), x.tolist(), x.is_integer(), x.real, x.T, x.reshape(1), x.clip(0, 1), x.hex(), np.uint8(7).bit_count()
x * [1, 2], [1, 2] + x, max(np.int64(1), 2.5), sorted([np.float32(2), 1, np.int8(0)]), sum(np.arange(3)), min(np.array([2.5, 1]))
np.array([1.7, -1.7, 300.2]).astype(np.uint8), np.array([-1, 256]).astype("u1"), np.array([2**53 + 1]).astype(float), np.array([0.0, nan]).astype(bool), np.array([2**63], "u8").astype("i8")
np.array([nan, 1e30]).astype(int)
np.array([1e300]).astype("f4")
np.array([65504, 65519, 1e-7, 2049, 0.33333]).astype("f2").tolist()
np.array([1.5]).astype(int, casting="safe")
np.array([1, 22]).astype(str), np.array([0.1]).astype(str), np.array(["3", "4"]).astype(int), np.array([1.5]).astype(object), np.array([True]).astype(object)
big = np.array([2**100, -3], dtype=object)
big * big % (2**127 - 1), big.sum(), big @ big, big >> 1, -big, big > 0, np.arange(2).astype(object) + 2**64, (big % 7).astype(np.int64), big.max(), np.cumsum(big), abs(big)
names = np.array(["pear", "fig", "apple", "fig"])
names[1], names == "fig", np.sort(names), names.argsort(), np.unique(names, return_counts=True), names + "!", np.isin(names, ["fig"]), names.tolist(), names == 1, "fig" in names
print(names, names[0], np.where(names == "fig", "yes", "no"), names[0].upper(), f"{names[0]:>6}", {"fig": 1}[names[1]], ", ".join(names))
names[0] = "pomegranate"
names
swapped = np.frombuffer(b"\x00\x01\x01\x00", dtype=">u2")
swapped, swapped[1], swapped + 1, swapped.sum(), swapped.max(), swapped.dtype, swapped.dtype.name, swapped.byteswap(), np.array([1.5]).astype(">f8").tobytes(), np.arange(2).astype(">i4").view("u1"), np.sort(swapped), swapped == 1
raw = bytearray(4); np.frombuffer(raw, "u2")[1] = 258
raw, np.min_scalar_type(300), np.min_scalar_type(-1), np.min_scalar_type(1e6), np.astype(swapped, float)
from fractions import Fraction
np.array([1, 2]) * Fraction(1, 2), np.array([Fraction(1, 3)] * 3).sum(), np.frompyfunc(abs, 1, 1)([-1, 2.5])
Wrapper = type("Wrapper", (), {"__array_ufunc__": None, "__rmul__": lambda self, other: "reflected"})
np.arange(2) * Wrapper(), np.float32(2) * Wrapper()
np.zeros(2, 3)
np.isnan(None)
np.sum(x for x in range(3))
import enum; Level = enum.IntEnum("Level", "LOW HIGH")
np.int64(1) == Level.LOW, np.arange(3)[Level.HIGH], np.int8([1]) + Level.LOW
""")

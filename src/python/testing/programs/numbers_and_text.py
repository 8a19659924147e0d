"""Arithmetic, formatting and the methods of the built-in types."""
import math


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


for a, b in [(7, 2), (-7, 2), (7, -2), (2**64 + 1, -3), (-(2**53), 2**53 - 1), (7.5, -2), (-0.0, 3.0), (True, 2)]:
    print(a + b, a - b, a * b, a / b, a // b, a % b, divmod(a, b), a < b)
for a, b in [(5, 3), (-5, 40), (2**40 + 5, 7), (-(2**40) - 1, 33), (2**70 - 1, 64)]:
    print(a & b, a | b, a ^ b, a << b, a >> b, ~a, a.bit_length(), a.bit_count(), a & 0xFFFFFFFF)
print(2**100, 2**-2, (-8) ** (1 / 3), 1.05**30, 10.0**-5, pow(3, 10**20, 2**61 - 1), pow(17, -1, 3120), 10**400 // 10**399)
print(10**400 / 10**399, 2**53 + 1 == 2.0**53, int(1e22), 1e16, 1e15, 1e-4, 1e-5, 5e-324, 0 * -1, -0.0, float("-inf"), 0x1E, 1_000.0)
print([round(x) for x in (0.5, 1.5, 2.5, -0.5, -2.5)], round(2.675, 2), round(1250, -2), round(-0.04, 1), round(1234.5, -2))
print(int("  -1_000 "), int("ff", 16), int("0b11", 0), int("z" * 12, 36), float(" 1e3 "), (0.1).as_integer_ratio(), (0.1).hex())
print(sum([0.1] * 10), math.fsum([1e100, 1, -1e100]), hash(-1), hash(1.5), hash(2**61), hash((1, (2, -3.0))), hash(()))
print((1 + 2j) * (3 - 1j), (1 + 2j) / (3 - 4j), 1j**2, abs(3 + 4j), complex("1-2.5e1j"), f"{1 + 2j:.2f}", complex(0, -1))
print((1024).to_bytes(3, "little"), int.from_bytes(b"\xff\xfe", signed=True), True & False, True + True, bin(-5), oct(8))
print(math.factorial(25), math.comb(50, 25), math.perm(5, 2), math.isqrt(10**40), math.lcm(4, 6), math.gcd(-12, 18), math.prod([2, 3.5]))
print(math.exp(1), math.log(10), math.log(8, 2), math.log10(1000), math.log2(10), math.log(10**400), math.hypot(1, 1, 1), math.floor(-0.5))
print(math.frexp(10), math.modf(-2.5), math.nextafter(1, 2), math.ulp(1), math.remainder(7, 2), math.gamma(5), round(math.erf(0.5), 13), round(math.lgamma(50), 10))
for bad in (lambda: 1 // 0, lambda: 1 % 0, lambda: 1.0 / 0, lambda: 0**-1, lambda: 2.0**5000, lambda: int("1.5"), lambda: float("x"),
            lambda: int(None), lambda: math.sqrt(-1), lambda: math.exp(1000), lambda: math.sin("a"), lambda: float(10**400), lambda: str(10**5000)):
    print(attempt(bad))

for spec in ("", "10", "<8.2f", "+.3e", "010.1f", ",.2f", ".0f", "g", ".3", ".10g", "#.0f", ".1%", "*^12,", "012,.1f", " z.1f", "E"):
    print(repr(spec), [format(x, spec) for x in (0.0, -0.04, 2.5, 0.125, 1234567.891, 1e21, 1e-7, 100.0, float("nan"))])
for spec in ("5", "<5", "05", "+d", ",", "_b", "#x", "#010X", "#o", "09,", ".1f", "=+6"):
    print(repr(spec), [format(x, spec) for x in (0, -42, 1234567, 2**70, True)])
print("%5s|%-5s|%.2s|%r|%05d|%+.2f|%x|%#o|%e|%g|%c|%%|%*d|%.3d" % ("a", "b", "xyz", "q", -42, 2.5, 255, 8, 1e4, 1e-5, 65, 4, 7, 5))
print("%(a)s %(b)d" % {"a": [1], "b": 2.9}, "%s" % [1, 2], attempt(lambda: "%d" % "x"), attempt(lambda: "%s %s" % 1), attempt(lambda: "" % 1))
print("{} {!r:>5} {x[0]} {x[k]} {c.real:{w}.1f} {{}}".format(1, "a", x={0: "z", "k": "y"}, c=2j, w=5), attempt(lambda: "{1}".format(0)))
print(attempt(lambda: f"{'a':d}"), attempt(lambda: f"{1.5:d}"), attempt(lambda: f"{[]:5}"), attempt(lambda: f"{None:>5}"))

text = "  the Quick 🦊 jumps,over, the dog's bowl\t\n"
print(text.split(), text.split(None, 2), text.rsplit(",", 1), text.rsplit(None, 1), text.strip().title(), text.swapcase().strip(" \nT\t"))
print(len(text), text[12], text[10:15], text[::-5], text.find("jumps"), text.rfind("the"), text.count("the"), text.index("o", 22))
print(text.partition(","), text.rpartition("?"), "a\r\nb\n\nc".splitlines(), "a\nb\n".splitlines(True), "a,,b,".split(","), "".split(","))
print("ab".center(5, "*"), "abc".center(6, "*"), "-7".zfill(4), "a\tbc\td".expandtabs(4), "aaa".replace("a", "$&", 2), "ab".replace("", "-"), "ab".replace("", "-", 2))
print([s for s in ("A1", "12", "½", " ", "Ab Cd", "_x", "") for t in (str.isalnum, str.isdigit, str.istitle, str.isidentifier) if t(s)])
print("Straße".casefold(), "hello".translate(str.maketrans("el", "ip", "o")), "x.py".removesuffix(".py"), "abc".startswith(("x", "b"), 1))
print(repr("it's"), repr('"\'\\\x00\x7f\xa0é'), ascii("é🦊"), sorted(["🦊", "\uffff", "a", "B"]) [-1], ord("🦊"), chr(233))
data = bytearray("né".encode())
data += b"\x00'"
data.append(65)
data[0] ^= 32
print(data, bytes(data).hex(" "), data[1:3].decode(), b" a b ".split(), b"-".join([b"a", b"\xe9"]).upper(), bytes(2), list(b"ab"), bytes.fromhex("0a ff"))
print(attempt(lambda: b"a\xffb".decode()), attempt(lambda: "é".encode("ascii")), b"\xe9".decode("latin-1"), "é".encode("utf-16"), b"a" < b"b")

items = list(range(10))
items[2:5] = "ab"
del items[::4]
items.insert(-1, None)
items[::-3] = [7, 8, 9]
print(items, items.pop(), items.pop(0), items.index(8), [1, 2] < [1, 2, 0], (1, [2]) == (1.0, [2]), [[]] * 2, attempt(lambda: items.index("z")))
print(range(10)[::-3], len(range(0, 10, 3)), len(range(5, 0)), 7 in range(1, 10, 3), range(0) == range(3, 3), list(reversed(range(1, 8, 3))), slice(-2, None).indices(5))
print(sorted("bAaB", key=str.lower, reverse=True), min([], default=None), max("a", "bb", key=len), max([(1, "a"), (1, "b")]), attempt(lambda: max([])))
table = dict(zip("abc", range(3)), d=3)
table |= {"a": 9}
print(table.popitem(), table.setdefault("e", []), table.pop("x", None), table.keys() & {"a"}, table.items(), dict.fromkeys("ab"), {**table, 1: 2}, list(reversed(table)))
print(attempt(lambda: [table.pop(k) for k in table]), attempt(lambda: dict([(1, 2, 3)])), {(1, 2): "p"}[1.0, 2], {-1: "m"}[-1.0])
print({100, 8, 16, 3, -1, 64}, {n * n for n in range(20)}, set(range(0, 200, 13)) - {13}, {1.5, 2, 0.25}, {(x, y) for x in range(3) for y in range(2)})
print({1, 9, 17} | {25, 2}, {40, 8, 3} & {8, 40, 1, 2}, {1, 33} ^ {65, 1}, frozenset([3, 1]), set(), {1} < {1, 2}, {frozenset([1])} == {frozenset([1.0])}, {5, 13, 21}.pop())

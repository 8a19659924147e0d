from collections import namedtuple

v = np.array([3.0, -1.5, 4.25, 1.0, -5.0, 9.5, 2.0])
n = np.array([3, -1, 4, 1, -5, 9, 2, 6])
m = np.arange(12.0).reshape(3, 4) ** 1.5
empty = np.zeros(0)


@agrees(v, n, v.astype(np.float32), n.astype(np.int32))
def total_widens(x):
    s = 0
    for item in x:
        s += item
    return s


@agrees(1, 27, 97)
def collatz(k):
    steps = 0
    while k != 1:
        k = k // 2 if k % 2 == 0 else 3 * k + 1
        steps += 1
    return steps


@agrees((n, 9), (n, 77), (n[:0], 1))
def find(x, wanted):
    for i, item in enumerate(x):
        if item == wanted:
            return i
    return -1


@agrees((m, 8.0), (m, 1e9), (m, -1.0))
def find_in_rows(a, limit):
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            if a[i, j] > limit:
                return i, j
        a[i, 0] = -1
    return -1, -1


@agrees((n, 4), (n, 9), (n, 0))
def returns_arrays_from_loops(x, wanted):
    if wanted == 0:
        return wanted, x
    for i in range(3):
        for j in range(3):
            if x[i + j] == wanted:
                return i - j, x
    return -wanted, x


@agrees(n, n[:3], n[:0])
def skips_and_stops(x):
    s = 0
    for i in range(len(x)):
        if x[i] < 0:
            if i > 3:
                continue
            s += 100
        if x[i] > 8:
            break
        s += x[i]
    else:
        s = -s
    return s


@agrees(0, 1, 10, 80)
def fibonacci(k):
    a, b = 0, 1
    for _ in range(k):
        a, b = b, a + b
    return a


@agrees(17, 1)
def until_returned(k):
    while True:
        k += 1
        if k % 7 == 0:
            return k


@agrees((v, 0), (v, 3), (v, 4))
def swaps_buffers(a, steps):
    b = np.zeros_like(a)
    for _ in range(steps):
        for i in range(1, len(a) - 1):
            b[i] = (a[i - 1] + a[i + 1]) / 2
        a, b = b, a
    return a


@agrees((v, 5), (v, 0))
def keeps_older_arrays(x, steps):
    older = old = x
    for _ in range(steps):
        new = old[::-1] * 0.5 + older
        older = old
        old = new
    return older, old


@agrees(v)
def keeps_one_from_the_middle(x):
    for i in range(5):
        t = x + i
        if i == 2:
            kept = t
    return kept


@agrees(n)
def integers_become_floats(x):
    for _ in range(3):
        x = x / 2
    return x


@agrees(v)
def shrinks(x):
    while len(x) > 2:
        x = x[1:] - x[:-1]
    return x


@agrees(m)
def adds_rows_to_zero(a):
    s = 0
    for row in a:
        s = s + row
    return s


@agrees(v)
def sees_values_as_they_were(x):
    before = x * 2
    x[0] = 100
    alias = before
    alias[1] = -7
    return before + x


@agrees(v, m)
def overlaps(x):
    x[1:] = x[:-1]
    x[::-1] = x + 1
    x += x[0]
    x[1:] -= x[:-1]


@agrees((v, -1), (v, 2), (v, -7))
def wraps_indices(x, k):
    return x[k], x[-2], x[int(x[3]) - 3]


@agrees((v, 1, 99, 2), (v, -3, 0, -1), (v, 5, 2, 1), (empty, 0, 1, 1), (v, -99, -1, 3))
def slices(x, a, b, s):
    return x[a:b:s], x[a:], x[:b], x[::s], x[1:], x[:-1]


@agrees((v, n))
def slices_from_data(x, at):
    return x[at[1] : at[3] : at[1]], x[at[3] : at[5] : at[6]]


@agrees((m, v[:4]), (m, v[:1]), (m[:, :1], v), (m.T, m[:, 0]))
def broadcasts(a, b):
    return a * b + 1, a[..., None] - b[None, None, :]


@agrees(v, empty)
def masks(x):
    y = x.copy()
    y[y < 0] = 0
    y[x > 3] *= 2
    return x[x > 1], y, np.where(x > 0)[0], np.where(x > 0, x, -x)


@agrees((m, np.array([2, 0, -1])))
def gathers(a, at):
    picked = a[at], a[:, at], a[at, at], a[[0, 1], 1:], a[a > 5]
    a[at] = 1
    return picked


@agrees(v)
def closures(x):
    def scaler(k):
        return lambda y, shift=1: k * y + shift

    count = 0

    def tick(*steps):
        nonlocal count
        for step in steps:
            count += step

    for i in range(3):
        tick(i, 2)
    return scaler(2)(x), scaler(x[0])(x, shift=count), count


@agrees((v, m))
def comprehensions(x, a):
    squares = np.array([y * y for y in x])
    table = np.array([[i * y for y in x] for i in range(3)])
    pairs = np.array([[p, p + q] for p, q in zip(x, a[0])])
    chosen = np.array([y + k for y in x if y > 0 for k in range(2) if k or y > 3])
    return squares, table, pairs, chosen, sum(row[0] for row in a), max(y for y in x), all(y < 10 for y in x)


@agrees((3, 0), (0, 5), (2, 3), (-7, 2))
def logic(a, b):
    return a and b, a or b, not a, 0 < a < b, a in (1, 2), (a, b) == (2, 3), b != 0 and a // b < 0


@agrees((-7, 2), (7, -2), (-7.5, 2), (7.5, -2.0), (np.int8(-7), np.int8(2)), (np.uint8(200), 7), (True, 2))
def divisions(a, b):
    return a / b, a // b, a % b, divmod(a, b), a**2, abs(a)


@agrees((5, 3), (-5, 0), (np.uint32(77), 31), (np.int64(-9), 70))
def bits(a, k):
    return a << k, a >> k, a & k, a | k, a ^ k, ~a


@agrees((3, 20), (2.0, -3), (np.float32(1.5), 2), tolerance=1e-7)
def powers(a, k):
    return a**k, 2**3, 2**-1, a**0


@agrees(n.astype(np.int8), n.astype(np.uint16), v.astype(np.float32), n > 0)
def weak_numbers(x):
    return x + 1, x * 2.0, x / 2, x > 2, x.sum(), x.astype(np.int32), x + x


@agrees(2.5, -2.5, 3.7)
def conversions(x):
    return int(x), round(x), math.floor(x), math.ceil(x), float(int(x)), bool(x), np.int8(x), round(x / 7, 2)


@agrees((10, 0, -3), (0, 10, 3), (5, 5, 1), (10**12, 10**12 + 5, 2))
def ranges(a, b, s):
    t = 0
    for i in range(a, b, s):
        t = t * 3 + i
    for i in reversed(range(3)):
        t -= i
    return t, len(range(a, b, s))


@agrees(np.arange(9))
def hashes_of_64_bits(x):
    masked = reduced = 0xCBF29CE484222325
    for item in x:
        masked = ((masked ^ int(item)) * 0x100000001B3) & 0xFFFFFFFFFFFFFFFF
        reduced = (reduced * 0x100000001B3 + int(item)) % 2**64
    return float(masked % 1009), float(masked >> 40), float(reduced % 1009)


@agrees(3)
def lists(k):
    table = [1, 2, 4, 8]
    counts = [0] * k
    for i in range(10):
        counts[i % k] += table[i % 4]
    longer = counts + [7] + [i for i in range(k)]
    longer += table * 2
    return np.array(longer), np.asarray(table) * 2, (0.5, 1.5)[k % 2], pow(k, 77, 1009), math.gcd(k, -12)


@agrees((v, None), (v, v))
def optional(x, weights):
    if weights is None:
        return x
    return x * weights


Point = namedtuple("Point", "x y")
SCALE, TABLE, OPTIONS = 2, [3, 1, 4], {"bias": 0.5}


@agrees((Point(1.0, 2), slice(1, None, 2), v, np.float32, np.sqrt))
def structures(p, part, x, dtype, f):
    return p.x * SCALE + TABLE[p.y] + OPTIONS["bias"], x[part].astype(dtype), f(p.y)


# A kernel sees what its globals are now.
for SCALE, TABLE[2] in ((5, 0), (2.5, 7)):
    expect(structures(Point(1.0, 2), slice(0), v, int, abs)[0], SCALE + TABLE[2] + 0.5)


second, nested = jit(lambda pair: sum(pair[0][k] for k in xrange(2))), ([1, 2], 3)
for nested[0][1] in (5, 6):
    expect(second(nested), 1 + nested[0][1])


@jit
def copy_shifted(source, target):
    for i in range(len(source)):
        target[i] = source[i] + 1
    return target


shared = np.zeros(6)
tail = shared[1:]
assert copy_shifted(shared[:-1], tail) is tail
expect(shared, np.arange(6.0))
columns = np.zeros((3, 2))
copy_shifted([1, 2, 3], columns[::-1, 1])
expect(columns, np.array([[0.0, 4], [0, 3], [0, 2]]))

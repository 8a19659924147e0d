a = np.array([7, -7, 100, 3, 0, -128, 127, 5], dtype=np.int32)
f = np.linspace(-1, 1, 8)
grid = np.arange(48, dtype=np.int32).reshape(6, 8) ** 2 % 23


@pylog
def c_division(x, out):
    for i in range(len(x) / 2):
        out[i] = x[i] / 2 * 10 + x[i] % 2
    return x[1] // 2


out = np.zeros(4, np.int32)
expect((c_division(a, out), out), (np.int32(-4), np.array([31, -31, 500, 11], np.int32)))


@pylog
def first_types(x):
    narrow = pl_int4(0)
    narrow = x[2] + 9
    whole = x[0]
    whole = whole * 0.5
    total = 0
    for item in x.astype(np.uint8):
        total += item
    return narrow, whole, total


expect(first_types(a), (np.int64(-3), np.int32(3), np.int32(619)))


@agrees((f, f * 3), compiler=pylog)
def true_float64(x, y):
    acc = 0.0
    for i in range(x.shape[0]):
        acc += x[i] * y[i] / 3
    return acc


@pylog
def assigns_arrays(x, y, out):
    out = x * 2 + y
    local = out[::-1] - 1
    local = local * 2
    y[::2] = local[1::2]


x, y, out = a.copy(), a.copy(), np.zeros(8, np.int32)
assigns_arrays(x, y, out)
expect((out, y[::2]), (a * 3, (a * 3)[::-1][1::2] * 2 - 2))


@pylog
def assigns_on_many_paths(n, out):
    if n > 1:
        for _ in range(n):
            out = out + 1
    out = out * 2


out = np.zeros(3, np.int32)
assigns_on_many_paths(np.array([4]), out)
expect(out, np.full(3, 8, np.int32))

TAPS = np.array([1, 2, 3], np.int32)
history = np.zeros(3, np.int32)


def weigh(row):
    row = row * TAPS
    return row.sum()


@pylog(board="ultra96", freq=150)
def one_sample(x):
    history[1:] = history[:-1]
    history[0] = x
    return weigh(history)


expect([one_sample(k) for k in (1, 0, 0, 5)], [1, 2, 3, 5])
expect(history, np.array([5, 0, 0], np.int32))


@pylog
def stencils(g, w, blurred, sparse, line):
    blurred[1:5, 1:7] = plmap(lambda p: dot(p[-1:2, -1:2], w), g[1:5, 1:7])
    sparse[:, :] = plmap(lambda p, q: p[0, 1] - p[-1, 0] + q, g[5:0:-2, 0:6:3], g[:3, :2])
    line[:] = plmap(lambda p: p[-1] + p[1] + p, g[2][1:-1])


w = np.arange(9, dtype=np.int32).reshape(3, 3)
blurred, sparse, line = np.zeros_like(grid), np.zeros((3, 2), np.int32), np.zeros(6, np.int32)
stencils(grid, w, blurred, sparse, line)
windows = np.lib.stride_tricks.sliding_window_view(grid, (3, 3))
expect(blurred[1:5, 1:7], (windows * w).sum((2, 3)).astype(np.int32))
expect(sparse, grid[5:0:-2, 1:7:3] - grid[4::-2, 0:6:3] + grid[:3, :2])
expect(line, grid[2, :-2] + grid[2, 2:] + grid[2, 1:-1])

for steps in (
    [],
    [("interchange", 0, 1)],
    [("tile", 0, 4)],
    [("interchange", 0, 1), ("tile", 0, 3), ("tile", 2, 4), ("interchange", 1, 2)],
):
    expect(pylog(lambda g: plmap(lambda p: p * 2, g, schedule=steps))(grid), grid * 2)


@pylog
def swap_lanes(words):
    word = pl_fixed(256, 256)
    for i in range(len(words)):
        word = words[i]
        for lane in range(16).unroll():
            words[i][lane * 16 + 15 : lane * 16] = word[255 - lane * 16 : 240 - lane * 16]
        word[7:0] = 0xAB
    return word[11:4], word[0]


def packed(lanes):
    return sum(lane << 16 * k for k, lane in enumerate(lanes))


words = np.array([packed(range(16))], object).astype(pl_fixed(256, 256))
expect(swap_lanes(words), (np.int64(0x0A), np.int64(1)))
assert words[0] == packed(range(15, -1, -1))


@pylog
def wide(x, out):
    out[0] = x[0] * x[1] >> 0
    out[1] = (x[0] * x[1]) >> 100
    out[2] = x[0] / x[1]
    out[3] = -x[0] % x[1]


p, q = 3**60, 7**20
out = np.zeros(4, pl_int200)
wide(np.array([p, q], object).astype(pl_int100), out)
assert out.tolist() == [p * q, p * q >> 100, p // q, -(p % q)]

assert np.empty(1, pl_fixed(256, 256)).tolist() == [0]
huge = np.array([-5e12, 2.0**70]).astype(pl_int128)
assert huge.sum() == 2**70 - 5 * 10**12 and (huge == 2**70).tolist() == [False, True]

small = np.array([1.75, -0.01, -3.5]).astype(pl_fixed(8, 3))
expect(small + 0, np.array([1.75, -0.03125, -3.5]))
assert repr(small) == "array([ 1.75   , -0.03125, -3.5    ], dtype=pl_fixed(8, 3))", repr(small)
expect(np.array([7, 9, -9]).astype(pl_int4) * 1, np.array([7, -7, 7]))
assert pl_fixed(8, 3, AP_RND, AP_SAT)(9.0) == 3.96875 and pl_uint3(9) == 1


@pylog
def fixed_point(x):
    third = pl_fixed(12, 2)
    third = x[0] / 3
    return x[0] * x[2], x[0] + x[1], third, x[0] / x[2], x[0] * 0.5, int(x[2]), x[1] < 0, x * x


expect(fixed_point(small)[:7], (-6.125, 1.71875, 0.5625, -0.5, 0.875, -3, True))
expect(fixed_point(small)[7] + 0, (small + 0) ** 2)


@pylog
def buffers(x: "buffer_in", y: "buffer_out", both: "buffer_inout"):
    y[:] = x + both
    both[0] = 1
    return


out, both = np.zeros(8, np.int32), a.copy()
buffers(a, out, both)
expect((out, both[:2]), (a * 2, np.array([1, -7], np.int32)))


@pylog
def cores(x, m, product, by_insertion, by_merge, full, y):
    np.matmul(m, m, product)
    np.sort_insertion(x, by_insertion)
    np.sort_merge(x, by_merge)
    np.conv1d(x, TAPS, full)
    np.spmv([0, 2, 2, 3], [0, 7, 1], TAPS, y, x)
    found = np.argmax(x), np.argmin(x), np.max(x), np.min(x)
    np.sort_merge_it(x[:5])
    np.sort_insertion_it(x[5:])
    return found


x, outputs = a.copy(), [np.zeros(shape, np.int32) for shape in ((3, 3), 8, 8, 10, 3)]
assert cores(x, w, *outputs) == (6, 5, 127, -128)
expect(tuple(outputs), (w @ w, np.sort(a), np.sort(a), np.convolve(a, TAPS), np.array([17, 0, -21], np.int32)))
expect(x, np.concatenate((np.sort(a[:5]), np.sort(a[5:]))))

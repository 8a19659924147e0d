"""The 24 designs of reports.json, which the model was built on."""
from common import *


# Each function below takes a report's constants, and gives a kernel and its arguments.
def fir_branching(constants, tap=I32, sample=I32, total=I32):
    c, s = np.array(constants["c"]).astype(tap), np.zeros(128, sample)

    def fir(x):
        wires(x)
        acc = total(0)
        for i in range(127, -1, -1):
            if i == 0:
                s[0] = x
                acc += x * c[0]
            else:
                s[i] = s[i - 1]
                acc += s[i] * c[i]
        return acc

    return fir, [sample(1)]


def fir_hoisted(constants, directive):
    c, s = np.array(constants["c"], I32), np.zeros(128, I32)

    def fir(x):
        wires(x)
        acc = 0
        for i in range(127, 0, -1):
            pragma(directive)
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        return acc + x * c[0]

    return fir, [I32(1)]


def fir_fission(constants):
    c, s = np.array(constants["c"], I32), np.zeros(128, I32)

    def fir(x):
        wires(x)
        for i in range(127, -1, -1).pipeline():
            if i == 0:
                s[0] = x
            else:
                s[i] = s[i - 1]
        acc = 0
        for i in range(127, -1, -1).pipeline():
            if i == 0:
                acc += x * c[0]
            else:
                acc += s[i] * c[i]
        return acc

    return fir, [I32(1)]


def fir_partitioned(constants):
    c, s = np.array(constants["c"]).astype(pl_int5), np.zeros(128, pl_int9)

    def fir(x):
        wires(x)
        pragma("HLS array_partition variable=c complete")
        pragma("HLS array_partition variable=s complete")
        acc = pl_int16(0)
        for i in range(127, 0, -1):
            pragma("HLS pipeline II=1")
            pragma("HLS unroll factor=2")
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        acc += x * c[0]
        return acc

    return fir, [pl_int9(1)]


def fir_unrolled(constants):
    c, s = np.array(constants["c"], I32), np.zeros(128, I32)

    def fir(x):
        wires(x)
        pragma("HLS array_partition variable=s complete")
        for i in range(127, 0, -1).unroll():
            s[i] = s[i - 1]
        s[0] = x
        acc = 0
        for i in range(127, 0, -1).unroll():
            acc += s[i] * c[i]
        return acc + x * c[0]

    return fir, [I32(1)]


def fir11_plain(_):
    s = np.zeros(11, I32)

    def fir(c, x):
        memories(c)
        wires(x)
        acc = 0
        for i in range(10, -1, -1):
            if i == 0:
                s[0] = x
                d = x
            else:
                s[i] = s[i - 1]
                d = s[i]
            acc += d * c[i]
        return acc

    return fir, [*zeros(I32, 11), I32(1)]


def fir11_unrolled(_):
    s = np.zeros(11, I32)

    def fir(c, x):
        memories(c)
        wires(x)
        pragma("HLS array_partition variable=s complete")
        for i in range(10, 0, -1).unroll():
            s[i] = s[i - 1]
        s[0] = x
        acc = 0
        for i in range(10, -1, -1).unroll():
            acc += s[i] * c[i]
        return acc

    return fir, [*zeros(I32, 11), I32(1)]


def dft_plain(_):
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        for i in range(256):
            r, m = F32(0), F32(0)
            for j in range(256):
                k = i * j % 256
                r += xr[j] * COS[k] - xi[j] * SIN[k]
                m += xr[j] * SIN[k] + xi[j] * COS[k]
            yr[i] = r
            yi[i] = m

    return dft, zeros(F32, 256, 256, 256, 256)


def dft_recurrence(_):
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        pragma("HLS array_partition variable=xr cyclic factor=2")
        pragma("HLS array_partition variable=xi cyclic factor=2")
        pragma("HLS array_partition variable=yr cyclic factor=2")
        pragma("HLS array_partition variable=yi cyclic factor=2")
        for i in range(256):
            yr[i] = 0
            yi[i] = 0
            for j in range(256):
                k = i * j % 256
                yr[i] += xr[j] * COS[k] - xi[j] * SIN[k]
                yi[i] += xr[j] * SIN[k] + xi[j] * COS[k]

    return dft, zeros(F32, 256, 256, 256, 256)


def dft_interchanged(_):
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        for n in range(256):
            for w in range(256).pipeline():
                k = w * n % 256
                yr[w] += COS[k] * xr[n] - SIN[k] * xi[n]
                yi[w] += SIN[k] * xr[n] + COS[k] * xi[n]

    return dft, zeros(F32, 256, 256, 256, 256)


def matmul3(_):
    def matmul(a, b, r):
        memories(a, b, r)
        for i in range(3):
            for j in range(3):
                r[i, j] = 0
                for k in range(3):
                    r[i, j] += np.int16(a[i, k]) * b[k, j]

    return matmul, zeros(np.int8, (3, 3), (3, 3)) + zeros(np.int16, (3, 3))


def matvec8(_):
    def matvec(m, v, o):
        memories(m, v, o)
        pragma("HLS array_partition variable=m complete dim=2")
        pragma("HLS array_partition variable=v complete")
        for i in range(8).pipeline():
            total = 0
            for j in range(8).unroll():
                total += v[j] * m[i, j]
            o[i] = total

    return matvec, zeros(I32, (8, 8), 8, 8)


def mul64(_):
    def mult(b, c):
        wires(b, c)
        return b * c

    return mult, [np.int64(2), np.int64(3)]


def divmod32(_):
    def divide(a, b):
        wires(a, b)
        pragma("HLS pipeline II=1")
        return a / b, a % b

    return divide, [I32(7), I32(2)]


def window32(_):
    w = (0.5 * (1 - np.cos(2 * np.pi * np.arange(32) / 32))).astype(pl_fixed(18, 2))

    def window(x, y):
        memories(x, y)
        for i in range(32):
            y[i] = w[i] * x[i]

    return window, zeros(pl_fixed(8, 8), 32) + zeros(pl_fixed(24, 8), 32)


def saxpy(_):
    def kernel(a, b, c, d):
        pragma("HLS dataflow")
        la, lb, lc = np.empty(100, F32), np.empty(100, F32), np.empty(100, F32)
        for i in range(100):
            la[i] = a[i]
        for i in range(100):
            lb[i] = b[i]
        for i in range(100):
            lc[i] = c[i]
        for i in range(100).pipeline():
            la[i] = lb[i] + lc[i] * d
        for i in range(100):
            a[i] = la[i]

    return kernel, [*zeros(F32, 100, 100, 100), F32(2)]


def sha256_schedule(_):
    def schedule(m, w):
        memories(m, w)
        for i in range(16):
            w[i] = m[i]
        for i in range(16, 64):
            u, v = w[i - 15], w[i - 2]
            low, high = rotate(u, 7) ^ rotate(u, 18) ^ u >> 3, rotate(v, 17) ^ rotate(v, 19) ^ v >> 10
            w[i] = low + high + w[i - 7] + w[i - 16]

    return schedule, zeros(np.uint32, 16, 64)


def atax(_, banks=1, first=("off", 1), second=("off", 1)):
    """`first` and `second` are the PIPELINE option and the unrolling of the two inner loops."""
    axes = {"a": 2, "ba": 2, "bx": 1, "by": 1, "t": 1}
    split = tuple(f"HLS array_partition variable={name} cyclic factor={banks} dim={dim}" for name, dim in axes.items())
    pipeline = tuple(f"HLS pipeline {option}" for option, _ in (first, second))

    def kernel(a, x, y):
        memories(a, x)
        pragma("HLS interface ap_fifo port=y")
        pragma("HLS bind_storage variable=a type=ram_1p")
        ba, bx, by, t = np.empty((64, 64), F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32)
        pragma(split[0])
        pragma(split[1])
        pragma(split[2])
        pragma(split[3])
        pragma(split[4])
        for i in range(64):
            bx[i] = x[i]
            by[i] = 0
            t[i] = 0
            for j in range(64).pipeline().unroll(banks):
                ba[i, j] = a[i, j]
        for i in range(64):
            for j in range(64).unroll(first[1]):
                pragma(pipeline[0])
                t[i] += ba[i, j] * bx[j]
        for i in range(64):
            for j in range(64).unroll(second[1]):
                pragma(pipeline[1])
                by[j] += ba[i, j] * t[i]
        for i in range(64).pipeline().unroll(banks):
            y[i] = by[i]

    return kernel, zeros(F32, (64, 64), 64, 64)


DESIGNS = {
    "fir128-plain-2019": fir_branching,
    "fir128-narrow-2019": lambda c: fir_branching(c, pl_int5, pl_int9, pl_int16),
    "fir128-ii2-2019": lambda c: fir_hoisted(c, "HLS pipeline II=2"),
    "fir128-fission-2019": fir_fission,
    "fir128-partitioned-unroll2-2019": fir_partitioned,
    "fir128-plain-2021": lambda c: fir_hoisted(c, "HLS pipeline off"),
    "fir128-ii1-2021": lambda c: fir_hoisted(c, "HLS pipeline II=1"),
    "fir128-unrolled-2021": fir_unrolled,
    "fir11-plain-2018": fir11_plain,
    "fir11-unrolled-2018": fir11_unrolled,
    "dft256-plain-2019": dft_plain,
    "dft256-recurrence-2021": dft_recurrence,
    "dft256-interchanged-2018": dft_interchanged,
    "matmul3-int8-2019": matmul3,
    "matvec8-int32-2018": matvec8,
    "mul64-2018": mul64,
    "divmod32-2017": divmod32,
    "window32-fixed-2015": window32,
    "saxpy100-maxi-2020": saxpy,
    "sha256-schedule-2025": sha256_schedule,
    "atax64-plain-2018": atax,
    "atax64-pipelined-2018": lambda c: atax(c, second=("II=1", 1)),
    "atax64-unroll4": lambda c: atax(c, 4, ("off", 4), ("off", 4)),
    "atax64-pipelined-unroll8": lambda c: atax(c, 8, ("II=1", 8), ("II=1", 8)),
}

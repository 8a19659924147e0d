"""The designs of check-hls-further.json, rewritten as kernels. Each function gives a kernel and its arguments."""
import numpy as np
from pylog import *

I32, F32 = np.int32, np.float32
TURN = 2 * np.pi * np.arange(256) / 256
COS, SIN = np.cos(TURN).astype(F32), (-np.sin(TURN)).astype(F32)


def zeros(dtype, *shapes):
    return [np.zeros(shape, dtype) for shape in shapes]


def rotate(x, n):
    return x >> n | x << 32 - n


# Tables matter here only by their lengths, their ranges and their first elements.
TAPS_11 = np.array([53, 0, -91, 0, 313, 500, 313, 0, -91, 0, 53], I32)
TAPS_128 = np.array([10, 11, -11, 3] * 32, I32)


def fir11_hoisted():
    s = np.zeros(11, I32)

    def fir(c, x):
        pragma("HLS interface ap_memory port=c")
        pragma("HLS interface ap_none port=x")
        acc = 0
        for i in range(10, 0, -1):
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        return acc + x * c[0]

    return fir, [*zeros(I32, 11), I32(1)]


def fir11_fission(step):
    s = np.zeros(11, I32)

    def fir(c, x):
        pragma("HLS interface ap_memory port=c")
        pragma("HLS interface ap_none port=x")
        for i in range(10, step - 1, -step):
            for k in range(step).unroll():
                s[i - k] = s[i - k - 1]
        if step == 3:
            s[1] = s[0]
        s[0] = x
        acc = 0
        for i in range(10, -1, -1):
            acc += s[i] * c[i]
        return acc

    return fir, [*zeros(I32, 11), I32(1)]


def fir_table(c, directive, port="HLS interface ap_none port=x", sample=I32, total=I32):
    s = np.zeros(len(c), sample)

    def fir(x):
        pragma(port)
        acc = total(0)
        for i in range(len(c) - 1, 0, -1):
            pragma(directive)
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        acc += x * c[0]
        return acc

    return fir, [I32(1)]


def fir_branching():
    s = np.zeros(128, I32)

    def fir(x):
        pragma("HLS interface ap_none port=x")
        acc = 0
        for i in range(127, -1, -1).pipeline():
            if i != 0:
                s[i] = s[i - 1]
                acc += s[i] * TAPS_128[i]
            else:
                s[0] = x
                acc += x * TAPS_128[0]
        return acc

    return fir, [I32(1)]


def fir11_unroll2():
    c, s = TAPS_11.astype(pl_int10), np.zeros(11, pl_int8)

    def fir(x):
        pragma("HLS interface ap_none port=x")
        s[0] = x
        for i in range(10, 0, -1).unroll(2).pipeline():
            s[i] = s[i - 1]
        acc = pl_int19(0)
        for i in range(10, 0, -1).unroll(2).pipeline():
            acc += s[i] * c[i]
        return pl_int8(acc)

    return fir, [pl_int8(1)]


def dft_sequential():
    def dft(xr, xi, yr, yi):
        pragma("HLS interface ap_memory port=xr")
        pragma("HLS interface ap_memory port=xi")
        pragma("HLS interface ap_memory port=yr")
        pragma("HLS interface ap_memory port=yi")
        for i in range(256):
            pragma("HLS pipeline off")
            yr[i] = 0
            yi[i] = 0
            for j in range(256):
                pragma("HLS pipeline off")
                c, s = COS[i * j % 256], SIN[i * j % 256]
                yr[i] += xr[j] * c - xi[j] * s
                yi[i] += xr[j] * s + xi[j] * c

    return dft, zeros(F32, 256, 256, 256, 256)


def split(source):
    first, second = np.empty(256, F32), np.empty(256, F32)
    for i in range(256):
        first[i] = second[i] = source[i]
    return first, second


def correlate(xr, xi, y, c, s, adds):
    for i in range(256):
        for j in range(256):
            partial, last = y[i] + xr[j] * c[i * j % 256], xi[j] * s[i * j % 256]
            y[i] = F32(0) if j == 0 else partial + last if adds else partial - last


def dft_dataflow():
    def dft(xr, xi, yr, yi):
        pragma("HLS interface ap_memory port=xr")
        pragma("HLS interface ap_memory port=xi")
        pragma("HLS interface ap_memory port=yr")
        pragma("HLS interface ap_memory port=yi")
        pragma("HLS dataflow")
        r1, r2 = split(xr)
        i1, i2 = split(xi)
        c1, c2 = split(COS)
        s1, s2 = split(SIN)
        correlate(r1, i1, yr, c1, s1, False)
        correlate(r2, i2, yi, s2, c2, True)

    return dft, zeros(F32, 256, 256, 256, 256)


def dft_in_place():
    def dft(xr, xi):
        pragma("HLS interface ap_memory port=xr")
        pragma("HLS interface ap_memory port=xi")
        yr, yi = np.zeros(256, F32), np.zeros(256, F32)
        for n in range(256):
            for w in range(256).pipeline():
                k = w * n % 256
                yr[w] += COS[k] * xr[n] - SIN[k] * xi[n]
                yi[w] += SIN[k] * xr[n] + COS[k] * xi[n]
        for n in range(256).unroll(2).pipeline():
            xr[n] = yr[n]
            xi[n] = yi[n]

    return dft, zeros(F32, 256, 256)


def bubble_sort():
    def sort(a, out):
        pragma("HLS interface ap_memory port=a")
        pragma("HLS interface ap_memory port=out")
        for i in range(999, -1, -1):
            for j in range(i):
                # The report takes every pass to be as long as the longest.
                pragma("HLS loop_tripcount max=999")
                if a[j] > a[j + 1]:
                    a[j], a[j + 1] = a[j + 1], a[j]
        for i in range(1000):
            out[i] = a[i]

    return sort, zeros(I32, 1000, 1000)


def weighted_sum():
    acc = np.zeros(1, pl_int20)

    def total(a):
        pragma("HLS interface ap_memory port=a")
        for i in range(20):
            for j in range(20).pipeline():
                acc[0] += a[j] * i
        return acc[0]

    return total, zeros(pl_int5, 20)


def sha256_round(k, w, before, after):
    a, e = before[0], before[4]
    choice = e & before[5] | ~e & before[6]
    majority = a & before[1] | a & before[2] | before[1] & before[2]
    first = before[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + k + w
    after[0] = first + ((rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority)
    for i in range(1, 8).unroll():
        after[i] = before[3] + first if i == 4 else before[i - 1]


def sha256_one_round():
    def one_round(k, w, before, after):
        pragma("HLS interface ap_none port=k")
        pragma("HLS interface ap_none port=w")
        pragma("HLS interface ap_memory port=before")
        pragma("HLS interface ap_memory port=after")
        sha256_round(k, w, before, after)

    return one_round, [np.uint32(1), np.uint32(2), *zeros(np.uint32, 8, 8)]


def sha256_block():
    k = (np.arange(1, 65) * 0x9E3779B9 % 2**32).astype(np.uint32)

    def block(state, m, out):
        pragma("HLS interface ap_memory port=state")
        pragma("HLS interface ap_memory port=m")
        pragma("HLS interface ap_memory port=out")
        w, v, after = np.empty(64, np.uint32), np.empty(8, np.uint32), np.empty(8, np.uint32)
        for i in range(16):
            w[i] = m[i]
        for i in range(16, 64):
            p, q = w[i - 15], w[i - 2]
            low, high = rotate(p, 7) ^ rotate(p, 18) ^ p >> 3, rotate(q, 17) ^ rotate(q, 19) ^ q >> 10
            w[i] = low + high + w[i - 7] + w[i - 16]
        for i in range(8):
            v[i] = state[i]
        for i in range(64):
            sha256_round(k[i], w[i], v, after)
            for j in range(8):
                v[j] = after[j]
        for i in range(8):
            out[i] = state[i] + v[i]

    return block, zeros(np.uint32, 8, 16, 8)


def fetch(source, target, dim):
    i, j = 0, 0
    for at in range(dim * dim):
        if j == dim:
            i, j = i + 1, 0
        target[i * 16 + j] = source[at]
        j += 1


def matmul16():
    def matmul(x, y, out, dim, repeats):
        pragma("HLS interface m_axi port=x bundle=gmem")
        pragma("HLS interface m_axi port=y bundle=gmem")
        pragma("HLS interface m_axi port=out bundle=gmem")
        pragma("HLS interface ap_none port=dim")
        pragma("HLS interface ap_none port=repeats")
        a, b, c = np.empty(256, I32), np.empty(256, I32), np.empty(256, I32)
        pragma("HLS array_partition variable=a cyclic factor=16")
        pragma("HLS array_partition variable=b block factor=16")
        fetch(x, a, dim)
        fetch(y, b, dim)
        for _ in range(repeats):
            for i in range(dim):
                for j in range(dim):
                    total = 0
                    for k in range(16):
                        total += a[i * 16 + k] * b[k * 16 + j]
                    c[i * 16 + j] = total
        row, column = 0, 0
        for at in range(dim * dim):
            if column == dim:
                row, column = row + 1, 0
            out[at] = c[row * 16 + column]
            column += 1

    return matmul, [*zeros(I32, 256, 256, 256), I32(16), I32(1)]


FURTHER = {
    "fir11-hoisted-2018": fir11_hoisted,
    "fir11-fission-2018": lambda: fir11_fission(1),
    "fir11-by-threes-2018": lambda: fir11_fission(3),
    "fir11-table-2021": lambda: fir_table(TAPS_11, "HLS pipeline"),
    "fir128-narrow-2021": lambda: fir_table(TAPS_128.astype(pl_int5), "HLS pipeline off", sample=pl_int8, total=pl_int16),
    "fir128-branching-2021": fir_branching,
    "fir128-axilite-2018": lambda: fir_table(TAPS_128, "HLS pipeline II=1", "HLS interface s_axilite port=x"),
    "fir11-unroll2-2017": fir11_unroll2,
    "dft256-sequential-2021": dft_sequential,
    "dft256-dataflow-2021": dft_dataflow,
    "dft256-in-place-2018": dft_in_place,
    "bubble-sort-2017": bubble_sort,
    "weighted-sum-2017": weighted_sum,
    "sha256-round-2025": sha256_one_round,
    "sha256-block-2025": sha256_block,
    "matmul16-maxi-2024": matmul16,
}

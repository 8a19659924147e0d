"""The sorting, hashing and counting of fitted.json."""
from common import *


def bubble_sort():
    def sort(a, out):
        memories(a, out)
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
        memories(a)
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
        memories(before, after)
        wires(k, w)
        sha256_round(k, w, before, after)

    return one_round, [np.uint32(1), np.uint32(2), *zeros(np.uint32, 8, 8)]


def sha256_block():
    k = (np.arange(1, 65) * 0x9E3779B9 % 2**32).astype(np.uint32)

    def block(state, m, out):
        memories(state, m, out)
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


def histogram():
    def kernel(a, counts):
        memories(a, counts)
        for i in range(10240):
            counts[a[i]] += 1

    return kernel, zeros(I32, 10240, 256)


def channel_sums():
    totals = np.zeros(8, I32)

    def kernel(out, a):
        memories(out, a)
        for i in range(32):
            totals[i % 8] += a[i]
            out[i] = totals[i % 8]

    return kernel, zeros(I16, 32, 32)


def diamond():
    def kernel(a, out):
        memories(a, out)
        pragma("HLS dataflow")
        p, q, r, s = np.empty(100, np.uint8), np.empty(100, np.uint8), np.empty(100, np.uint8), np.empty(100, np.uint8)
        for i in range(100).pipeline().unroll(2):
            p[i] = q[i] = a[i] * 3
        for i in range(100).pipeline().unroll(2):
            r[i] = p[i] + 25
        for i in range(100).pipeline().unroll(2):
            s[i] = q[i] * 2
        for i in range(100).pipeline().unroll(2):
            out[i] = r[i] + s[i] * 2

    return kernel, zeros(np.uint8, 100, 100)


def running_sum(a, out, limit):
    pragma("HLS inline off")
    total = pl_int13(0)
    for i in range(limit):
        total += a[i]
        out[i] = total


def two_running_sums():
    def kernel(a, b, x, y, m, n):
        memories(a, b, x, y)
        wires(m, n)
        running_sum(a, x, m)
        running_sum(b, y, n)

    return kernel, [*zeros(pl_int8, 32, 32), *zeros(pl_int13, 32, 32), pl_uint5(31), pl_uint5(31)]


def nussinov():
    def kernel(bases, t):
        memories(bases, t)
        for i in range(59, -1, -1):
            for j in range(i + 1, 60):
                pragma("HLS loop_tripcount max=60")
                t[i, j] = max(t[i, j], t[i, j - 1])
                if i + 1 < 60:
                    t[i, j] = max(t[i, j], t[i + 1, j])
                    pairs = I32(i < j - 1 and bases[i] + bases[j] == 3)
                    t[i, j] = max(t[i, j], t[i + 1, j - 1] + pairs)
                for k in range(i + 1, j):
                    pragma("HLS loop_tripcount max=60")
                    t[i, j] = max(t[i, j], t[i, k] + t[k + 1, j])

    return kernel, [*zeros(I8, 60), *zeros(I32, (60, 60))]


def sparse_product():
    def kernel(values, columns, rows, x, y, n, m, count):
        pragma("HLS interface m_axi port=values bundle=first")
        pragma("HLS interface m_axi port=columns bundle=second")
        pragma("HLS interface m_axi port=rows bundle=first")
        pragma("HLS interface m_axi port=x bundle=first")
        pragma("HLS interface m_axi port=y bundle=first")
        wires(n, m, count)
        local, lengths = np.empty(60098, F32), np.empty(60098, F32)
        for i in range(m):
            local[i] = x[i]
        before = rows[0]
        for i in range(1, n + 1):
            lengths[i - 1] = rows[i] - before
            before = rows[i]
        total, flushed = values[0] * local[columns[0]], F32(0)
        left, j = I32(lengths[0] - 1), 1
        for i in range(1, count).pipeline(7):
            pragma("HLS loop_tripcount max=500000")
            if left == 0:
                y[j - 1] = total - flushed
                flushed, left = total, I32(lengths[j])
                j += 1
            total += values[i] * local[columns[i]]
            left -= 1
        if left == 0:
            y[j - 1] = total - flushed

    arrays = [*zeros(F32, 8), *zeros(I32, 8, 1001), *zeros(F32, 1000, 1000)]
    return kernel, [*arrays, I32(1000), I32(1000), I32(8)]


def ones_in(x):
    x -= x >> 1 & 0x5555555555555555
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333)
    x = x + (x >> 4) & 0x0F0F0F0F0F0F0F0F
    x += x >> 8
    x += x >> 16
    return I32(x + (x >> 32) & 127)


def nearest_digits():
    def kernel(known, asked, answers):
        memories(known, asked, answers)
        distances, labels = np.empty(3, I32), np.empty(3, I32)
        for t in range(2000):
            for k in range(3):
                distances[k], labels[k] = 256, 0
            for i in range(18000):
                distance, furthest, place = 0, 0, 4
                for word in range(4):
                    distance += ones_in(asked[t * 4 + word] ^ known[i * 4 + word])
                for k in range(3):
                    if distances[k] > furthest:
                        furthest, place = distances[k], k
                if distance < furthest:
                    distances[place], labels[place] = distance, i / 1800
            votes = np.zeros(10, I32)
            for k in range(3):
                votes[labels[k]] += 1
            most, winner = 0, np.uint8(0)
            for label in range(10):
                if votes[label] > most:
                    most, winner = votes[label], label
            answers[t] = winner

    return kernel, [*zeros(np.uint64, 72000, 8000), *zeros(np.uint8, 2000)]


DESIGNS = {
    "bubble-sort-2017": bubble_sort,
    "weighted-sum-2017": weighted_sum,
    "sha256-round-2025": sha256_one_round,
    "sha256-block-2025": sha256_block,
    "histogram-2022": histogram,
    "channel-sums-2016": channel_sums,
    "channel-sums-again-2016": channel_sums,
    "channel-sums-2022": channel_sums,
    "channel-sums-two-ports-2022": channel_sums,
    "diamond-2022": diamond,
    "running-sums-2017": two_running_sums,
    "nussinov60-2022": nussinov,
    "sparse-product-2020": sparse_product,
    "nearest-digits-2019": nearest_digits,
}

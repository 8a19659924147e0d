"""The designs of held-out.json. Nothing in the estimator may be fitted to these."""
from common import *


def histogram(length, directive, hint=NOTHING):
    def kernel(a, counts):
        memories(a, counts)
        pragma(hint)
        for i in range(length):
            pragma(directive)
            counts[a[i]] += 1

    return kernel


def histogram_by_runs():
    def kernel(a, counts):
        memories(a, counts)
        pragma("HLS dependence variable=counts intra RAW false")
        run, last = 0, a[0]
        for i in range(8).pipeline():
            if a[i] == last:
                run += 1
            else:
                counts[last] = run
                run = counts[a[i]] + 1
            last = a[i]
        counts[last] = run

    return kernel, zeros(I32, 8, 256)


def prefix_sum_in_memory():
    def kernel(a, out):
        memories(a, out)
        out[0] = a[0]
        for i in range(1, 128).pipeline():
            out[i] = out[i - 1] + a[i]

    return kernel, zeros(I32, 128, 128)


def prefix_sum():
    def kernel(a, out):
        memories(a, out)
        total = a[0]
        for i in range(128).pipeline():
            total += a[i]
            out[i] = total

    return kernel, zeros(I32, 128, 128)


def two_prefix_sums():
    def kernel(a, b, x, y, m, n):
        memories(a, b, x, y)
        wires(m, n)
        first, second = pl_int13(0), pl_int13(0)
        for i in range(m + 1):
            pragma("HLS loop_tripcount max=256")
            first += a[i]
            x[i] = first
        for i in range(n + 1):
            pragma("HLS loop_tripcount max=256")
            second += b[i]
            y[i] = second

    return kernel, [*zeros(pl_int8, 32, 32), *zeros(pl_int13, 32, 32), np.uint8(31), np.uint8(31)]


def add_or_subtract():
    def kernel(out, b, c, adds):
        memories(out, b, c, adds)
        for i in range(5):
            if adds[i]:
                out[i] = b[i] + c[i]
        for i in range(5):
            if not adds[i]:
                out[i] = b[i] - c[i]

    return kernel, zeros(I32, 5, 5, 5) + zeros(np.bool_, 5)


def weighted_means(is_perfect):
    def imperfect(a, out):
        memories(a, out)
        for i in range(20):
            total = pl_int12(0)
            for j in range(20).pipeline():
                total += a[j] * j
            out[i] = total / 20 if i % 2 == 0 else 0

    def perfect(a, out):
        memories(a, out)
        total = pl_int12(0)
        for i in range(20):
            for j in range(20).pipeline():
                if j == 0:
                    total = 0
                total += a[j] * j
                if j == 19:
                    out[i] = total / 20 if i % 2 == 0 else 0

    return perfect if is_perfect else imperfect, zeros(pl_int5, 20) + zeros(pl_int6, 20)


def ten_sums():
    def kernel(a, b, out):
        memories(a, b, out)
        for j in range(10).unroll():
            for i in range(1, 5):
                out[j] = out[j] + a[i] + b[i]

    return kernel, zeros(I32, 10, 10, 10)


def sum_of_quarters():
    def kernel(a, out):
        memories(a, out)
        pragma("HLS array_partition variable=a block factor=4")
        for i in range(4096).unroll(2).pipeline():
            out[i] = a[i] + a[i + 4096] + (a[i + 8192] + a[i + 12288])

    return kernel, zeros(I16, 16384, 4096)


def products(dtype, length, directive=NOTHING, banks=1, binding=NOTHING):
    splits = tuple(f"HLS array_partition variable={name} cyclic factor={banks}" for name in ("out", "b", "c"))

    def kernel(out, b, c):
        memories(out, b, c)
        pragma(splits[0])
        pragma(splits[1])
        pragma(splits[2])
        pragma(binding)
        for i in range(length).unroll(banks):
            pragma(directive)
            out[i] = b[i] * c[i]

    return kernel, zeros(dtype, length, length, length)


def three_sums():
    def kernel(a, b, out):
        memories(a, b, out)
        pragma(NO_PIPELINE)
        for i in range(3):
            out[i] = a[i] + b[i]

    return kernel, zeros(I16, 3, 3) + zeros(I32, 3)


def three_offsets():
    def kernel(x, a, b, c, out):
        memories(x, out)
        wires(a, b, c)
        pragma(NO_PIPELINE)
        for i in range(3):
            out[i] = x[i] + a + b + c

    return kernel, [*zeros(I16, 3), I16(1), I16(2), I16(3), *zeros(I32, 3)]


def two_scalings():
    def kernel(a, scale, first, second):
        memories(a, first, second)
        wires(scale)
        pragma(NO_PIPELINE)
        p, q = np.empty(16, I32), np.empty(16, I32)
        for i in range(16):
            p[i] = q[i] = a[i] * scale
        for i in range(16):
            first[i] = p[i] * 22
        for i in range(16):
            second[i] = q[i] * 33

    return kernel, [*zeros(I32, 16), I32(2), *zeros(I32, 16, 16)]


def factorial():
    def kernel(n):
        wires(n)
        pragma(NO_PIPELINE)
        product = np.uint32(1)
        for i in range(1, n + 1):
            product *= np.uint32(i)
        return product

    return kernel, [np.uint8(255)]


def scaled_sums():
    def kernel(a, b, out):
        memories(a, b, out)
        pragma(NO_PIPELINE)
        for j in range(4):
            factor, total = a[j], 0
            for i in range(4):
                total += factor * b[i]
            out[j] = total

    return kernel, zeros(I32, 4, 4, 4)


def quadratics():
    splits = tuple(f"HLS array_partition variable={name} cyclic factor=2" for name in ("out", "a", "b", "c", "x"))

    def kernel(out, a, b, c, x):
        memories(out, a, b, c, x)
        pragma(NO_PIPELINE)
        pragma(splits[0])
        pragma(splits[1])
        pragma(splits[2])
        pragma(splits[3])
        pragma(splits[4])
        for i in range(8).unroll(2):
            out[i] = a[i] * x[i] * x[i] + b[i] * x[i] + c[i]

    return kernel, zeros(I32, 8, 8, 8, 8, 8)


def forces():
    def kernel(fx, fy, fz, x, y, z, neighbours):
        memories(fx, fy, fz, x, y, z, neighbours)
        for i in range(1024):
            px, py, pz = x[i], y[i], z[i]
            sx, sy, sz = 0.0, 0.0, 0.0
            for j in range(256):
                other = neighbours[i * 256 + j]
                dx, dy, dz = px - x[other], py - y[other], pz - z[other]
                near = 1 / (dx * dx + dy * dy + dz * dz)
                cube = near * near * near
                force = near * (cube * (1.5 * cube - 2))
                sx, sy, sz = sx + dx * force, sy + dy * force, sz + dz * force
            fx[i] = sx
            fy[i] = sy
            fz[i] = sz

    return kernel, [*zeros(F64, 1024, 1024, 1024, 1024, 1024, 1024), *zeros(I32, 1024 * 256)]


def doitgen():
    def kernel(a, c, sums):
        memories(a, c, sums)
        for r in range(25):
            for q in range(20):
                for p in range(30):
                    sums[p] = 0
                    for s in range(30):
                        sums[p] += a[r, q, s] * c[s, p]
                for p in range(30):
                    a[r, q, p] = sums[p]

    return kernel, zeros(F64, (25, 20, 30), (30, 30), 30)


def syr2k():
    def add_product(alpha, left, right, total):
        for i in range(64):
            for j in range(64):
                for k in range(64):
                    total[i, j] += alpha * left[i, k] * right[j, k]

    def kernel(alpha, beta, a, b, c, out):
        memories(a, b, c, out)
        wires(alpha, beta)
        a0, a1, b0, bc = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        d, t, u = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        for i in range(64):
            for j in range(64):
                a0[i, j], a1[i, j], b0[i, j], bc[i, j] = a[i, j], a[i, j], b[i, j], c[i, j]
                d[i, j], t[i, j], u[i, j] = 0, 0, 0
        add_product(alpha, a0, b0, t)
        add_product(alpha, b0, a1, u)
        for i in range(64):
            for j in range(64):
                d[i, j] = t[i, j] + u[i, j] + beta * bc[i, j]
        for i in range(64):
            for j in range(64):
                out[i, j] = F32(0) if j > i else d[i, j]

    return kernel, [F32(2), F32(3), *zeros(F32, SQUARE, SQUARE, SQUARE, SQUARE)]


def radix_sort():
    def count(buckets, a, shift):
        for block in range(512):
            for i in range(4):
                buckets[(a[block * 4 + i] >> shift & 3) * 512 + block + 1] += 1

    def deal(target, buckets, a, shift):
        for block in range(512):
            for i in range(4):
                bucket = (a[block * 4 + i] >> shift & 3) * 512 + block
                target[buckets[bucket]] = a[block * 4 + i]
                buckets[bucket] += 1

    def kernel(a, b, buckets, sums):
        memories(a, b, buckets, sums)
        is_in_b = False
        for shift in range(0, 32, 2):
            for i in range(2048):
                buckets[i] = 0
            if is_in_b:
                count(buckets, b, shift)
            else:
                count(buckets, a, shift)
            for run in range(128):
                for i in range(1, 16):
                    buckets[run * 16 + i] += buckets[run * 16 + i - 1]
            sums[0] = 0
            for run in range(1, 128):
                sums[run] = sums[run - 1] + buckets[run * 16 - 1]
            for run in range(128):
                for i in range(16):
                    buckets[run * 16 + i] += sums[run]
            if is_in_b:
                deal(a, buckets, b, shift)
            else:
                deal(b, buckets, a, shift)
            is_in_b = not is_in_b

    return kernel, zeros(I32, 2048, 2048, 2048, 128)


DESIGNS = {
    "histogram-hinted-2020": lambda: (histogram(8, PIPELINE, "HLS dependence variable=counts inter RAW distance=2"), zeros(I32, 8, 256)),
    "histogram-shorts-2021": lambda: (histogram(16, NO_PIPELINE), zeros(I16, 16, 8)),
    "histogram-by-runs-2020": histogram_by_runs,
    "prefix-sum-in-memory-2020": prefix_sum_in_memory,
    "prefix-sum-2020": prefix_sum,
    "two-prefix-sums-2020": two_prefix_sums,
    "add-or-subtract-2020": add_or_subtract,
    "means-imperfect-2020": lambda: weighted_means(False),
    "means-perfect-2020": lambda: weighted_means(True),
    "ten-sums-2020": ten_sums,
    "sum-of-quarters-2021": sum_of_quarters,
    "products-shorts-2021": lambda: products(I16, 32),
    "products-in-luts-2021": lambda: products(I32, 128, NO_PIPELINE, binding="HLS bind_op variable=out op=mul impl=fabric latency=2"),
    "products-256-bits-2021": lambda: products(pl_int256, 128, NO_PIPELINE),
    "products-doubles-2021": lambda: products(F64, 128),
    "products-by-sixteens-2021": lambda: products(F64, 128, PIPELINE, 16),
    "three-sums-2021": three_sums,
    "three-offsets-2021": three_offsets,
    "two-scalings-2021": two_scalings,
    "factorial-2021": factorial,
    "scaled-sums-2021": scaled_sums,
    "quadratics-2021": quadratics,
    "forces-2022": forces,
    "doitgen-2022": doitgen,
    "syr2k64-2022": syr2k,
    "radix-sort-2022": radix_sort,
}

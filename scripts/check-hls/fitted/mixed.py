"""The sorts, solvers and small convolutions of fitted.json."""
from common import *

# C's long, as wide as the reports' ports show it.
LONG = np.int64


def fir128():
    s = np.zeros(128, I32)

    def fir(x):
        wires(x)
        acc = 0
        for i in range(127, -1, -1):
            if i == 0:
                s[0] = x
                acc += x * TAPS_128[0]
            else:
                s[i] = s[i - 1]
                acc += s[i] * TAPS_128[i]
        return acc

    return fir, [I32(1)]


def dft_in_steps(unroll, directive):
    def step(x, c, y, s, total, adds):
        pragma(directive)
        return (x * c + y * s if adds else x * c - y * s) + total

    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        for i in range(256):
            for j in range(256).unroll(unroll):
                k = i * j & 255
                yr[i] = step(xr[j], COS[k], xi[j], SIN[k], yr[i], False)
                yi[i] = step(xr[j], SIN[k], xi[j], COS[k], yi[i], True)

    return dft, zeros(F32, 256, 256, 256, 256)


def waves():
    def kernel(x, y, out):
        memories(x, out)
        for i in range(100):
            out[i] = (np.sin(x[i]) + np.sqrt(np.exp(y))) / 2

    return kernel, [*zeros(F32, 100), F32(1), *zeros(F32, 100)]


def pronic():
    def kernel(x, y):
        pragma("HLS interface m_axi port=x")
        pragma("HLS interface m_axi port=y")
        for i in range(10).pipeline():
            y[i] = x[i] * (x[i] + 1)
        return 0

    return kernel, zeros(I32, 10, 10)


def find():
    def kernel(wanted, a, out):
        wires(wanted)
        pragma("HLS interface ap_fifo port=a")
        pragma("HLS interface ap_fifo port=out")
        for i in range(10):
            out[i] = a[i] == wanted

    return kernel, [I8(1), *zeros(I8, 10, 10)]


def selection_sort():
    def kernel(a):
        memories(a)
        for i in range(9):
            least = I8(i)
            for j in range(i + 1, 10):
                if a[j] < a[least]:
                    least = j
            a[least], a[i] = a[i], a[least]

    return kernel, zeros(F32, 10)


def insertion_sort():
    def kernel(a):
        memories(a)
        pragma("HLS array_partition variable=a complete")
        for i in range(1, 10):
            key, j = a[i], i - 1
            while j >= 0 and a[j] > key:
                pragma("HLS loop_tripcount max=10")
                a[j + 1] = a[j]
                j -= 1
            a[j + 1] = key

    return kernel, zeros(F32, 10)


def merge_sort(index, split):
    def merge(a, start, middle, last):
        merged = np.empty(10, LONG)
        left, right, at = index(start), index(middle + 1), index(0)
        while left <= middle and right <= last:
            pragma("HLS loop_tripcount max=9")
            if a[left] <= a[right]:
                merged[at] = a[left]
                left += 1
            else:
                merged[at] = a[right]
                right += 1
            at += 1
        if left <= middle:
            for h in range(left, min(middle, last) + 1):
                pragma("HLS loop_tripcount max=9")
                merged[at] = a[h]
                at += 1
        else:
            for h in range(right, last + 1):
                pragma("HLS loop_tripcount max=5")
                merged[at] = a[h]
                at += 1
        for h in range(start, last + 1):
            pragma("HLS loop_tripcount max=10")
            a[h] = merged[h - start]

    def kernel(a):
        memories(a)
        pragma(split)
        width = LONG(1)
        while width <= 9:
            pragma("HLS loop_tripcount max=4")
            x = LONG(0)
            while x < 9:
                pragma("HLS loop_tripcount max=5")
                merge(a, x, x + width - 1, min(x + 2 * width - 1, 9))
                x += 2 * width
            width *= 2

    return kernel, zeros(LONG, 10)


def banker():
    def kernel(available, allocated, need):
        memories(available, allocated, need)
        for i in range(4):
            for j in range(3):
                available[j] -= need[i, j]
                allocated[i, j] += need[i, j]
                if need[i, j] > available[j]:
                    return LONG(-1)
                available[j] += allocated[i, j]
        return LONG(1)

    return kernel, zeros(LONG, 3, (4, 3), (4, 3))


def bellman_ford():
    def kernel(graph, distances):
        memories(graph, distances)
        edges = LONG(0)
        for i in range(10):
            for j in range(10):
                if graph[i, j] != -1:
                    edges += 1
        for k in range(10).unroll():
            distances[k] = 127
        distances[0] = 0
        for i in range(10):
            for j in range(edges):
                pragma("HLS loop_tripcount max=50")
                through = F32(distances[j]) + graph[j, i]
                if through <= F32(distances[i]) and graph[j, i] != -1:
                    distances[i] = through

    return kernel, [np.full((10, 10), -1, F32), *zeros(LONG, 10)]


def viterbi():
    def kernel(seen, start, moves, emits, path):
        memories(seen, start, moves, emits, path)
        cost = np.empty((140, 64), F64)
        for s in range(64):
            cost[0, s] = start[s] + emits[s * 64 + seen[0]]
        for t in range(1, 140):
            for now in range(64):
                least = cost[t - 1, 0] + moves[now] + emits[now * 64 + seen[t]]
                for before in range(1, 64):
                    p = cost[t - 1, before] + moves[before * 64 + now] + emits[now * 64 + seen[t]]
                    if p < least:
                        least = p
                cost[t, now] = least
        best, least = np.uint8(0), cost[139, 0]
        for s in range(1, 64):
            if cost[139, s] < least:
                best, least = s, cost[139, s]
        path[139] = best
        for t in range(138, -1, -1):
            best, least = 0, cost[t, 0] + moves[path[t + 1]]
            for s in range(1, 64):
                p = cost[t, s] + moves[s * 64 + path[t + 1]]
                if p < least:
                    best, least = s, p
            path[t] = best

    return kernel, [*zeros(np.uint8, 140), *zeros(F64, 64, 4096, 4096), *zeros(np.uint8, 140)]


def line_buffer(port, unrolling, split):
    ports = tuple(f"HLS interface {port} port={name}" for name in ("image", "weights", "out"))

    def kernel(image, weights, out):
        pragma(ports[0])
        pragma(ports[1])
        pragma(ports[2])
        lines = np.empty((3, 5), I32)
        pragma(split)
        for x in range(3):
            if x == 0:
                for i in range(3):
                    pragma(unrolling)
                    for j in range(5):
                        lines[i, j] = image[i, j]
            else:
                for i in range(1, 3):
                    pragma(unrolling)
                    for j in range(5):
                        lines[i - 1, j] = lines[i, j]
                for j in range(5):
                    lines[2, j] = image[x + 2, j]
            for y in range(3):
                pragma(unrolling)
                total = 0
                for i in range(3):
                    for j in range(3):
                        total += lines[i, y + j] * weights[i, j]
                out[x, y] = total

    return kernel, zeros(I32, (5, 5), (3, 3), (3, 3))


def convolution_by_rows():
    def kernel(image, weights, out):
        pragma("HLS interface s_axilite port=image")
        pragma("HLS interface s_axilite port=weights")
        pragma("HLS interface s_axilite port=out")
        pragma("HLS array_partition variable=image block factor=3 dim=2")
        pragma("HLS array_partition variable=weights complete dim=0")
        for i in range(3).pipeline():
            for j in range(3):
                total = 0
                for y in range(3):
                    for x in range(3):
                        total += image[i + y, j + x] * weights[y, x]
                out[i, j] = total

    return kernel, zeros(I32, (5, 5), (3, 3), (3, 3))


def convolution_of_bytes():
    def kernel(image, weights, out):
        memories(image, weights, out)
        for r in range(6).pipeline():
            for c in range(6):
                for i in range(3):
                    for j in range(3):
                        out[r * 6 + c] += image[(r + i) * 8 + c + j] * weights[i * 3 + j]

    return kernel, zeros(np.uint8, 64, 9, 36)


def stencil():
    def kernel(image, out, weights):
        memories(image, out, weights)
        for r in range(126):
            for c in range(62):
                total = 0
                for i in range(3):
                    for j in range(3):
                        total += weights[i * 3 + j] * image[(r + i) * 64 + c + j]
                out[r * 64 + c] = total

    return kernel, zeros(I32, 8192, 8192, 9)


def seidel():
    def kernel(a):
        memories(a)
        for _ in range(40):
            for i in range(1, 119):
                for j in range(1, 119):
                    above = a[i - 1, j - 1] + a[i - 1, j] + a[i - 1, j + 1]
                    beside = above + a[i, j - 1] + a[i, j] + a[i, j + 1]
                    a[i, j] = (beside + a[i + 1, j - 1] + a[i + 1, j] + a[i + 1, j + 1]) / 9

    return kernel, zeros(F64, (120, 120))


def small_product(side, outer, inner):
    def kernel(a, b, r):
        memories(a, b, r)
        for i in range(side):
            for j in range(side):
                pragma(outer)
                r[i, j] = 0
                for k in range(side):
                    pragma(inner)
                    r[i, j] += a[i, k] * b[k, j]

    return kernel, zeros(I8, (side, side), (side, side)) + zeros(I16, (side, side))


def sized_product():
    def kernel(n, a, b, c):
        wires(n)
        memories(a, b, c)
        if 5 <= n <= 10:
            for i in range(n):
                for j in range(n):
                    total = I16(0)
                    for k in range(n):
                        total += a[i * n + k] * b[k * n + j]
                    c[i * n + j] = total

    return kernel, [I16(10), *zeros(I16, 100, 100, 100)]


def buffered_product():
    def kernel(a, b, c):
        pragma("HLS interface m_axi port=a bundle=memory")
        pragma("HLS interface m_axi port=b bundle=memory")
        pragma("HLS interface m_axi port=c bundle=memory")
        x, y, z = np.empty((100, 150), I16), np.empty((150, 200), I16), np.empty((100, 200), I16)
        pragma("HLS array_partition variable=x cyclic factor=20 dim=1")
        pragma("HLS array_partition variable=y cyclic factor=20 dim=1")
        pragma("HLS array_partition variable=z cyclic factor=20 dim=1")
        for i in range(100):
            for j in range(150):
                x[i, j] = a[i, j]
        for i in range(150):
            for j in range(200):
                y[i, j] = b[i, j]
        for i in range(100):
            for j in range(200):
                z[i, j] = 0
        for p in range(150):
            for j in range(200):
                for base in range(0, 100, 20).pipeline():
                    for i in range(20):
                        z[base + i, j] += x[base + i, p] * y[p, j]
        for i in range(100):
            for j in range(200):
                c[i, j] = z[i, j]

    return kernel, zeros(I16, (100, 150), (150, 200), (100, 200))


def triangular_solve():
    def kernel(lower, x, b):
        memories(lower, x, b)
        for i in range(40):
            x[i] = b[i]
            for j in range(i):
                x[i] -= lower[i, j] * x[j]
            x[i] /= lower[i, i]

    return kernel, [np.eye(40), *zeros(F64, 40, 40)]


def lu():
    def kernel(a):
        memories(a)
        for i in range(40):
            for j in range(i):
                for k in range(j):
                    a[i, j] -= a[i, k] * a[k, j]
                a[i, j] /= a[j, j]
            for j in range(i, 40):
                for k in range(i):
                    a[i, j] -= a[i, k] * a[k, j]

    return kernel, [np.eye(40)]


def lu_solve():
    def kernel(a, b, x, y):
        memories(a, b, x, y)
        for i in range(40):
            for j in range(i):
                w = a[i, j]
                for k in range(j):
                    w -= a[i, k] * a[k, j]
                a[i, j] = w / a[j, j]
            for j in range(i, 40):
                w = a[i, j]
                for k in range(i):
                    w -= a[i, k] * a[k, j]
                a[i, j] = w
        for i in range(40):
            w = b[i]
            for j in range(i):
                w -= a[i, j] * y[j]
            y[i] = w
        for i in range(39, -1, -1):
            w = y[i]
            for j in range(i + 1, 40):
                w -= a[i, j] * x[j]
            x[i] = w / a[i, i]

    return kernel, [np.eye(40), *zeros(F64, 40, 40, 40)]


def bicg():
    def kernel(a, p, r, s, q):
        memories(a, p, r, s, q)
        ba, bp, br, bs, bq = np.empty(SQUARE, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32)
        for i in range(64):
            bp[i], br[i], bs[i], bq[i] = p[i], r[i], 0, 0
            for j in range(64):
                ba[i, j] = a[i, j]
        for i in range(64):
            for j in range(64):
                bs[j] += ba[i, j] * br[i]
        for i in range(64):
            for j in range(64):
                bq[i] += ba[i, j] * bp[j]
        for i in range(64):
            s[i], q[i] = bs[i], bq[i]

    return kernel, zeros(F32, SQUARE, 64, 64, 64, 64)


def gesummv():
    def kernel(alpha, beta, a, b, x, y):
        wires(alpha, beta)
        memories(a, b, x, y)
        ba, bb, bx, by = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(64, F32), np.empty(64, F32)
        t, u = np.empty(64, F32), np.empty(64, F32)
        for i in range(64):
            bx[i], t[i], u[i], by[i] = x[i], 0, 0, 0
            for j in range(64):
                ba[i, j], bb[i, j] = a[i, j], b[i, j]
        for i in range(64):
            for j in range(64):
                t[i] += alpha * ba[i, j] * bx[j]
        for i in range(64):
            for j in range(64):
                u[i] += beta * bb[i, j] * bx[j]
        for i in range(64):
            by[i] = t[i] + u[i]
        for i in range(64):
            y[i] = by[i]

    return kernel, [F32(2), F32(3), *zeros(F32, SQUARE, SQUARE, 64, 64)]


DESIGNS = {
    "fir128-plain-2020": fir128,
    "dft256-by-sixteens-2020": lambda: dft_in_steps(16, NOTHING),
    "dft256-dataflow-2020": lambda: dft_in_steps(1, "HLS dataflow"),
    "waves-2022": waves,
    "pronic-maxi-2015": pronic,
    "find-fifos-2022": find,
    "selection-sort-2017": selection_sort,
    "insertion-sort-2017": insertion_sort,
    "merge-sort-2017": lambda: merge_sort(I8, NOTHING),
    "merge-sort-registers-2017": lambda: merge_sort(LONG, "HLS array_partition variable=a complete"),
    "banker-2017": banker,
    "bellman-ford-2017": bellman_ford,
    "viterbi-2022": viterbi,
    "line-buffer-2018": lambda: line_buffer("ap_memory", NO_PIPELINE, NOTHING),
    "line-buffer-unrolled-2018": lambda: line_buffer("s_axilite", "HLS unroll", "HLS array_partition variable=lines complete dim=1"),
    "convolution-rows-2018": convolution_by_rows,
    "convolution-bytes-2019": convolution_of_bytes,
    "stencil2d-2022": stencil,
    "seidel-2022": seidel,
    "product5-plain-2018": lambda: small_product(5, NO_PIPELINE, NO_PIPELINE),
    "product5-inner-2018": lambda: small_product(5, NO_PIPELINE, PIPELINE),
    "product3-plain-2022": lambda: small_product(3, NO_PIPELINE, NO_PIPELINE),
    "product3-pipelined-2022": lambda: small_product(3, PIPELINE, NOTHING),
    "product-sized-2019": sized_product,
    "product-buffered-2022": buffered_product,
    "triangular-solve-2022": triangular_solve,
    "lu40-2022": lu,
    "lu-solve40-2022": lu_solve,
    "bicg64-2022": bicg,
    "gesummv64-2022": gesummv,
}

"""More of the linear algebra, stencils and convolutions of fitted.json."""
from common import *


def floyd_warshall():
    def kernel(path):
        memories(path)
        for k in range(60):
            for i in range(60):
                for j in range(60):
                    path[i, j] = min(path[i, j], path[i, k] + path[k, j])

    return kernel, zeros(I32, (60, 60))


def smooth(a, b):
    pragma("HLS inline")
    for i in range(1, 89):
        for j in range(1, 89):
            b[i, j] = 0.2 * (a[i, j] + a[i, j - 1] + a[i, j + 1] + a[i + 1, j] + a[i - 1, j])


def jacobi_2d():
    def kernel(a, b):
        memories(a, b)
        for _ in range(40):
            smooth(a, b)
            smooth(b, a)

    return kernel, zeros(F64, (90, 90), (90, 90))


def fdtd():
    def kernel(ex, ey, hz, source):
        memories(ex, ey, hz, source)
        for t in range(40):
            for j in range(80):
                ey[0, j] = source[t]
            for i in range(1, 60):
                for j in range(80):
                    ey[i, j] -= 0.5 * (hz[i, j] - hz[i - 1, j])
            for i in range(60):
                for j in range(1, 80):
                    ex[i, j] -= 0.5 * (hz[i, j] - hz[i, j - 1])
            for i in range(59):
                for j in range(79):
                    hz[i, j] -= 0.7 * (ex[i, j + 1] - ex[i, j] + ey[i + 1, j] - ey[i, j])

    return kernel, zeros(F64, (60, 80), (60, 80), (60, 80), 40)


def product_of_doubles():
    def kernel(a, b, out):
        memories(a, b, out)
        for i in range(64):
            for j in range(64):
                total = 0.0
                for k in range(64):
                    total += a[i * 64 + k] * b[k * 64 + j]
                out[i * 64 + j] = total

    return kernel, zeros(F64, 4096, 4096, 4096)


def gemm():
    def kernel(alpha, beta, a, b, c, out):
        memories(a, b, c, out)
        wires(alpha, beta)
        ba, bb, bc, t = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        for i in range(64):
            for j in range(64):
                ba[i, j], bb[i, j], bc[i, j], t[i, j] = a[i, j], b[i, j], c[i, j], 0
        for i in range(64):
            for j in range(64):
                for k in range(64):
                    t[i, j] = alpha * ba[i, k] * bb[k, j] + t[i, j]
        for i in range(64):
            for j in range(64):
                bc[i, j] = beta * bc[i, j] + t[i, j]
        for i in range(64):
            for j in range(64):
                out[i, j] = bc[i, j]

    return kernel, [F32(2), F32(3), *zeros(F32, SQUARE, SQUARE, SQUARE, SQUARE)]


def add_product(a, b, out):
    pragma("HLS inline")
    for i in range(64):
        for j in range(64):
            for k in range(64):
                out[i, j] += a[i, k] * b[k, j]


def three_products():
    def kernel(a, b, c, d, out):
        memories(a, b, c, d, out)
        ba, bb, bc, bd = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        be, t, u = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        for i in range(64):
            for j in range(64):
                ba[i, j], bb[i, j], bc[i, j], bd[i, j] = a[i, j], b[i, j], c[i, j], d[i, j]
                be[i, j], t[i, j], u[i, j] = 0, 0, 0
        add_product(ba, bb, t)
        add_product(bc, bd, u)
        add_product(t, u, be)
        for i in range(64):
            for j in range(64):
                out[i, j] = be[i, j]

    return kernel, zeros(F32, SQUARE, SQUARE, SQUARE, SQUARE, SQUARE)


def atax():
    def kernel(a, x, y):
        memories(a, x, y)
        ba, bx, by, t = np.empty(SQUARE, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32)
        for i in range(64):
            bx[i], by[i], t[i] = x[i], 0, 0
            for j in range(64):
                ba[i, j] = a[i, j]
        for i in range(64):
            for j in range(64):
                t[i] += ba[i, j] * bx[j]
        for i in range(64):
            for j in range(64):
                by[j] += ba[i, j] * t[i]
        for i in range(64):
            y[i] = by[i]

    return kernel, zeros(F32, SQUARE, 64, 64)


def correlation():
    def kernel(count, data, corr, mean, spread):
        memories(data, corr, mean, spread)
        wires(count)
        for j in range(80):
            mean[j] = 0
            for i in range(100):
                mean[j] += data[i, j]
            mean[j] /= count
        for j in range(80):
            spread[j] = 0
            for i in range(100):
                spread[j] += (data[i, j] - mean[j]) ** 2
            root = np.sqrt(spread[j] / count)
            spread[j] = 1.0 if root <= 0.1 else root
        for i in range(100):
            for j in range(80):
                data[i, j] = (data[i, j] - mean[j]) / (np.sqrt(count) * spread[j])
        for i in range(79):
            corr[i, i] = 1
            for j in range(i + 1, 80):
                corr[i, j] = 0
                for k in range(100):
                    corr[i, j] += data[k, i] * data[k, j]
                corr[j, i] = corr[i, j]
        corr[79, 79] = 1

    return kernel, [F64(100), *zeros(F64, (100, 80), (80, 80), 80, 80)]


def matmul3(start, outer, inner, port="ap_memory", is_split=False):
    ports = tuple(f"HLS interface {port} port={name}" for name in "abr")
    splits = tuple(f"HLS array_partition variable={cut} complete" if is_split else NOTHING for cut in ("a dim=2", "b dim=1"))

    def matmul(a, b, r):
        pragma(ports[0])
        pragma(ports[1])
        pragma(ports[2])
        pragma(splits[0])
        pragma(splits[1])
        for i in range(3):
            for j in range(3):
                pragma(outer)
                r[i, j] = start
                for k in range(3):
                    pragma(inner)
                    r[i, j] += a[i, k] * b[k, j]

    return matmul, zeros(I8, (3, 3), (3, 3)) + zeros(I16, (3, 3))


def gemv5():
    def kernel(a, x, y):
        memories(a, x, y)
        for i in range(5):
            total = 0
            for j in range(5):
                total += a[i * 5 + j] * x[j]
            y[i] = total

    return kernel, zeros(I32, 25, 5, 5)


def sparse_rows(directive=NO_PIPELINE, unroll=1, splits=(NOTHING, NOTHING, NOTHING)):
    def kernel(values, x, columns, starts, y):
        memories(values, x, columns, starts, y)
        pragma(NO_PIPELINE)
        pragma(splits[0])
        pragma(splits[1])
        pragma(splits[2])
        for row in range(128):
            total = 0
            for at in range(starts[row], starts[row + 1]).unroll(unroll):
                pragma("HLS loop_tripcount max=128")
                pragma(directive)
                total += values[at] * x[columns[at]]
            y[row] = total

    return kernel, [*zeros(pl_int8, 512), *zeros(pl_int10, 128), *zeros(I32, 512, 129, 128)]


def convolution5(directive=NOTHING, split=NOTHING):
    def kernel(out, image, weights):
        memories(out, image, weights)
        window = np.empty((3, 3), I32)
        pragma(split)
        for y in range(5):
            for x in range(5):
                pragma(directive)
                for i in range(-1, 2):
                    for j in range(-1, 2):
                        if 0 <= y + i < 5 and 0 <= x + j < 5:
                            window[i + 1, j + 1] = image[y + i, x + j]
                total = 0
                for i in range(-1, 2):
                    for j in range(-1, 2):
                        if 0 <= y + i < 5 and 0 <= x + j < 5:
                            total += window[i + 1, j + 1] * weights[i + 1, j + 1]
                out[y, x] = total

    return kernel, zeros(I32, (5, 5), (5, 5), (3, 3))


def fetch_tile(source, image, tile):
    for r in range(16):
        for c in range(16):
            for channel in range(4):
                image[channel, r, c] = source[tile * 1024 + r * 64 + c * 4 + channel]


def fetch_weights(source, weights, tile):
    # Like the original, it fills only the diagonals, and reads four words for each.
    for out in range(4):
        for channel in range(4):
            for again in range(4):
                for k in range(4):
                    at = min(k, weights.shape[2] - 1)
                    weights[out, channel, at, at] = source[tile * 256 + out * 64 + channel * 16 + again * 4 + k]


def convolve_tile(image, weights, out):
    for r in range(14).pipeline():
        for c in range(14):
            for y in range(3):
                for x in range(3):
                    for o in range(len(out)):
                        for i in range(len(image)):
                            out[o, r, c] += weights[o, i, y, x] * image[i, r + y, c + x]


def deliver_tile(source, target, tile):
    for r in range(14):
        for c in range(14):
            for channel in range(4):
                target[tile * 784 + r * 56 + c * 4 + channel] = source[channel, r, c]


def convolution_layer(channels, side, delivers_result):
    tiles = channels // 4

    def kernel(images, all_weights, target):
        image, out = np.empty((channels, 16, 16), F32), np.empty((channels, 14, 14), F32)
        weights = np.empty((channels, channels, side, side), F32)
        pragma("HLS array_partition variable=image complete dim=1")
        pragma("HLS array_partition variable=out complete dim=1")
        pragma("HLS array_partition variable=weights complete dim=1")
        pragma("HLS array_partition variable=weights complete dim=2")
        for o in range(tiles):
            for i in range(tiles):
                fetch_tile(images, image, o * tiles + i)
                fetch_weights(all_weights, weights, o * tiles + i)
                convolve_tile(image, weights, out)
            if delivers_result:
                deliver_tile(out, target, o)
            else:
                deliver_tile(image, target, o)

    return kernel, zeros(F32, 4096, 1024, 1568)


VALUES, COLUMNS = (f"HLS array_partition variable={name} cyclic factor=2" for name in ("values", "columns"))
DESIGNS = {
    "floyd-warshall60-2022": floyd_warshall,
    "jacobi2d-2022": jacobi_2d,
    "fdtd2d-2022": fdtd,
    "product64-doubles-2022": product_of_doubles,
    "gemm64-2022": gemm,
    "three-products64-2022": three_products,
    "atax64-2022": atax,
    "correlation-2022": correlation,
    "matmul3-fifos-2022": lambda: matmul3(0, PIPELINE, NOTHING, "ap_fifo", True),
    "matmul3-inner-2022": lambda: matmul3(3, NOTHING, PIPELINE),
    "matmul3-pipelined-2022": lambda: matmul3(3, PIPELINE, NOTHING),
    "gemv5-2020": gemv5,
    "sparse-rows-2025": sparse_rows,
    "sparse-rows-unroll2-2025": lambda: sparse_rows(PIPELINE, 2, (VALUES, NOTHING, NOTHING)),
    "sparse-rows-banks-2025": lambda: sparse_rows(PIPELINE, 2, (VALUES, COLUMNS, "HLS array_partition variable=x complete")),
    "convolution5-2018": convolution5,
    "convolution5-pipelined-2018": lambda: convolution5(PIPELINE, "HLS array_partition variable=window complete"),
    "convolution-layer-2020": lambda: convolution_layer(4, 3, True),
    "convolution-tiles-2020": lambda: convolution_layer(8, 14, False),
}

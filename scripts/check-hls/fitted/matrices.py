"""The linear algebra and the stencils of fitted.json."""
from functools import partial

from common import *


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
        wires(dim, repeats)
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


def matmul3(outer, inner=NO_PIPELINE):
    def matmul(a, b, r):
        memories(a, b, r)
        for i in range(3):
            for j in range(3):
                pragma(outer)
                r[i, j] = 0
                for k in range(3):
                    pragma(inner)
                    r[i, j] += a[i, k] * b[k, j]

    return matmul, zeros(I8, (3, 3), (3, 3)) + zeros(I16, (3, 3))


# A setting such as n1p4 says, for the outer and the inner loop, whether it is pipelined (p or n) and its unrolling.
def directives(banks, setting, matrices, vectors=""):
    axes = [(name, 2) for name in matrices.split()] + [(name, 1) for name in vectors.split()]
    split = tuple(f"HLS array_partition variable={name} cyclic factor={banks} dim={dim}" for name, dim in axes)
    outer, inner = ("HLS pipeline" if letter == "p" else "HLS pipeline off" for letter in setting[::2])
    return split, outer, inner, int(setting[3])


def mvt(banks, setting):
    split, outer, inner, unroll = directives(banks, setting, "a ba", "p q u v")

    def kernel(a, x1, x2, y1, y2, out1, out2):
        memories(a, x1, x2, y1)
        pragma("HLS interface ap_fifo port=y2")
        pragma("HLS interface ap_fifo port=out1")
        pragma("HLS interface ap_fifo port=out2")
        ba, p, q, u, v = np.empty(SQUARE, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32)
        pragma(split[0])
        pragma(split[1])
        pragma(split[2])
        pragma(split[3])
        pragma(split[4])
        pragma(split[5])
        for i in range(64):
            p[i], q[i], u[i], v[i] = x1[i], x2[i], y1[i], y2[i]
            for j in range(64).pipeline().unroll(banks):
                ba[i, j] = a[i, j]
        for i in range(64):
            pragma(outer)
            for j in range(64).unroll(unroll):
                pragma(inner)
                p[i] += ba[i, j] * u[j]
        for i in range(64):
            pragma(outer)
            for j in range(64).unroll(unroll):
                pragma(inner)
                q[i] += ba[j, i] * v[j]
        for i in range(64).pipeline().unroll(banks):
            out1[i], out2[i] = p[i], q[i]

    return kernel, zeros(F32, SQUARE, 64, 64, 64, 64, 64, 64)


def gemm(banks, setting):
    split, outer, inner, unroll = directives(banks, setting, "a b c out ba bb bc t")

    def kernel(alpha, beta, a, b, c, out):
        memories(a, b, c)
        wires(alpha, beta)
        pragma("HLS interface ap_fifo port=out")
        ba, bb, bc, t = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        pragma(split[0])
        pragma(split[1])
        pragma(split[2])
        pragma(split[3])
        pragma(split[4])
        pragma(split[5])
        pragma(split[6])
        pragma(split[7])
        for i in range(64):
            for j in range(64).pipeline().unroll(banks):
                ba[i, j], bb[i, j], bc[i, j], t[i, j] = a[i, j], b[i, j], c[i, j], 0
        for i in range(64):
            for j in range(64):
                pragma(outer)
                for k in range(64).unroll(unroll):
                    pragma(inner)
                    t[i, j] += alpha * ba[i, k] * bb[k, j]
        for i in range(64):
            pragma(outer)
            for j in range(64).unroll(unroll):
                pragma(inner)
                bc[i, j] = beta * bc[i, j] + t[i, j]
        for i in range(64):
            for j in range(64).pipeline().unroll(banks):
                out[i, j] = bc[i, j]

    return kernel, [F32(2), F32(3), *zeros(F32, SQUARE, SQUARE, SQUARE, SQUARE)]


def mvt_plain():
    def kernel(a, x1, x2, y1, y2, out1, out2):
        memories(a, x1, x2, y1, y2, out1, out2)
        ba, p, q, u, v = np.empty(SQUARE, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32), np.empty(64, F32)
        for i in range(64):
            p[i], q[i], u[i], v[i] = x1[i], x2[i], y1[i], y2[i]
            for j in range(64):
                ba[i, j] = a[i, j]
        for i in range(64):
            for j in range(64):
                p[i] += ba[i, j] * u[j]
        for i in range(64):
            for j in range(64):
                q[i] += ba[j, i] * v[j]
        for i in range(64):
            out1[i], out2[i] = p[i], q[i]

    return kernel, zeros(F32, SQUARE, 64, 64, 64, 64, 64, 64)


def syrk():
    def kernel(alpha, beta, a, b, out):
        memories(a, b, out)
        wires(alpha, beta)
        left, right, bb, c = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        for i in range(64):
            for j in range(64):
                left[i, j], right[i, j], bb[i, j], c[i, j] = a[i, j], a[i, j], b[i, j], 0
        for i in range(64):
            for j in range(64):
                for k in range(64):
                    c[i, j] += alpha * left[i, k] * right[j, k]
        for i in range(64):
            for j in range(64):
                c[i, j] += beta * bb[i, j]
        for i in range(64):
            for j in range(64):
                out[i, j] = F32(0) if j > i else c[i, j]

    return kernel, [F32(2), F32(3), *zeros(F32, SQUARE, SQUARE, SQUARE)]


def two_products():
    def kernel(alpha, beta, a, b, c, d, out):
        memories(a, b, c, d, out)
        wires(alpha, beta)
        ba, bb, bc, bd = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        be, t, u = np.empty(SQUARE, F32), np.empty(SQUARE, F32), np.empty(SQUARE, F32)
        for i in range(64):
            for j in range(64):
                ba[i, j], bb[i, j], bc[i, j], bd[i, j] = a[i, j], b[i, j], c[i, j], d[i, j]
                be[i, j], t[i, j], u[i, j] = 0, 0, 0
        for i in range(64):
            for j in range(64):
                for k in range(64):
                    t[i, j] += alpha * ba[i, k] * bb[k, j]
        for i in range(64):
            for j in range(64):
                for k in range(64):
                    u[i, j] += t[i, k] * bc[k, j]
        for i in range(64):
            for j in range(64):
                be[i, j] = u[i, j] + beta * bd[i, j]
        for i in range(64):
            for j in range(64):
                out[i, j] = be[i, j]

    return kernel, [F32(2), F32(3), *zeros(F32, SQUARE, SQUARE, SQUARE, SQUARE, SQUARE)]


def blocked_product():
    def kernel(a, b, out):
        memories(a, b, out)
        for jj in range(0, 64, 8):
            for kk in range(0, 64, 8):
                for i in range(64):
                    for k in range(8):
                        x = a[i * 64 + k + kk]
                        for j in range(8):
                            out[i * 64 + j + jj] += x * b[(k + kk) * 64 + j + jj]

    return kernel, zeros(F64, 4096, 4096, 4096)


def ellpack():
    def kernel(values, columns, x, y):
        memories(values, columns, x, y)
        for i in range(1024):
            total = y[i]
            for j in range(1024):
                total += values[j + i * 1024] * x[columns[j + i * 1024]]
            y[i] = total

    return kernel, [*zeros(F64, 2**20), *zeros(I32, 2**20), *zeros(F64, 1024, 1024)]


def covariance():
    def kernel(count, data, cov, mean):
        memories(data, cov, mean)
        wires(count)
        for j in range(80):
            mean[j] = 0
            for i in range(100):
                mean[j] += data[i, j]
            mean[j] /= count
        for i in range(100):
            for j in range(80):
                data[i, j] -= mean[j]
        for i in range(80):
            for j in range(i, 80):
                cov[i, j] = 0
                for k in range(100):
                    cov[i, j] += data[k, i] * data[k, j]
                cov[i, j] /= count - 1
                cov[j, i] = cov[i, j]

    return kernel, [F64(100), *zeros(F64, (100, 80), (80, 80), 80)]


def durbin():
    def kernel(r, y):
        memories(r, y)
        z = np.empty(40, F64)
        y[0] = alpha = -r[0]
        beta = 1.0
        for k in range(1, 40):
            beta *= 1 - alpha * alpha
            total = 0.0
            for i in range(k):
                total += r[k - i - 1] * y[i]
            alpha = -(r[k] + total) / beta
            for i in range(k):
                z[i] = y[i] + alpha * y[k - i - 1]
            for i in range(k):
                y[i] = z[i]
            y[k] = alpha

    return kernel, zeros(F64, 40, 40)


def jacobi_1d():
    def kernel(a, b):
        memories(a, b)
        for _ in range(40):
            for i in range(1, 119):
                b[i] = 0.33333 * (a[i - 1] + a[i] + a[i + 1])
            for i in range(1, 119):
                a[i] = 0.33333 * (b[i - 1] + b[i] + b[i + 1])

    return kernel, zeros(F64, 120, 120)


def diffuse(a, b):
    pragma("HLS inline")
    for i in range(1, 19):
        for j in range(1, 19):
            for k in range(1, 19):
                x = 0.125 * (a[i + 1, j, k] - 2 * a[i, j, k] + a[i - 1, j, k])
                y = 0.125 * (a[i, j + 1, k] - 2 * a[i, j, k] + a[i, j - 1, k])
                z = 0.125 * (a[i, j, k + 1] - 2 * a[i, j, k] + a[i, j, k - 1])
                b[i, j, k] = x + y + z + a[i, j, k]


def heat_3d():
    def kernel(a, b):
        memories(a, b)
        for _ in range(40):
            diffuse(a, b)
            diffuse(b, a)

    return kernel, zeros(F64, (20, 20, 20), (20, 20, 20))


def stencil_3d():
    def kernel(c, a, out):
        memories(c, a, out)
        for j in range(32):
            for k in range(16):
                out[0, j, k] = a[0, j, k]
                out[31, j, k] = a[31, j, k]
        for i in range(1, 31):
            for k in range(16):
                out[i, 0, k] = a[i, 0, k]
                out[i, 31, k] = a[i, 31, k]
        for i in range(1, 31):
            for j in range(1, 31):
                out[i, j, 0] = a[i, j, 0]
                out[i, j, 15] = a[i, j, 15]
        for i in range(1, 31):
            for j in range(1, 31):
                for k in range(1, 15):
                    across = a[i + 1, j, k] + a[i - 1, j, k] + a[i, j + 1, k] + a[i, j - 1, k]
                    out[i, j, k] = a[i, j, k] * c[0] + (across + a[i, j, k + 1] + a[i, j, k - 1]) * c[1]

    return kernel, zeros(I32, 2, (32, 32, 16), (32, 32, 16))


def sobel():
    def kernel(a, out):
        memories(a, out)
        edges = np.empty((256, 256), I32)
        for i in range(256):
            for j in range(256):
                if 0 < i < 255 and 0 < j < 255:
                    x = a[i - 1, j + 1] - a[i - 1, j - 1] - 2 * a[i, j - 1] + 2 * a[i, j + 1] - a[i + 1, j - 1] + a[i + 1, j + 1]
                    y = a[i - 1, j - 1] + 2 * a[i - 1, j] + a[i - 1, j + 1] - a[i + 1, j - 1] - 2 * a[i + 1, j] - a[i + 1, j + 1]
                    edges[i, j] = abs(x) + abs(y)
                if i == 0:
                    out[i, j] = 0
                if i == 255:
                    out[i, j] = 0
                if j == 0:
                    out[i, j] = 0
                if j == 255:
                    out[i, j] = 0
        high = low = edges[1, 1]
        for i in range(1, 255):
            for j in range(1, 255):
                high, low = max(high, edges[i, j]), min(low, edges[i, j])
        for i in range(1, 255):
            for j in range(1, 255):
                out[i, j] = 255 * edges[i, j] / (high - low)

    return kernel, [np.eye(256, dtype=I32), *zeros(I32, (256, 256))]


DESIGNS = {
    "matmul16-maxi-2024": matmul16,
    "matmul3-plain-2015": lambda: matmul3(NO_PIPELINE),
    "matmul3-plain-2016": lambda: matmul3(NO_PIPELINE),
    "matmul3-pipelined-2015": lambda: matmul3(PIPELINE),
    "matmul3-plain-2020": lambda: matmul3(NO_PIPELINE),
    "matmul3-pipelined-2020": lambda: matmul3(PIPELINE),
    "matmul3-inner-2020": lambda: matmul3(NO_PIPELINE, PIPELINE),
    "mvt64-2022": mvt_plain,
    "syrk64-2022": syrk,
    "two-products64-2022": two_products,
    "blocked-product64-2022": blocked_product,
    "ellpack1024-2022": ellpack,
    "covariance-2022": covariance,
    "durbin40-2022": durbin,
    "jacobi1d-2022": jacobi_1d,
    "heat3d-2022": heat_3d,
    "stencil3d-2022": stencil_3d,
    "sobel256-2016": sobel,
    **{
        f"{design.__name__}64-{banks}-{setting}": partial(design, banks, setting)
        for design in (mvt, gemm)
        for banks, setting in ((1, "n1n1"), (1, "n1p1"), (2, "n1n2"), (4, "n1p4"), (8, "n1p8"), (1, "p1n1"))
    },
}

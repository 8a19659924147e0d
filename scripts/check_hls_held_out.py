"""The designs of check-hls-held-out.json. An id such as mvt64-4-n1p4 gives the banks, then for the outer and the
inner loop of each computing nest whether it is pipelined (p or n) and its unrolling."""
import numpy as np
from pylog import *

from check_hls_further import F32, zeros

SQUARE = (64, 64)


def directives(banks, setting, matrices, vectors=""):
    axes = [(name, 2) for name in matrices.split()] + [(name, 1) for name in vectors.split()]
    split = tuple(f"HLS array_partition variable={name} cyclic factor={banks} dim={dim}" for name, dim in axes)
    outer, inner = ("HLS pipeline" if letter == "p" else "HLS pipeline off" for letter in setting[::2])
    return split, outer, inner, int(setting[3])


def mvt(banks, setting):
    split, outer, inner, unroll = directives(banks, setting, "a ba", "p q u v")

    def kernel(a, x1, x2, y1, y2, out1, out2):
        pragma("HLS interface ap_memory port=a")
        pragma("HLS interface ap_memory port=x1")
        pragma("HLS interface ap_memory port=x2")
        pragma("HLS interface ap_memory port=y1")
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
        pragma("HLS interface ap_none port=alpha")
        pragma("HLS interface ap_none port=beta")
        pragma("HLS interface ap_memory port=a")
        pragma("HLS interface ap_memory port=b")
        pragma("HLS interface ap_memory port=c")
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


def held_out(name):
    kernel, banks, setting = name.split("-")
    return {"mvt64": mvt, "gemm64": gemm}[kernel](int(banks), setting)

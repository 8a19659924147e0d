# Kernels that reach the corners of the HLS export.
import numpy as np
from parakeet import jit
from pylog import *

rng = np.random.default_rng(1)
SQUARES = np.arange(16, dtype=np.int16) ** 2
totals = np.zeros(2, dtype=np.int32)


@pylog
def blocks(a, b, out):
    tile = np.empty((4, 6), np.float32)
    pragma("HLS array_partition variable=tile cyclic factor=2 dim=2")
    tile[:, :] = a[1:5, 2:8] * b.T
    flat = tile.reshape(24)
    for i in range(23, -1, -1).pipeline():
        out[i] = flat[i] - a[i % 6][-1]


@pylog
def fixed(x, gain, y, z):
    total = pl_fixed(24, 10)(0)
    for i in range(8).unroll(2):
        y[i] = x[i] * gain
        z[i] = x[i] * x[i] * 100
        total += x[i]
    return total


@pylog
def wide(x, y):
    for i in range(8):
        y[i] = (x[i] * x[i] * x[i] >> 7) ^ x[i] // 3


@pylog
def remembers(x):
    for i in range(8):
        totals[i % 2] += SQUARES[x[i] & 15]
    return totals[0] - totals[1]


@pylog(board="ultra96", freq=150, tool="vivado-hls 2019.1")
def exp(int, NULL, größe, io, wrong, std):
    for double in range(4):
        register = int[double] / 3 + NULL[double] % 5
        größe[double] = register + io + wrong + std


@jit
def collatz(start):
    steps = 0
    while start != 1:
        start = start // 2 if start % 2 == 0 else 3 * start + 1
        steps += 1
    return steps


@jit
def softened(x, scale):
    return np.exp(-np.abs(x) / scale).sum(axis=0) + np.tanh(x[0])


@jit
def extremes(x):
    return x.min(), x.max(), x > 0


@jit
def gather(x, order):
    return np.array([x[k] for k in order])


@jit
def shares(x):
    running = np.cumsum(x)
    return running[::-1] / running[-1]


floats = lambda *shape: rng.normal(size=shape).astype(np.float32)
blocks(floats(6, 8), floats(6, 4), floats(24))
x = rng.uniform(-3, 3, 8).astype(pl_fixed(16, 4))
fixed(x, x[0], np.zeros(8, pl_fixed(18, 8, "AP_RND")), np.zeros(8, pl_ufixed(12, 6, "AP_TRN", "AP_SAT")))
wide(rng.integers(-(2**38), 2**38, 8).astype(pl_int40), np.zeros(8, pl_int60))
remembers(np.arange(8, dtype=np.int32))
numbers = np.arange(-2, 2, dtype=np.int32)
exp(numbers, numbers * 7, numbers.copy(), 1, 2, 3)
collatz(27)
shares(rng.uniform(1, 2, 9))
softened(rng.normal(size=(5, 3)), 2.0)
extremes(rng.integers(-9, 9, 7))
gather(rng.normal(size=3), np.array([2, 0, 1, 1]))

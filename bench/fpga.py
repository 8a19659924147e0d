import numpy as np
from pylog import *

TAPS = np.arange(-32, 32, dtype=np.int32)
N = 32


@pylog
def fir(samples, filtered):
    delay = np.zeros(64, np.int32)
    for n in range(1024):
        for k in range(63, 0, -1):
            delay[k] = delay[k - 1]
        delay[0] = samples[n]
        total = 0
        for k in range(64):
            total += delay[k] * TAPS[k]
        filtered[n] = total


@pylog(tool="vivado-hls 2019.1")
def matmul(x, y, out):
    a = np.empty((N, N), np.float32)
    b = np.empty((N, N), np.float32)
    for i in range(N):
        for j in range(N):
            a[i, j] = x[i, j]
            b[i, j] = y[i, j]
    for i in range(N):
        for j in range(N):
            total = np.float32(0)
            for k in range(N):
                total += a[i, k] * b[k, j]
            out[i, j] = total


@pylog
def blur_and_equalise(image, counts):
    pixels = np.empty((64, 64), np.uint8)
    blurred = np.empty((62, 62), np.uint8)
    bins = np.zeros(256, np.int32)
    for i in range(64):
        for j in range(64):
            pixels[i, j] = image[i, j]
    for i in range(62):
        for j in range(62):
            total = 0
            for di in range(3):
                for dj in range(3):
                    total += pixels[i + di, j + dj]
            blurred[i, j] = total // 9
    for i in range(62):
        for j in range(62):
            bins[blurred[i, j]] += 1
    for i in range(1, 256):
        bins[i] += bins[i - 1]
    for i in range(62):
        for j in range(62):
            image[i + 1, j + 1] = bins[blurred[i, j]] >> 4
    for i in range(256):
        counts[i] = bins[i]


fir(np.zeros(1024, np.int32), np.zeros(1024, np.int32))
matmul(*(np.zeros((N, N), np.float32) for _ in range(3)))
blur_and_equalise(np.zeros((64, 64), np.uint8), np.zeros(256, np.int32))

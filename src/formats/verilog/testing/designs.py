"""Kernels for checking the Verilog and the `yosys` cost table. Every third is left out of the table's fitting."""

import numpy as np
from pylog import *

rng = np.random.RandomState(8)


def noise(shape, dtype):
    return rng.randint(0, 2**31, shape).astype(dtype)


@pylog
def vector_add(a, b, c):
    for i in range(256).pipeline():
        c[i] = a[i] + b[i]


vector_add(noise(256, np.int32), noise(256, np.int32), np.zeros(256, np.int32))


@pylog
def matmul(a, b, c):
    for i in range(8):
        for j in range(8):
            total = 0
            for k in range(8).pipeline():
                total += a[i, k] * b[k, j]
            c[i, j] = total


matmul(noise((8, 8), np.int32), noise((8, 8), np.int32), np.zeros((8, 8), np.int32))


@pylog
def prefix_maximum(x, out):
    best = x[0]
    for i in range(100):
        if x[i] > best:
            best = x[i]
        out[i] = best - x[i]


prefix_maximum(noise(100, np.int32), np.zeros(100, np.int32))


@pylog
def fir(x, taps, y):
    delay = np.zeros(8, np.int16)
    weights = np.empty(8, np.int16)
    pragma("HLS array_partition variable=delay complete")
    pragma("HLS array_partition variable=weights complete")
    for k in range(8):
        weights[k] = taps[k]
    for n in range(64).pipeline():
        for k in range(7, 0, -1):
            delay[k] = delay[k - 1]
        delay[0] = x[n]
        total = 0
        for k in range(8):
            total += np.int32(delay[k]) * weights[k]
        y[n] = total


fir(noise(64, np.int16), noise(8, np.int16), np.zeros(64, np.int32))


@pylog
def histogram(pixels, out):
    counts = np.zeros(256, np.int32)
    for i in range(200).pipeline():
        counts[pixels[i]] += 1
    for i in range(256).pipeline():
        out[i] = counts[i]


histogram(noise(200, np.uint8), np.zeros(256, np.int32))


@pylog
def transpose_twice(a, out):
    tile = np.empty((24, 24), np.int64)
    for i in range(24):
        for j in range(24).pipeline():
            tile[j, i] = a[i, j]
    for i in range(24):
        for j in range(24).pipeline():
            out[i, j] = tile[i, j] + tile[j, i]


transpose_twice(noise((24, 24), np.int64), np.zeros((24, 24), np.int64))


@pylog
def crc32(data):
    crc = np.uint32(0xFFFFFFFF)
    for i in range(32):
        crc ^= data[i]
        for bit in range(8):
            crc = (crc >> 1) ^ np.uint32(0xEDB88320) if crc & 1 else crc >> 1
    return ~crc


crc32(noise(32, np.uint8))


@pylog
def gcd(a, b, out):
    for i in range(8):
        x = a[i]
        y = b[i]
        while y != 0:
            x, y = y, x % y
        out[i] = x


gcd(noise(8, np.uint32), noise(8, np.uint32), np.zeros(8, np.uint32))


@pylog
def collatz(starts, out):
    for i in range(8):
        n = np.uint32(starts[i])
        steps = 0
        while n > 1:
            n = 3 * n + 1 if n & 1 else n >> 1
            steps += 1
        out[i] = steps


collatz(noise(8, np.uint8), np.zeros(8, np.int32))

Q = pl_fixed(16, 4)


@pylog
def biquad(x, c, y):
    last = Q(0)
    before = Q(0)
    for n in range(48).pipeline():
        now = Q(x[n] * c[0] + last * c[1] + before * c[2])
        before = last
        last = now
        y[n] = now


biquad(np.zeros(48, Q), np.zeros(3, Q), np.zeros(48, Q))


@pylog
def sobel(image, out):
    for i in range(1, 15):
        for j in range(1, 15).pipeline():
            across = 0
            down = 0
            for k in range(-1, 2):
                weight = 2 if k == 0 else 1
                across += weight * (np.int32(image[i + k, j + 1]) - image[i + k, j - 1])
                down += weight * (np.int32(image[i + 1, j + k]) - image[i - 1, j + k])
            out[i, j] = min(abs(across) + abs(down), 255)


sobel(noise((16, 16), np.uint8), np.zeros((16, 16), np.uint8))

SATURATING = pl_fixed(18, 6, "AP_RND", "AP_SAT")


@pylog
def dense_layer(x, w, y):
    for i in range(8):
        total = pl_fixed(40, 16)(0)
        for j in range(12).pipeline():
            total += w[i, j] * x[j]
        y[i] = total if total > 0 else total / 8


dense_layer(np.zeros(12, SATURATING), np.zeros((8, 12), SATURATING), np.zeros(8, SATURATING))


@pylog
def insertion_sort(x, out):
    items = np.empty(32, np.int32)
    for i in range(32):
        j = i
        while j > 0 and items[j - 1] > x[i]:
            items[j] = items[j - 1]
            j -= 1
        items[j] = x[i]
    for i in range(32).pipeline():
        out[i] = items[i]


insertion_sort(noise(32, np.int32), np.zeros(32, np.int32))

SBOX = rng.permutation(256).astype(np.uint8)
WAVE = (np.sin(np.arange(1024) / 163) * 30000).astype(np.int16)


@pylog
def look_up(x, out):
    for i in range(64).pipeline():
        out[i] = WAVE[(np.int32(SBOX[x[i]]) * 4 + i) & 1023]


look_up(noise(64, np.uint8), np.zeros(64, np.int16))


@pylog
def binary_search(keys, wanted, out):
    for i in range(8):
        low = 0
        high = 64
        while low < high:
            middle = (low + high) >> 1
            if keys[middle] == wanted[i]:
                low = middle
                break
            if keys[middle] < wanted[i]:
                low = middle + 1
            else:
                high = middle
        out[i] = low


binary_search(np.arange(64, dtype=np.int32), noise(8, np.int32), np.zeros(8, np.int32))


@pylog
def ratios(a, b, out):
    for i in range(32).pipeline():
        out[i] = a[i] / (b[i] | 1)


ratios(noise(32, np.int16), noise(32, np.int16), np.zeros(32, np.int16))


@pylog
def sha256_schedule(block, out):
    w = np.empty(64, np.uint32)
    for t in range(16).pipeline():
        w[t] = block[t]
    for t in range(16, 64).pipeline():
        x = w[t - 15]
        y = w[t - 2]
        low = (x >> 7 | x << 25) ^ (x >> 18 | x << 14) ^ x >> 3
        high = (y >> 17 | y << 15) ^ (y >> 19 | y << 13) ^ y >> 10
        w[t] = w[t - 16] + low + w[t - 7] + high
        out[t - 16] = w[t]


sha256_schedule(noise(16, np.uint32), np.zeros(48, np.uint32))


@pylog
def xtea(v, key):
    for i in range(4):
        y = v[i, 0]
        z = v[i, 1]
        total = np.uint32(0)
        for _ in range(32):
            y += ((z << 4 ^ z >> 5) + z) ^ (total + key[total & 3])
            total += np.uint32(0x9E3779B9)
            z += ((y << 4 ^ y >> 5) + y) ^ (total + key[total >> 11 & 3])
        v[i, 0] = y
        v[i, 1] = z


xtea(noise((4, 2), np.uint32), noise(4, np.uint32))


@pylog
def wide_dot(a, b):
    pragma("HLS array_partition variable=a cyclic factor=4")
    pragma("HLS array_partition variable=b cyclic factor=4")
    total = np.int64(0)
    for i in range(16).pipeline():
        for k in range(4):
            total += np.int64(a[4 * i + k]) * b[4 * i + k]
    return total


wide_dot(noise(64, np.int32), noise(64, np.int32))


@pylog(board="ultra96")
def polynomial(x, c, out):
    for i in range(16):
        value = c[0]
        for k in range(1, 5).unroll():
            value = value * x[i] + c[k]
        out[i] = value


polynomial(noise(16, np.int64), noise(5, np.int64), np.zeros(16, np.int64))


@pylog(board="ultra96")
def moving_average(x, out):
    window = np.zeros(128, np.int32)
    total = np.int64(0)
    for i in range(200).pipeline():
        total += np.int64(x[i]) - window[i & 127]
        window[i & 127] = x[i]
        out[i] = (total >> 7) * x[i]


moving_average(noise(200, np.int32), np.zeros(200, np.int32))


@pylog
def bit_tricks(x, amounts, out):
    for i in range(32).pipeline():
        shifted = x[i] << (amounts[i] & 31) ^ x[i] >> (amounts[i] >> 3)
        ones = 0
        for k in range(32):
            ones += shifted >> k & 1
        out[i] = shifted + ones


bit_tricks(noise(32, np.uint32), noise(32, np.uint8), np.zeros(32, np.uint32))

seen = np.arange(16, dtype=np.int32)


@pylog
def by_mode(x, mode, out):
    if mode > 0:
        for i in range(16):
            seen[i] += x[i] * mode
    else:
        for i in range(16).pipeline():
            seen[i] = seen[i] ^ x[15 - i]
    for i in range(16):
        out[i] = seen[i]


by_mode(noise(16, np.int32), np.int32(3), np.zeros(16, np.int32))


@pylog
def edit_distance(a, b):
    cost = np.empty((17, 17), np.int16)
    for i in range(17):
        cost[i, 0] = i
        cost[0, i] = i
    for i in range(1, 17):
        for j in range(1, 17):
            swap = cost[i - 1, j - 1] + (0 if a[i - 1] & 3 == b[j - 1] & 3 else 1)
            cost[i, j] = min(swap, min(cost[i - 1, j], cost[i, j - 1]) + 1)
    return cost[16, 16]


edit_distance(noise(16, np.uint8), noise(16, np.uint8))

# The kernels of compiled-kernels.ts. This runs under Placemat, and under CPython with Numba as its compiler.
import json
import sys
import time

import numpy as np

if "--numba" in sys.argv:
    from numba import njit as jit

    pylog = jit
else:
    from parakeet import jit
    from pylog import pylog


@jit
def mandelbrot(size, limit):
    counts = np.zeros((size, size), np.int32)
    for i in range(size):
        for j in range(size):
            x0, y0 = 3.0 * j / size - 2.0, 2.0 * i / size - 1.0
            x, y, k = 0.0, 0.0, 0
            while k < limit and x * x + y * y <= 4.0:
                x, y = x * x - y * y + x0, 2.0 * x * y + y0
                k += 1
            counts[i, j] = k
    return counts


@jit
def matrix_product(a, b):
    c = np.zeros((a.shape[0], b.shape[1]))
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            total = 0.0
            for k in range(a.shape[1]):
                total += a[i, k] * b[k, j]
            c[i, j] = total
    return c


@jit
def n_body(position, mass):
    pull = np.zeros_like(position)
    for i in range(len(mass)):
        for j in range(len(mass)):
            dx, dy = position[j, 0] - position[i, 0], position[j, 1] - position[i, 1]
            square = dx * dx + dy * dy + 0.01
            strength = mass[j] / (square * np.sqrt(square))
            pull[i, 0] += dx * strength
            pull[i, 1] += dy * strength
    return pull


@jit
def heat(grid, steps):
    now = grid.copy()
    for _ in range(steps):
        now[1:-1, 1:-1] = 0.25 * (now[:-2, 1:-1] + now[2:, 1:-1] + now[1:-1, :-2] + now[1:-1, 2:])
    return now


@jit
def distances(points):
    table = np.empty((len(points), len(points)))
    for i in range(len(points)):
        for j in range(len(points)):
            table[i, j] = np.sqrt(np.sum((points[i] - points[j]) ** 2))
    return table


@jit
def edit_distance(a, b):
    previous, current = np.arange(len(b) + 1), np.zeros(len(b) + 1, np.int64)
    for i in range(len(a)):
        current[0] = i + 1
        for j in range(len(b)):
            change = previous[j] + (1 if a[i] != b[j] else 0)
            current[j + 1] = min(change, previous[j + 1] + 1, current[j] + 1)
        previous, current = current, previous
    return previous[-1]


@jit
def sieve(limit):
    is_prime = np.ones(limit, np.uint8)
    count = 0
    for p in range(2, limit):
        if is_prime[p]:
            count += 1
            for multiple in range(p * p, limit, p):
                is_prime[multiple] = 0
    return count


@jit
def black_scholes(price, strike, years):
    spread = 0.3 * np.sqrt(years)
    d = (np.log(price / strike) + 0.065 * years) / spread
    return price / (1.0 + np.exp(-1.702 * d)) - strike * np.exp(-0.02 * years) / (1.0 + np.exp(-1.702 * (d - spread)))


@pylog
def fir(samples, taps, out):
    for i in range(len(out)):
        total = np.float32(0)
        for k in range(len(taps)):
            total += samples[i + k] * taps[k]
        out[i] = total
    return out


@pylog
def histogram(pixels, counts):
    counts[:] = 0
    for i in range(len(pixels)):
        counts[pixels[i] >> 2] += 1
    return counts


@pylog
def crc32(data):
    crc = np.uint32(0xFFFFFFFF)
    for byte in data:
        crc ^= np.uint32(byte)
        for _ in range(8):
            if crc & 1:
                crc = np.uint32((crc >> 1) ^ 0xEDB88320)
            else:
                crc = np.uint32(crc >> 1)
    return crc


@pylog
def shortest_paths(weights, best):
    best[:, :] = weights
    for k in range(len(best)):
        for i in range(len(best)):
            via = best[i, k]
            for j in range(len(best)):
                best[i, j] = min(best[i, j], via + best[k, j])
    return best


rng = np.random.default_rng(0)


def octets(count):
    return rng.integers(0, 256, count).astype(np.uint8)


CALLS = [
    (mandelbrot, 400, 200),
    (matrix_product, rng.random((250, 250)), rng.random((250, 250))),
    (n_body, rng.random((2000, 2)), rng.random(2000)),
    (heat, rng.random((250, 250)), 200),
    (distances, rng.random((400, 64))),
    (edit_distance, octets(3000) % 4, octets(3000) % 4),
    (sieve, 5_000_000),
    (black_scholes, rng.random(300_000) + 1, rng.random(300_000) + 1, rng.random(300_000) + 0.5),
    (fir, rng.random(300_063).astype(np.float32), rng.random(64).astype(np.float32), np.zeros(300_000, np.float32)),
    (histogram, octets(8_000_000), np.zeros(64, np.int32)),
    (crc32, octets(1_000_000)),
    (shortest_paths, rng.integers(1, 99, (300, 300)).astype(np.int32), np.zeros((300, 300), np.int32)),
]


def timed(kernel, args):
    start = time.perf_counter()
    result = kernel(*args)
    return 1000 * (time.perf_counter() - start), result


# Neither compiler is charged for its own start-up.
jit(lambda x: np.sum(x + 1))(np.zeros(9))

for kernel, *args in CALLS:
    first, result = timed(kernel, args)
    later = min(timed(kernel, args)[0] for _ in range(7))
    checksum = float(np.sum(np.asarray(result, np.float64)))
    print(json.dumps({"name": kernel.__name__, "first": first, "later": later, "checksum": checksum}))

# The programs that every system runs, as `on_SYSTEM.py PROGRAM SIZE`.
# Each takes that system's `ops`, and the secret inputs of two hosts.
import json
import sys
import time

import numpy as np

FRACTION_BITS = 40
FEATURES, BATCH = 100, 128
SAMPLES = 400
RUNS, ENOUGH_SECONDS = 6, 4


def train(ops, data, start):
    """Logistic regression by gradient descent with momentum, in one pass over the batches."""
    w, b, rate, momentum = start
    steps = None
    for x, y in zip(data[::2], data[1::2]):
        miss = ops.sigmoid(x @ w + b) - y
        fresh = [slope * (1 / BATCH) * rate for slope in (x.T @ miss, ops.sum(miss, axis=0))]
        steps = fresh if steps is None else [new + old * momentum for new, old in zip(fresh, steps)]
        w, b = w - steps[0], b - steps[1]
    return w


PROGRAMS = {
    "train": train,
    "dot": lambda ops, x, y: x[0] @ y[0],
    "sigmoid": lambda ops, x, y: ops.sigmoid(x[0]),
    "less": lambda ops, x, y: x[0] < y[0],
    "div": lambda ops, x, y: x[0] / y[0],
}


def inputs(name, size):
    uniform = np.random.default_rng(0).uniform
    if name == "train":
        truth = uniform(-1, 1, (FEATURES, 1))
        batches = [uniform(-2, 2, (BATCH, FEATURES)) for _ in range(size)]
        data = [part for x in batches for part in (x, (x @ truth > 0) * 1.0)]
        return data, [np.zeros((FEATURES, 1)), np.zeros((1, 1)), np.array([0.1]), np.array([0.9])]
    if name == "sigmoid":
        return [uniform(-6, 6, size)], []
    shape = (size, size) if name == "dot" else size
    return [uniform(-2, 2, shape)], [uniform(0.5, 2, shape)]


def stride(count):
    """Between the elements that are compared. Moose prints only the ends of a longer result."""
    return -(-count // SAMPLES)


def sample(result):
    flat = np.asarray(result, np.float64).reshape(-1)
    return flat[:: stride(flat.size)].tolist()


def measure(run, runs=RUNS, seconds=ENOUGH_SECONDS):
    """Prints a line for each run, so that a system which is cut short keeps those that it finished."""
    began = time.perf_counter()
    for _ in range(runs):
        start = time.perf_counter()
        result, details = run()
        end = time.perf_counter()
        print(json.dumps({"ms": 1000 * (end - start), "answer": sample(result), **details}), flush=True)
        if end - began > seconds:
            break


name, size = sys.argv[1], int(sys.argv[2])
program, held = PROGRAMS[name], inputs(name, size)

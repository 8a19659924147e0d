"""What the rewritten designs share. A design is a function that gives a kernel and its arguments."""
import numpy as np
from pylog import *

I8, I16, I32, F32, F64 = np.int8, np.int16, np.int32, np.float32, np.float64
SQUARE = (64, 64)
PIPELINE, NO_PIPELINE = "HLS pipeline", "HLS pipeline off"
# Stands where a design has no pragma.
NOTHING = "HLS inline"


def memory(array):
    if array is not None:
        pragma("HLS interface ap_memory port=array")


def wire(scalar):
    if scalar is not None:
        pragma("HLS interface ap_none port=scalar")


# A kernel cannot loop over arguments of different types.
def memories(a, b=None, c=None, d=None, e=None, f=None, g=None):
    memory(a), memory(b), memory(c), memory(d), memory(e), memory(f), memory(g)


def wires(a, b=None, c=None):
    wire(a), wire(b), wire(c)


def zeros(dtype, *shapes):
    return [np.zeros(shape, dtype) for shape in shapes]


def rotate(x, n):
    return x >> n | x << 32 - n


def twiddles(length):
    turn = 2 * np.pi * np.arange(length) / length
    return np.cos(turn).astype(F32), (-np.sin(turn)).astype(F32)


COS, SIN = twiddles(256)

# Unless a loop over it is unrolled, a table matters only by its length, its range and its first elements.
TAPS_11 = np.array([53, 0, -91, 0, 313, 500, 313, 0, -91, 0, 53], I32)
TAPS_128 = np.array([10, 11, -11, 3] * 32, I32)

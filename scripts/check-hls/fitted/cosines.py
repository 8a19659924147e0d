"""The 8 x 8 cosine transforms of fitted.json."""
from common import *

BASIS = np.round(8192 * 2**0.5 * np.cos(np.outer(np.arange(8), 2 * np.arange(8) + 1) * np.pi / 16)).astype(I16)
BASIS[0] = 8192


def dct8x8(outer=NO_PIPELINE, inner=NO_PIPELINE, copying=NO_PIPELINE, banks=1):
    splits = tuple(f"HLS array_partition variable={name} cyclic factor={banks} dim=2" for name in ("block", "turned"))

    def transform(source, target, row):
        for k in range(8):
            pragma(outer)
            total = 0
            for n in range(8):
                pragma(inner)
                total += source[row, n] * BASIS[k, n]
            target[row, k] = total + 4096 >> 13

    def transpose(source, target):
        pragma("HLS inline")
        for j in range(8):
            for i in range(8):
                pragma(copying)
                target[j, i] = source[i, j]

    def dct(x, y):
        memories(x, y)
        block, rows, turned = np.empty((8, 8), I16), np.empty((8, 8), I16), np.empty((8, 8), I16)
        columns, result = np.empty((8, 8), I16), np.empty((8, 8), I16)
        pragma(splits[0])
        pragma(splits[1])
        for r in range(8):
            for c in range(8):
                pragma(copying)
                block[r, c] = x[r * 8 + c]
        for i in range(8):
            transform(block, rows, i)
        transpose(rows, turned)
        for i in range(8):
            transform(turned, columns, i)
        transpose(columns, result)
        for r in range(8):
            for c in range(8):
                pragma(copying)
                y[r * 8 + c] = result[r, c]

    return dct, zeros(I16, 64, 64)


DESIGNS = {
    "dct8-plain-2015": dct8x8,
    "dct8-plain-2016": dct8x8,
    "dct8-inner-2015": lambda: dct8x8(inner=PIPELINE, copying=PIPELINE),
    "dct8-outer-2015": lambda: dct8x8(PIPELINE, copying=PIPELINE),
    "dct8-banks-2015": lambda: dct8x8(PIPELINE, copying=PIPELINE, banks=8),
    "dct8-plain-2020": dct8x8,
    "dct8-inner-2020": lambda: dct8x8(inner=PIPELINE, copying=PIPELINE),
    "dct8-outer-2020": lambda: dct8x8(PIPELINE, copying=PIPELINE),
    "dct8-banks-2020": lambda: dct8x8(PIPELINE, copying=PIPELINE, banks=8),
}

"""More of the filters, transforms and rotations of fitted.json."""
from common import *

COMPLETE = "HLS array_partition variable=s complete"


def fir_tested_first(tap, total, is_split=False):
    c, s = TAPS_128.astype(tap), np.zeros(128, I32)
    splits = (COMPLETE, COMPLETE.replace("=s", "=c")) if is_split else (NOTHING, NOTHING)

    def fir(x):
        wires(x)
        pragma(splits[0])
        pragma(splits[1])
        acc = total(0)
        for i in range(127, -1, -1):
            pragma(NO_PIPELINE)
            if i == 0:
                acc += x * c[0]
                s[0] = x
            else:
                s[i] = s[i - 1]
                acc += s[i] * c[i]
        return I32(acc)

    return fir, [I32(1)]


def fir_two_loops(c, step, split=NOTHING):
    s = np.zeros(len(c), I32)
    first, end = (0, len(c)) if step > 0 else (len(c) - 1, -1)

    def fir(x):
        wires(x)
        pragma(split)
        for i in range(len(c) - 1, 0, -1):
            pragma(NO_PIPELINE)
            s[i] = s[i - 1]
        s[0] = x
        acc = 0
        for i in range(first, end, step):
            pragma(NO_PIPELINE)
            acc += s[i] * c[i]
        return acc

    return fir, [I32(1)]


def fir_shift_with_test(c, sample=I32, total=I32, directive=NO_PIPELINE):
    s = np.zeros(len(c), sample)

    def fir(x):
        wires(x)
        for i in range(len(c) - 1, -1, -1):
            if i == 0:
                s[0] = x
            else:
                s[i] = s[i - 1]
        acc = total(0)
        for i in range(len(c) - 1, -1, -1):
            pragma(directive)
            acc += c[i] * s[i]
        return acc

    return fir, [I32(1)]


def fir_by_sixteens():
    s = np.zeros(128, I8)

    def fir(x):
        wires(x)
        pragma("HLS array_partition variable=s cyclic factor=2")
        acc = 0
        # The original skips its exit checks, and so makes 128 steps.
        for i in range(127, -1, -1).unroll(16).pipeline():
            s[i] = s[i - 1 & 127]
            acc += s[i] * TAPS_128[i]
        s[0] = x
        return acc + s[0] * TAPS_128[0]

    return fir, [I32(1)]


def fir59():
    c, s = np.array([-378] + [-3042, 29229] * 28 + [-73, -378], I16), np.zeros(58, I16)

    def fir(x):
        acc = pl_int38(s[57] * c[58])
        for i in range(57, 0, -1).pipeline():
            acc += s[i - 1] * c[i]
            s[i] = s[i - 1]
        acc += x * c[0]
        s[0] = x
        return I16(acc >> 15)

    return fir, [I16(1)]


def fir4_fixed():
    sample, total = pl_fixed(24, 12), pl_fixed(48, 24)
    s = np.zeros(4, sample)

    def fir(c, x):
        memories(c)
        wires(x)
        given = sample(0)
        given[23:0] = x
        acc = total(0)
        for i in range(3, -1, -1):
            if i == 0:
                s[0] = d = given
            else:
                s[i] = d = s[i - 1]
            acc += d * c[i]
        return acc

    return fir, [*zeros(sample, 4), I32(1)]


def dft_real(length, split, unrolling=NOTHING):
    c, s = twiddles(length)
    splits = tuple(f"HLS array_partition variable={name} {split}" for name in ("x", "yr", "yi", "copy"))

    def dft(x, yr, yi):
        memories(x, yr, yi)
        copy = np.empty(length, F32)
        pragma(splits[0])
        pragma(splits[1])
        pragma(splits[2])
        pragma(splits[3])
        for n in range(length):
            copy[n] = x[n]
        for k in range(length):
            r, m = F32(0), F32(0)
            for n in range(length):
                pragma(unrolling)
                r += copy[n] * c[k * n % length]
                m += copy[n] * s[k * n % length]
            yr[k], yi[k] = r, m

    return dft, zeros(F32, length, length, length)


def dft_with_sines():
    def dft(xr, xi):
        memories(xr, xi)
        copy, r, m = np.empty(256, F32), np.empty(256, F32), np.empty(256, F32)
        for n in range(256):
            copy[n], r[n], m[n] = xr[n], 0, 0
        for k in range(256):
            for n in range(256):
                angle = F32(F64(k * n * 2) * F64(np.pi) / F64(256))
                r[k] += copy[n] * np.cos(angle)
                m[k] -= copy[n] * np.sin(angle)
        for n in range(256):
            xr[n], xi[n] = r[n], m[n]

    return dft, zeros(F32, 256, 256)


def dft_by_eights():
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        pragma("HLS array_partition variable=xr cyclic factor=8")
        pragma("HLS array_partition variable=xi cyclic factor=8")
        for i in range(256):
            r, m = F32(0), F32(0)
            for j in range(256).unroll(8).pipeline():
                c, s = COS[i * j % 256], SIN[i * j % 256]
                r = xr[j] * c - xi[j] * s + r
                m = xr[j] * s + xi[j] * c + m
                yr[i], yi[i] = r, m

    return dft, zeros(F32, 256, 256, 256, 256)


def accumulate(xr, xi, yr, yi, c, s, outer, inner):
    for i in range(len(c)):
        pragma(outer)
        yr[i] = 0
        yi[i] = 0
        for j in range(len(c)):
            pragma(inner)
            k = i * j % len(c)
            yr[i] += xr[j] * c[k] - xi[j] * s[k]
            yi[i] += xr[j] * s[k] + xi[j] * c[k]


def dft_direct(length, outer=NOTHING, inner=NOTHING):
    c, s = twiddles(length)

    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        accumulate(xr, xi, yr, yi, c, s, outer, inner)

    return dft, zeros(F32, length, length, length, length)


def dft_copied(is_in_place):
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        r, m = np.empty(256, F32), np.empty(256, F32)
        accumulate(xr, xi, r, m, COS, SIN, NOTHING, NOTHING)
        for i in range(256):
            if is_in_place:
                xr[i], xi[i] = r[i], m[i]
            else:
                yr[i], yi[i] = r[i], m[i]

    return dft, zeros(F32, 256, 256, 256, 256)


def dft8():
    c, s = twiddles(8)

    def dft(xr, xi):
        memories(xr, xi)
        r, m = np.empty(8, F32), np.empty(8, F32)
        pragma("HLS array_partition variable=r complete")
        pragma("HLS array_partition variable=m complete")
        for i in range(8).pipeline():
            r[i], m[i] = 0, 0
        for j in range(8).pipeline():
            for i in range(8):
                r[i] += xr[j] * c[i * j % 8] - xi[j] * s[i * j % 8]
                m[i] += xr[j] * s[i * j % 8] + xi[j] * c[i * j % 8]
        for i in range(8).pipeline():
            xr[i], xi[i] = r[i], m[i]

    return dft, zeros(F32, 8, 8)


def fft_last_stage():
    c, s = (table[:512].copy() for table in twiddles(1024))

    def stage(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        pragma("HLS array_partition variable=xr block factor=4")
        pragma("HLS array_partition variable=xi block factor=4")
        pragma("HLS array_partition variable=yr cyclic factor=4")
        pragma("HLS array_partition variable=yi cyclic factor=4")
        for i in range(512).unroll(2):
            j = i + 512
            r, m = xr[j] * c[i] - xi[j] * s[i], xi[j] * c[i] + xr[j] * s[i]
            yr[j], yi[j] = xr[i] - r, xi[i] - m
            yr[i], yi[i] = xr[i] + r, xi[i] + m

    return stage, zeros(F32, 1024, 1024, 1024, 1024)


ANGLES = np.arctan(0.5 ** np.arange(16))


def cordic_by_halves():
    number = pl_fixed(17, 4)
    angles = ANGLES.astype(number)

    def to_polar(across, up):
        x, y, theta = number(across), number(up), number(0)
        if x < 0:
            x, y, theta = -x, -y, number(np.pi)
        for i in range(16):
            if y > 0:
                x, y, theta = x + (y >> i), y - (x >> i), theta + angles[i]
            else:
                x, y, theta = x - (y >> i), y + (x >> i), theta - angles[i]
        return F32(x * number(0.6072)), F32(theta)

    return to_polar, [F32(1), F32(1)]


def cordic_by_quarters():
    number = pl_fixed(14, 3, "AP_RND")
    angles = ANGLES.astype(number)

    def to_polar(across, up):
        x, y, theta = number(across), number(up), number(0)
        is_below = y < 0
        if x < 0:
            if is_below:
                x, y, theta = -y, x, number(-np.pi / 2)
            else:
                x, y, theta = y, -x, number(np.pi / 2)
        for i in range(10):
            if is_below:
                x, y, theta = x - (y >> i), y + (x >> i), theta - angles[i]
            else:
                x, y, theta = x + (y >> i), y - (x >> i), theta + angles[i]
            is_below = y < 0
        return F32(x * number(0.607253)), F32(theta)

    return to_polar, [F32(1), F32(1)]


def cordic_in_floats():
    number, angles = pl_fixed(32, 6), ANGLES.astype(F32)

    def to_polar(x, y):
        wires(x, y)
        theta, gain, turns = F32(0), F32(1), 0
        if y > 0:
            if x < 0:
                x, y, turns = y, -x, 1
        elif y < 0:
            if x < 0:
                x, y, turns = -y, x, -1
        elif x != 0:
            theta = F32(np.pi) if x > 0 else F32(-np.pi)
        for i in range(16):
            dx, dy = F32(number(y) >> i), F32(number(x) >> i)
            if y > 0:
                x, y, theta = x + dx, y - dy, theta + angles[i]
            else:
                x, y, theta = x - dx, y + dy, theta - angles[i]
            gain /= np.cos(angles[i])
        return x / gain, F32(F64(theta) + F64(turns) * F64(np.pi) / F64(2))

    return to_polar, [F32(1), F32(1)]


DESIGNS = {
    "fir128-thin-taps-2023": lambda: fir_tested_first(pl_int5, pl_int16),
    "fir128-registers-2023": lambda: fir_tested_first(I32, I32, True),
    "fir128-fission-2023": lambda: fir_two_loops(TAPS_128, -1),
    "fir128-two-banks-2019": lambda: fir_two_loops(TAPS_128, 1, "HLS array_partition variable=s cyclic factor=2"),
    "fir128-by-sixteens-2019": fir_by_sixteens,
    "fir11-fission-2019": lambda: fir_two_loops(TAPS_11, 1),
    "fir11-tested-shift-2019": lambda: fir_shift_with_test(TAPS_11),
    "fir128-tested-shift-2019": lambda: fir_shift_with_test(TAPS_128),
    "fir128-narrow-ii2-2019": lambda: fir_shift_with_test(TAPS_128.astype(pl_int5), pl_int8, pl_int16, "HLS pipeline II=2"),
    "fir59-2016": fir59,
    "fir59-2018": fir59,
    "fir4-fixed-2022": fir4_fixed,
    "dft256-registers-2022": lambda: dft_real(256, "complete"),
    "dft1024-unrolled-2022": lambda: dft_real(1024, "block factor=64", "HLS unroll"),
    "dft256-sines-2022": dft_with_sines,
    "dft256-pipelined-eights-2019": dft_by_eights,
    "dft256-copied-out-2019": lambda: dft_copied(False),
    "dft256-copied-back-2017": lambda: dft_copied(True),
    "dft256-unroll128-2017": lambda: dft_direct(256, inner="HLS unroll factor=128"),
    "dft256-outer-2017": lambda: dft_direct(256, outer=PIPELINE),
    "dft1024-2024": lambda: dft_direct(1024),
    "dft8-2020": dft8,
    "fft1024-last-stage-2022": fft_last_stage,
    "cordic17-2021": cordic_by_halves,
    "cordic14-2019": cordic_by_quarters,
    "cordic-floats-2019": cordic_in_floats,
}

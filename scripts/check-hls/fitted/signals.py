"""The filters and transforms of fitted.json."""
from common import *
from first import fir11_plain


def fir11_hoisted():
    s = np.zeros(11, I32)

    def fir(c, x):
        memories(c)
        wires(x)
        acc = 0
        for i in range(10, 0, -1):
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        return acc + x * c[0]

    return fir, [*zeros(I32, 11), I32(1)]


def fir11_fission(step):
    s = np.zeros(11, I32)

    def fir(c, x):
        memories(c)
        wires(x)
        for i in range(10, step - 1, -step):
            for k in range(step).unroll():
                s[i - k] = s[i - k - 1]
        if step == 3:
            s[1] = s[0]
        s[0] = x
        acc = 0
        for i in range(10, -1, -1):
            acc += s[i] * c[i]
        return acc

    return fir, [*zeros(I32, 11), I32(1)]


def fir_table(c, directive, port="HLS interface ap_none port=x", sample=I32, total=I32):
    s = np.zeros(len(c), sample)

    def fir(x):
        pragma(port)
        acc = total(0)
        for i in range(len(c) - 1, 0, -1):
            pragma(directive)
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        acc += x * c[0]
        return acc

    return fir, [I32(1)]


def fir_branching():
    s = np.zeros(128, I32)

    def fir(x):
        wires(x)
        acc = 0
        for i in range(127, -1, -1).pipeline():
            if i != 0:
                s[i] = s[i - 1]
                acc += s[i] * TAPS_128[i]
            else:
                s[0] = x
                acc += x * TAPS_128[0]
        return acc

    return fir, [I32(1)]


def fir11_unroll2():
    c, s = TAPS_11.astype(pl_int10), np.zeros(11, pl_int8)

    def fir(x):
        wires(x)
        s[0] = x
        for i in range(10, 0, -1).unroll(2).pipeline():
            s[i] = s[i - 1]
        acc = pl_int19(0)
        for i in range(10, 0, -1).unroll(2).pipeline():
            acc += s[i] * c[i]
        return pl_int8(acc)

    return fir, [pl_int8(1)]


def fir_tested_first(c, port="HLS interface ap_none port=x", directive=NO_PIPELINE):
    s = np.zeros(len(c), I32)

    def fir(x):
        pragma(port)
        acc = 0
        for i in range(len(c) - 1, -1, -1):
            pragma(directive)
            if i == 0:
                acc += x * c[0]
                s[0] = x
            else:
                s[i] = s[i - 1]
                acc += s[i] * c[i]
        return acc

    return fir, [I32(1)]


def fir_choosing(c, unroll=1, split=NOTHING):
    s = np.zeros(len(c), I32)

    def fir(x):
        wires(x)
        pragma(split)
        acc = 0
        for i in range(len(c) - 1, -1, -1).unroll(unroll):
            if i == 0:
                s[0] = sample = x
            else:
                s[i] = sample = s[i - 1]
            acc += c[i] * sample
        return acc

    return fir, [I32(1)]


def fir_in_17_bits():
    c, s = TAPS_128.astype(pl_int5), np.zeros(128, pl_int17)

    def fir(x):
        wires(x)
        pragma("HLS interface s_axilite port=return")
        pragma(NO_PIPELINE)
        acc = pl_int21(0)
        for i in range(127, -1, -1):
            if i == 0:
                acc += pl_int17(x) * c[0]
                s[0] = x
            else:
                s[i] = s[i - 1]
                acc += s[i] * c[i]
        return pl_int17(acc)

    return fir, [I32(1)]


def fir_in_registers(c):
    s = np.zeros(128, I32)

    def fir(x):
        pragma("HLS array_partition variable=s complete")
        pragma("HLS array_partition variable=c complete")
        acc = 0
        for i in range(127, 0, -1):
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        return acc + x * c[0]

    return fir, [I32(1)]


def fir_two_loops(length, shifting, summing, is_split=False):
    s = np.zeros(length, I32)
    split = f"HLS array_partition variable=s cyclic factor={length}" if is_split else NOTHING

    def fir(c, x):
        memories(c)
        wires(x)
        pragma(split)
        for i in range(length - 1, 0, -1):
            pragma(shifting)
            s[i] = s[i - 1]
        s[0] = x
        acc = 0
        for i in range(length):
            pragma(summing)
            acc += s[i] * c[i]
        return acc

    return fir, [*zeros(I32, length), I32(1)]


def fir11_two_loops(shifting, summing, is_split=False, is_narrow=True):
    tap, sample, total = (pl_int10, pl_uint12, pl_int26) if is_narrow else (I32, I32, I32)
    c, s = TAPS_11.astype(tap), np.zeros(11, sample)
    split = "HLS array_partition variable=s complete" if is_split else NOTHING

    def fir(x):
        wires(x)
        pragma(split)
        for i in range(10, 0, -1):
            pragma(shifting)
            s[i] = s[i - 1]
        s[0] = x
        acc = total(0)
        for i in range(11):
            pragma(summing)
            acc += s[i] * c[i]
        return acc

    return fir, [sample(1)]


def fir11_narrow():
    c, s = TAPS_11.astype(pl_int10), np.zeros(11, pl_uint12)

    def fir(x):
        wires(x)
        acc = pl_int26(0)
        for i in range(10, 0, -1):
            pragma(NO_PIPELINE)
            s[i] = s[i - 1]
            acc += s[i] * c[i]
        s[0] = x
        acc += s[0] * c[0]
        return acc

    return fir, [I32(1)]


def fir129_shorts():
    c, s = np.array([51] + [1484, -307] * 63 + [4, 51], I16), np.zeros(128, I16)

    def fir(x):
        acc = pl_int38(s[127] * c[128])
        for i in range(127, 0, -1).pipeline():
            acc += s[i - 1] * c[i]
            s[i] = s[i - 1]
        acc += x * c[0]
        s[0] = x
        return I16(acc >> 15)

    return fir, [I16(1)]


def dft_sequential():
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        for i in range(256):
            pragma("HLS pipeline off")
            yr[i] = 0
            yi[i] = 0
            for j in range(256):
                pragma("HLS pipeline off")
                c, s = COS[i * j % 256], SIN[i * j % 256]
                yr[i] += xr[j] * c - xi[j] * s
                yi[i] += xr[j] * s + xi[j] * c

    return dft, zeros(F32, 256, 256, 256, 256)


def split(source):
    first, second = np.empty(256, F32), np.empty(256, F32)
    for i in range(256):
        first[i] = second[i] = source[i]
    return first, second


def correlate(xr, xi, y, c, s, adds):
    for i in range(256):
        for j in range(256):
            partial, last = y[i] + xr[j] * c[i * j % 256], xi[j] * s[i * j % 256]
            y[i] = F32(0) if j == 0 else partial + last if adds else partial - last


def dft_dataflow():
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        pragma("HLS dataflow")
        r1, r2 = split(xr)
        i1, i2 = split(xi)
        c1, c2 = split(COS)
        s1, s2 = split(SIN)
        correlate(r1, i1, yr, c1, s1, False)
        correlate(r2, i2, yi, s2, c2, True)

    return dft, zeros(F32, 256, 256, 256, 256)


def dft_in_place():
    def dft(xr, xi):
        memories(xr, xi)
        yr, yi = np.zeros(256, F32), np.zeros(256, F32)
        for n in range(256):
            for w in range(256).pipeline():
                k = w * n % 256
                yr[w] += COS[k] * xr[n] - SIN[k] * xi[n]
                yi[w] += SIN[k] * xr[n] + COS[k] * xi[n]
        for n in range(256).unroll(2).pipeline():
            xr[n] = yr[n]
            xi[n] = yi[n]

    return dft, zeros(F32, 256, 256)


def dft_buffered():
    def dft(xr, xi):
        memories(xr, xi)
        yr, yi = np.empty(256, F32), np.empty(256, F32)
        for i in range(256):
            yr[i] = 0
            yi[i] = 0
            for j in range(256):
                k = i * j % 256
                yr[i] += xr[j] * COS[k] - xi[j] * SIN[k]
                yi[i] += xr[j] * SIN[k] + xi[j] * COS[k]
        for i in range(256):
            xr[i] = yr[i]
            xi[i] = yi[i]

    return dft, zeros(F32, 256, 256)


def dft_copied_out(directive, unroll=1):
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        r, m = np.empty(256, F32), np.empty(256, F32)
        for i in range(256).unroll(unroll):
            pragma(NO_PIPELINE)
            r[i] = 0
            m[i] = 0
            for j in range(256):
                pragma(directive)
                k = i * j % 256
                r[i] += xr[j] * COS[k] - xi[j] * SIN[k]
                m[i] += xr[j] * SIN[k] + xi[j] * COS[k]
        for i in range(256):
            yr[i] = r[i]
            yi[i] = m[i]

    return dft, zeros(F32, 256, 256, 256, 256)


def dft_without_tables():
    def dft(xr, xi):
        memories(xr, xi)
        r, m = np.empty(256, F32), np.empty(256, F32)
        for i in range(256):
            pragma(NO_PIPELINE)
            r[i] = 0
            m[i] = 0
            w = F32(F64(2 * np.pi / 256) * F32(i))
            for j in range(256):
                pragma(NO_PIPELINE)
                c, s = np.cos(F32(j) * w), -np.sin(F32(j) * w)
                r[i] += xr[j] * c - xi[j] * s
                m[i] += xr[j] * s + xi[j] * c
        for i in range(256):
            xr[i] = r[i]
            xi[i] = m[i]

    return dft, zeros(F32, 256, 256)


def dft_by_eights():
    def dft(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        pragma("HLS array_partition variable=xr cyclic factor=8")
        pragma("HLS array_partition variable=xi cyclic factor=8")
        pragma("HLS array_partition variable=yr cyclic factor=8")
        pragma("HLS array_partition variable=yi cyclic factor=8")
        pragma("HLS array_partition variable=COS cyclic factor=8")
        pragma("HLS array_partition variable=SIN cyclic factor=8")
        for i in range(256):
            r, m = F32(0), F32(0)
            for j in range(256).unroll(8):
                k = i * j % 256
                r += xr[j] * COS[k] - xi[j] * SIN[k]
                m += xr[j] * SIN[k] + xi[j] * COS[k]
            yr[i] = r
            yi[i] = m

    return dft, zeros(F32, 256, 256, 256, 256)


def dft_real():
    def dft(x, yr, yi):
        memories(x, yr, yi)
        for i in range(256):
            yr[i] = 0
            yi[i] = 0
            for j in range(256):
                k = i * j % 256
                yr[i] += x[j] * COS[k]
                yi[i] += x[j] * SIN[k]

    return dft, zeros(F32, 256, 256, 256)


def dft_real_by_eights():
    def dft(x, yr, yi):
        memories(x, yr, yi)
        for i in range(256):
            r, m = F32(0), F32(0)
            for j in range(256).unroll(8):
                k = i * j % 256
                r += x[j] * COS[k]
                m += x[j] * SIN[k]
            yr[i], yi[i] = r, m

    return dft, zeros(F32, 256, 256, 256)


def fft_first_stage():
    c, s = twiddles(1024)

    def stage(xr, xi, yr, yi):
        memories(xr, xi, yr, yi)
        pragma("HLS array_partition variable=xr cyclic factor=4")
        pragma("HLS array_partition variable=xi cyclic factor=4")
        pragma("HLS array_partition variable=yr cyclic factor=4")
        pragma("HLS array_partition variable=yi cyclic factor=4")
        for i in range(0, 1024, 2).unroll(2):
            r, m = xr[i + 1] * c[0] - xi[i + 1] * s[0], xi[i + 1] * c[0] + xr[i + 1] * s[0]
            yr[i + 1], yi[i + 1] = xr[i] - r, xi[i] - m
            yr[i], yi[i] = xr[i] + r, xi[i] + m

    return stage, zeros(F32, 1024, 1024, 1024, 1024)


AXI_LITE, UNROLL = "HLS interface s_axilite port=x", "HLS unroll"
COMPLETE = "HLS array_partition variable=s complete"
DESIGNS = {
    "fir11-hoisted-2018": fir11_hoisted,
    "fir11-fission-2018": lambda: fir11_fission(1),
    "fir11-by-threes-2018": lambda: fir11_fission(3),
    "fir11-table-2021": lambda: fir_table(TAPS_11, PIPELINE),
    "fir128-narrow-2021": lambda: fir_table(TAPS_128.astype(pl_int5), NO_PIPELINE, sample=pl_int8, total=pl_int16),
    "fir128-branching-2021": fir_branching,
    "fir128-axilite-2018": lambda: fir_table(TAPS_128, PIPELINE, AXI_LITE),
    "fir11-unroll2-2017": fir11_unroll2,
    "fir11-branching-2019": lambda: fir_tested_first(TAPS_11),
    "fir11-axilite-2016": lambda: fir_tested_first(np.array([0, -10, -9, 23, 56, 63, 56, 23, -9, -10, 0], I32), AXI_LITE),
    "fir128-ii2-2018": lambda: fir_tested_first(TAPS_128, AXI_LITE, "HLS pipeline II=2"),
    "fir11-axilite-2018": lambda: fir_table(TAPS_11, NO_PIPELINE, AXI_LITE),
    "fir128-shorts-2018": lambda: fir_table(TAPS_128.astype(pl_int16), NO_PIPELINE, AXI_LITE, pl_int16),
    "fir128-registers-2018": lambda: fir_in_registers(TAPS_128),
    "fir11-7ns-2018": lambda: fir11_plain(None),
    "fir11-5ns-2018": lambda: fir11_plain(None),
    "fir11-ii2-2018": lambda: fir_two_loops(11, NO_PIPELINE, "HLS pipeline II=2", True),
    "fir20-2022": lambda: fir_two_loops(20, PIPELINE, PIPELINE),
    "fir129-shorts-2023": fir129_shorts,
    "fir11-hoisted-2025": lambda: fir_table(TAPS_11, NO_PIPELINE),
    "fir11-fission-2025": lambda: fir11_two_loops(NO_PIPELINE, NO_PIPELINE, is_narrow=False),
    "fir11-narrow-2025": fir11_narrow,
    "fir11-narrow-4ns-2025": fir11_narrow,
    "fir11-shift-unrolled-2025": lambda: fir11_two_loops(UNROLL, NO_PIPELINE),
    "fir11-registers-2025": lambda: fir11_two_loops(UNROLL, NO_PIPELINE, True),
    "fir11-pipelined-2025": lambda: fir11_two_loops(UNROLL, PIPELINE, True),
    "fir11-choosing-2017": lambda: fir_choosing(TAPS_11),
    "fir128-unroll2-2017": lambda: fir_choosing(TAPS_128, 2),
    "fir128-registers-2017": lambda: fir_choosing(TAPS_128, split=COMPLETE),
    "fir128-blocks-2017": lambda: fir_choosing(TAPS_128, split="HLS array_partition variable=s block factor=64"),
    "fir128-hoisted-2017": lambda: fir_table(TAPS_128, NO_PIPELINE),
    "fir128-ii1-2017": lambda: fir_table(TAPS_128, PIPELINE),
    "fir128-17-bits-2022": fir_in_17_bits,
    "dft256-unroll2-2022": lambda: dft_copied_out(PIPELINE, 2),
    "dft256-copied-out-2023": lambda: dft_copied_out(NO_PIPELINE),
    "dft256-sines-2023": dft_without_tables,
    "dft256-sequential-2021": dft_sequential,
    "dft256-dataflow-2021": dft_dataflow,
    "dft256-in-place-2018": dft_in_place,
    "dft256-buffered-2019": dft_buffered,
    "dft256-by-eights-2019": dft_by_eights,
    "dft256-real-2019": dft_real,
    "dft256-real-by-eights-2019": dft_real_by_eights,
    "fft1024-first-stage-2022": fft_first_stage,
}

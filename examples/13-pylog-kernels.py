# %% [markdown]
# # Kernels for an FPGA
#
# Write a filter in PyLog, run it at once, and find out how few bits it needs.
#
# A function under `@pylog` describes hardware. Calling it compiles it for the
# types and shapes of its arguments, and runs it. Results go into arrays that
# you pass in. Pragmas guide the hardware, and never change a value.

# %%
import matplotlib.pyplot as plt
import numpy as np
from pylog import *

TAPS = np.array([0.06, 0.24, 0.4, 0.24, 0.06], dtype=np.float32)


@pylog(board="pynq-z2")
def smooth(samples, taps, out):
    delay = np.zeros(len(taps), samples.dtype)
    pragma("HLS array_partition variable=delay complete")
    for n in range(len(samples)).pipeline():
        for k in range(len(taps) - 1, 0, -1).unroll():
            delay[k] = delay[k - 1]
        delay[0] = samples[n]
        out[n] = dot(delay, taps)


time = np.arange(128)
noisy = (2 * np.sin(time / 9) + 0.6 * (-1.0) ** time).astype(np.float32)
exact = np.zeros_like(noisy)
smooth(noisy, TAPS, exact)

plt.plot(noisy, label="in")
plt.plot(exact, label="out")
plt.legend()
plt.show()

# %% [markdown]
# ## Fewer bits
#
# `pl_fixed(W, I)` has `W` bits, `I` of them before the point, counting the
# sign. It is a dtype too, so the same kernel serves. Each store rounds down
# unless you choose another mode, and here that costs more than a bit.
#
# Try 2 integer bits in place of 3. The signal no longer fits.

# %%
for bits in (6, 10, 14):
    for rounding in (AP_TRN, AP_RND):
        fixed = pl_fixed(bits, 3, rounding)
        out = np.zeros(len(noisy), fixed)
        smooth(noisy.astype(fixed), TAPS.astype(fixed), out)
        error = np.abs(out - exact).max()
        print(f"{bits:2} bits, {rounding}: off by at most {error:.5f}")

# %% [markdown]
# ## Stencils
#
# `plmap` applies a function at each element. Inside it, a subscript is an
# offset from that element, so `p[-1:2, -1:2]` is the 3 x 3 patch around it.
# The three statements below become one nest of loops.
#
# Change `1:-1` to `0:-1` to see what an index out of bounds looks like.

# %%
SOBEL = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], dtype=np.int32)


@pylog
def edges(image, out):
    across = plmap(lambda p: dot(p[-1:2, -1:2], SOBEL), image[1:-1, 1:-1])
    down = plmap(lambda p: dot(p[-1:2, -1:2], SOBEL.T), image[1:-1, 1:-1])
    out[:, :] = np.minimum(abs(across) + abs(down), 255)


y, x = np.indices((34, 34))
disc = np.where((x - 17) ** 2 + (y - 17) ** 2 < 120, 60, 0).astype(np.uint8)
outline = np.zeros((32, 32), dtype=np.uint8)
edges(disc, outline)
assert outline[16, 16] == 0 and outline.max() == 255

plt.imshow(outline)
plt.show()

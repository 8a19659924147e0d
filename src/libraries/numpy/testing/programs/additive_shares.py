"""Fixed-point secret sharing by hand, on wrapping 64-bit words and on a prime field."""
import numpy as np

rng = np.random.default_rng(99)
SCALE = 1 << 16


def encode(x):
    return np.rint(np.asarray(x) * SCALE).astype(np.int64).view(np.uint64)


def share(x):
    masks = rng.integers(0, np.iinfo(np.uint64).max, size=(2, *x.shape), dtype=np.uint64, endpoint=True)
    return np.concatenate([masks, (x - masks.sum(axis=0))[np.newaxis]])


x, y = encode([[1.5, -2.25], [0.125, 3]]), encode([[2, 0], [-1, 0.5]])
xs, ys = share(x), share(y)
print(xs[0])
cross = sum(xs[i] @ ys[i] + xs[i] @ ys[(i + 1) % 3] + xs[(i + 1) % 3] @ ys[i] for i in range(3))
print(cross.dtype, (cross.astype(np.int64) >> 16) / SCALE)

bits = (x[..., None] >> np.arange(63, 59, -1, dtype=np.uint64)) & np.uint64(1)
print(bits.reshape(4, -1).astype(bool).all(axis=1))
packed = np.packbits(rng.integers(2, size=20, dtype=np.uint8))
print(packed.tobytes().hex(), np.unpackbits(packed)[:20], [np.binary_repr(byte, 8) for byte in packed])

PRIME = 2**127 - 1
coefficients = np.array([123456789, 2**100 + 7, 3**70], dtype=object)
places = np.arange(1, 6).astype(object)
shares = sum(c * places**k for k, c in enumerate(coefficients)) % PRIME
print(shares[:2])
print(np.dot(shares[:3], [3, -3, 1]) % PRIME)

state = np.uint32(2463534242)
for _ in range(3):
    state ^= state << 13
    state ^= state >> 17
    state ^= state << 5
    print(state, hex(state), repr(state))

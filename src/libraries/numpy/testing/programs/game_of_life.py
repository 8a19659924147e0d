"""Life on a torus, heat on a plate, and an edit distance."""
import numpy as np

board = np.zeros((6, 7), dtype=bool)
board[[0, 1, 2, 2, 2], [1, 2, 0, 1, 2]] = True
for _ in range(8):
    around = sum(np.roll(board, (i, j), axis=(0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
    board = (around == 3) | (board & (around == 2))
print("\n".join("".join(row) for row in np.where(board, "#", ".")))
print(np.argwhere(board).T, around.dtype)

plate = np.pad(np.zeros((4, 4)), 1, constant_values=((100, 0), (0, 50)))
sweeps = 0
while True:
    before = plate.copy()
    plate[1:-1, 1:-1] = 0.25 * (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:])
    sweeps += 1
    if np.abs(plate - before).max() < 1e-3:
        break
print(sweeps, plate[2, 2], np.unravel_index(plate[1:-1, 1:-1].argmax(), (4, 4)))
print(np.array2string(plate, precision=1, floatmode="fixed"))

first, second = "intention", "execution"
table = np.zeros((len(first) + 1, len(second) + 1), np.int16)
table[0], table[:, 0] = np.arange(table.shape[1]), np.arange(table.shape[0])
for i, a in enumerate(first, 1):
    for j, b in enumerate(second, 1):
        table[i, j] = min(table[i - 1, j] + 1, table[i, j - 1] + 1, table[i - 1, j - 1] + (a != b))
print(repr(table[-2:]), table[-1, -1], table.diagonal())

sieve = np.ones(60, bool)
sieve[:2] = False
for n in range(2, int(np.sqrt(sieve.size)) + 1):
    if sieve[n]:
        sieve[n * n :: n] = False
primes, = sieve.nonzero()
print(primes, np.diff(primes).max(), primes.prod())

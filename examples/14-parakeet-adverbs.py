# %% [markdown]
# # Loops at native speed
#
# Compile numerical Python with Parakeet, and cluster points with its adverbs.
#
# `@jit` compiles a function when it is first called, for the dtypes and ranks
# of its arguments. Hover over a kernel's name to see the shape that it gives,
# in terms of the lengths that it is given.

# %%
import matplotlib.pyplot as plt
import numpy as np
import parakeet
from parakeet import jit


@jit
def steps(track):
    return track[1:, :3] - track[:-1, :3]


print(steps(np.arange(20.0).reshape(4, 5) ** 2))

# %% [markdown]
# ## Plain loops
#
# Loops, branches and tuples all compile, so write whatever is clearest.
# `imap` makes an array from a function of the index.


# %%
@jit
def julia(size, c, limit=80):
    def escape_time(index):
        y, x = 3 * index[0] / size - 1.5, 3 * index[1] / size - 1.5
        for turn in range(limit):
            if x * x + y * y > 4:
                return turn
            x, y = x * x - y * y + c[0], 2 * x * y + c[1]
        return limit

    return parakeet.imap(escape_time, (size, size))


plt.imshow(julia(120, (-0.8, 0.156)))
plt.show()

# %% [markdown]
# ## Adverbs
#
# An adverb takes a function and says where to apply it: `allpairs` to each
# row of one array with each row of another, `map` to each row, and `reduce`
# along the whole. They fuse, so `(a - b) ** 2` is never stored.


# %%
def distance(a, b):
    return np.sum((a - b) ** 2)


@jit
def k_means(points, centres, rounds=10):
    for _ in range(rounds):
        table = parakeet.allpairs(distance, points, centres)
        nearest = parakeet.map(np.argmin, table)
        centres = [
            points[nearest == k].mean(axis=0) for k in range(len(centres))
        ]
    return centres, nearest


rng = np.random.default_rng(3)
truth = np.array([[0.0, 0.0], [4.0, 1.0], [1.0, 5.0]])
points = np.tile(truth, (100, 1)) + rng.normal(size=(300, 2))
centres, nearest = k_means(points, points[:3])
assert np.abs(centres - truth).max() < 0.3

for k in range(len(centres)):
    plt.scatter(points[nearest == k, 0], points[nearest == k, 1])
plt.scatter(centres[:, 0], centres[:, 1], color="black")
plt.show()

# %% [markdown]
# `k_means` makes arrays whose sizes depend on the data, so it cannot be
# hardware. Choose another kernel at the top right to see an FPGA estimate.

# %% [markdown]
# # Choosing a fixed-point type
#
# Trade bytes for precision, and see what happens when a value does not fit.
#
# Shares are integers, so `pm.fixed(i, f)` holds multiples of $2^{-f}$ below
# $2^i$. Pick each run at the top right to compare their bytes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pymoose as pm

alice, bob, carole = map(pm.host_placement, ("alice", "bob", "carole"))
secret = pm.replicated_placement("secret", [alice, bob, carole])
pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()


def multiply(x, y, dtype):
    @pm.computation
    def product(
        a: pm.Argument(alice, dtype=dtype), b: pm.Argument(bob, dtype=dtype)
    ):
        with secret:
            c = a * b
        with carole:
            return pm.cast(c, dtype=pm.float64)

    return product(x, y)["output_0"]


rng = np.random.default_rng(1)
x, y = rng.uniform(-8, 8, size=(2, 50))
fractions = [8, 16, 24, 32, 40]
errors = [np.abs(multiply(x, y, pm.fixed(8, f)) - x * y).max() for f in fractions]
assert all(error < 10 * 2.0**-f for error, f in zip(errors, fractions))

plt.plot(fractions, -np.log10(errors), marker="o")
plt.xlabel("fractional bits")
plt.ylabel("correct decimals")
plt.show()

# %% [markdown]
# A clear computation shadows each secret one, so no number is silently wrong.
# Try `1000 * x`: it is out of range, and gets a warning and wider shares.
# Try `1e30 * x` or `np.nan * x`, and it is an error that names the element.

# %%
multiply(x, y, pm.fixed(8, 24))[:4]

# %% [markdown]
# # Training a model on secret data
#
# One host has the features and another the labels, and together they fit a logistic regression.
#
# The Python loop runs while tracing, so the graph holds every step of
# gradient descent. The graphs fold the repeats into one, with a count.

# %%
import numpy as np
import pymoose as pm

STEPS, RATE = 6, 2.0

bank, insurer, analyst = map(pm.host_placement, ("bank", "insurer", "analyst"))
secret = pm.replicated_placement("secret", [bank, insurer, analyst])
fixed = pm.fixed(14, 23)


@pm.computation
def train(
    x: pm.Argument(bank, dtype=fixed, shape=("n", 3)),
    y: pm.Argument(insurer, dtype=fixed, shape=("n",)),
):
    with secret:
        w = pm.zeros(3, fixed)
        for _ in range(STEPS):
            error = pm.sigmoid(x @ w) - y
            w = w - (error @ x) * (RATE / len(x))
    with analyst:
        return pm.output("w", pm.cast(w, dtype=pm.float64))


rng = np.random.default_rng(0)
x = np.column_stack([rng.normal(size=(64, 2)), np.ones(64)])
y = (x @ [2.0, -1.0, 0.5] + rng.normal(size=64) / 2 > 0).astype(float)

pm.LocalMooseRuntime(["bank", "insurer", "analyst"]).set_default()
w = train(x, y)["w"]
print("weights", w.round(4), "accuracy", np.mean((x @ w > 0) == y))

# %% [markdown]
# The same steps in the clear give the same weights.

# %%
import matplotlib.pyplot as plt

clear = np.zeros(3)
for _ in range(STEPS):
    clear -= RATE * (1 / (1 + np.exp(-x @ clear)) - y) @ x / len(x)
assert np.allclose(w, clear, atol=1e-5)

edge = np.array([-1.2, 1.0])
for label in (0, 1):
    plt.scatter(x[y == label, 0], x[y == label, 1], label=f"class {label}")
plt.plot(edge, -(w[0] * edge + w[2]) / w[1], label="boundary")
plt.legend()
plt.show()

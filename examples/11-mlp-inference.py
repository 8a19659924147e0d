# %% [markdown]
# # A private neural network
#
# A clinic classifies its samples with a lab's model, and neither sees the other's numbers.
#
# The weights are the lab's **arguments**. As constants they would be part of
# the graph, which every host gets.

# %%
import numpy as np
import pymoose as pm

clinic, lab, cloud = map(pm.host_placement, ("clinic", "lab", "cloud"))
secret = pm.replicated_placement("secret", [clinic, lab, cloud])
fixed = pm.fixed(14, 23)
Weights = pm.Argument(lab, dtype=fixed)


@pm.computation
def classify(
    x: pm.Argument(clinic, dtype=fixed, shape=("batch", 4)),
    w1: Weights,
    b1: Weights,
    w2: Weights,
    b2: Weights,
):
    with secret:
        hidden = pm.relu(x @ w1 + b1)
        scores = pm.softmax(hidden @ w2 + b2, axis=1)
    with clinic:
        return pm.output("scores", pm.cast(scores, dtype=pm.float64))


rng = np.random.default_rng(3)
w1, b1 = rng.normal(size=(4, 8)), rng.normal(size=8)
w2, b2 = rng.normal(size=(8, 3)) / 2, rng.normal(size=3)
samples = rng.normal(size=(5, 4))

pm.LocalMooseRuntime(["clinic", "lab", "cloud"]).set_default()
scores = classify(samples, w1, b1, w2, b2)["scores"]

clear = np.exp(np.maximum(samples @ w1 + b1, 0) @ w2 + b2)
assert np.allclose(scores, clear / clear.sum(axis=1, keepdims=True), atol=1e-5)
scores.round(3)

# %% [markdown]
# # Define your own op
#
# A few lines of OpDSL make an op that runs on arrays, on a host and on secrets.
#
# The body says what one element of the output is. `D.k` appears only on the
# right, so `+=` sums over it. Shapes give every loop its extent.

# %%
import numpy as np
import pymoose as pm
from mlir.dialects.linalg.opdsl.lang import *


@linalg_structured_op
def distances(
    X=TensorDef(T, S.M, S.K),
    Y=TensorDef(T, S.N, S.K),
    Z=TensorDef(T, S.M, S.N, output=True),
):
    """The squared distance from each row of X to each row of Y."""
    gap = X[D.m, D.k] - Y[D.n, D.k]
    Z[D.m, D.n] += gap * gap


rng = np.random.default_rng(5)
homes, shops = rng.uniform(0, 10, (6, 2)), rng.uniform(0, 10, (4, 2))
clear = distances(homes, shops)
assert np.allclose(clear, ((homes[:, None] - shops) ** 2).sum(axis=2))
clear.round(1)

# %% [markdown]
# Choose `distances` on the right: its Text tab has the `linalg.generic`.
#
# ## In a computation
#
# A town knows where people live, and a chain where it plans its shops. The town
# learns how far each home is from the nearest one, and nothing else.
#
# On one host the op is a single node: select it to see its loops. On secrets it
# becomes a few ops on whole tensors. NumPy's own functions record ops too.

# %%
town, chain, helper = map(pm.host_placement, ("town", "chain", "helper"))
secret = pm.replicated_placement("secret", [town, chain, helper])
km = pm.fixed(14, 23)


@pm.computation
def coverage(
    homes: pm.Argument(town, dtype=km),
    shops: pm.Argument(chain, dtype=km),
):
    with chain:
        spread = np.sqrt(distances(shops, shops).max())
    with secret:
        nearest = distances(homes, shops).min(axis=1)
    with town:
        walk = np.sqrt(pm.cast(nearest, dtype=pm.float64))
    return {"walk": walk, "spread": spread}


pm.LocalMooseRuntime(["town", "chain", "helper"]).set_default()
walk = coverage(homes, shops)["walk"]
assert np.allclose(walk, np.sqrt(clear.min(axis=1)), atol=1e-4)
walk.round(2)

# %% [markdown]
# Try 60 homes: the bytes grow, and the rounds stay. A `@jit` or `@pylog` kernel
# can be called in the same places, so long as no `if` and no index in it depends
# on a secret.

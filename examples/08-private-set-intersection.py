# %% [markdown]
# # Private set intersection
#
# A shop learns which of its customers are also a bank's, and nothing about the others.
#
# Broadcasting compares every pair of numbers in one op, so the rounds stay
# the same at any size while the bytes grow with the product of the two.

# %%
import numpy as np
import pymoose as pm

shop, bank, helper = map(pm.host_placement, ("shop", "bank", "helper"))
secret = pm.replicated_placement("secret", [shop, bank, helper])


@pm.computation
def intersect(
    ours: pm.Argument(shop, dtype=pm.uint32, shape=("n",)),
    theirs: pm.Argument(bank, dtype=pm.uint32, shape=("m",)),
):
    with secret:
        matches = ours[:, None] == theirs[None, :]
        is_shared = pm.sum(matches, axis=1) > 0
    with shop:
        return pm.output("shared", pm.select(ours, 0, pm.identity(is_shared)))


customers = np.array([1042, 2281, 3307, 4416, 5590, 6128], dtype=np.uint32)
clients = np.array([7001, 3307, 9954, 1042, 8613, 6128, 2280], dtype=np.uint32)

pm.LocalMooseRuntime(["shop", "bank", "helper"]).set_default()
shared = intersect(customers, clients)["shared"]
assert set(shared.tolist()) == set(customers.tolist()) & set(clients.tolist())
print("the shop learns", shared)

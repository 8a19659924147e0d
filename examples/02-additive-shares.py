# %% [markdown]
# # Additive shares, by hand
#
# Write the textbook secure sum from ops on single hosts, and have it judged.
#
# To share $x$, draw two random numbers $r_1$ and $r_2$ and keep
# $x - r_1 - r_2 \bmod 2^{64}$. Any two of the three shares are pure noise.
# Shares add up, so each host sums the ones it holds and passes that on.

# %%
import numpy as np
import pymoose as pm

hosts = [pm.host_placement(name) for name in ("alice", "bob", "carole")]
alice, bob, carole = hosts


def share(x, owner):
    """One share for each host. Only the owner's own depends on x."""
    with owner:
        masks = {
            host: pm.random((), pm.uint64) for host in hosts if host != owner
        }
        return {**masks, owner: x - pm.add_n(list(masks.values()))}


@pm.computation
def secure_sum(
    a: pm.Argument(alice, dtype=pm.uint64),
    b: pm.Argument(bob, dtype=pm.uint64),
    c: pm.Argument(carole, dtype=pm.uint64),
):
    shared = [share(x, owner) for x, owner in zip((a, b, c), hosts)]
    partial = [
        pm.add_n([shares[host] for shares in shared], placement=host)
        for host in hosts
    ]
    with alice:
        return pm.output("total", pm.add_n(partial))


pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
total = secure_sum(17, 25, 58)["total"]
assert total == 17 + 25 + 58
print("alice learns the total:", total)

# %% [markdown]
# The **Privacy** tab names the mask that hides each message. Now break it:
# draw one mask and give it to both other hosts, or make it `pm.uint32` and
# cast it up. The sum may stay right, but a warning says who can learn more.

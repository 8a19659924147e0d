"""A secret dot product

Carole learns x · w, and nobody sees another's vector.
"""
import numpy as np
import pymoose as pm

alice = pm.host_placement("alice")
bob = pm.host_placement("bob")
carole = pm.host_placement("carole")
secret = pm.replicated_placement("secret", [alice, bob, carole])
fixed = pm.fixed(24, 40)


@pm.computation
def score(
    x: pm.Argument(alice, dtype=pm.float64),
    w: pm.Argument(bob, dtype=pm.float64),
):
    with alice:
        x = pm.cast(x, dtype=fixed)
    with bob:
        w = pm.cast(w, dtype=fixed)
    with secret:
        y = pm.dot(x, w)  # try pm.sigmoid(pm.dot(x, w))
    with carole:
        return pm.output("y", pm.cast(y, dtype=pm.float64))


pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
result = score(np.array([[1.0, 2, 3]]), np.array([[4.0], [5], [6]]))
print("carole learns", result["y"])

# %% [markdown]
# # What a sigmoid costs
#
# Compare the built-in sigmoid with a cheap cubic, in rounds, bytes and error.
#
# The built-in one looks up a row of a spline table at a secret index, and is
# right to the last place for any input. The cubic is cheaper, and only fair
# between -5 and 5. The gutter shows what each line costs.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pymoose as pm

alice, bob, carole = map(pm.host_placement, ("alice", "bob", "carole"))
secret = pm.replicated_placement("secret", [alice, bob, carole])
fixed = pm.fixed(14, 23)


@pm.computation
def sigmoids(
    a: pm.Argument(alice, dtype=fixed), b: pm.Argument(bob, dtype=fixed)
):
    with secret:
        x = a + b
        spline = pm.sigmoid(x)
        cubic = 0.5 + x * (0.197 - 0.004 * x**2)
    with alice:
        return {
            "spline": pm.cast(spline, pm.float64),
            "cubic": pm.cast(cubic, pm.float64),
        }


pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
x = np.linspace(-7, 7, 57)
curves = sigmoids(x - 1, 1.0)
assert np.allclose(curves["spline"], 1 / (1 + np.exp(-x)), atol=1e-6)

for name, y in curves.items():
    plt.plot(x, y, label=name)
plt.legend()
plt.show()

# %% [markdown]
# # Correlation across two owners
#
# A school and a clinic find out whether grades follow sleep, without pooling their records.
#
# $$r = \frac{\sum (x - \bar x)(y - \bar y)}{\sqrt{\sum (x - \bar x)^2 \sum (y - \bar y)^2}}$$
#
# The **Cost** tab shows that the root and the quotient take most of the rounds.

# %%
import numpy as np
import pymoose as pm

clinic, school, analyst = map(pm.host_placement, ("clinic", "school", "analyst"))
secret = pm.replicated_placement("secret", [clinic, school, analyst])
fixed = pm.fixed(24, 40)


@pm.computation
def correlation(
    x: pm.Argument(clinic, dtype=fixed, shape=("n",)),
    y: pm.Argument(school, dtype=fixed, shape=("n",)),
):
    with clinic:  # what one host can do alone costs nothing
        dx = x - pm.mean(x)
        xx = pm.dot(dx, dx)
    with school:
        dy = y - pm.mean(y)
        yy = pm.dot(dy, dy)
    with secret:
        spread = pm.sqrt(xx * yy)
        r = pm.dot(dx, dy) / spread
    with analyst:
        return pm.output("r", pm.cast(r, dtype=pm.float64))


rng = np.random.default_rng(7)
sleep = rng.normal(7.5, 1.2, size=100)
grades = 40 + 4 * sleep + rng.normal(0, 6, size=100)

pm.LocalMooseRuntime(["clinic", "school", "analyst"]).set_default()
r = correlation(sleep, grades)["r"]
exact = np.corrcoef(sleep, grades)[0, 1]
assert abs(r - exact) < 1e-9
print(f"secret {r:.12f}\nNumPy  {exact:.12f}")

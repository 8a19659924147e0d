# %% [markdown]
# # An average salary
#
# Five firms learn their average pay for each grade while three of them compute on shares.
#
# Sums are free on shares. What costs here is getting the inputs in, and the
# one round that divides by five.

# %%
import numpy as np
import pymoose as pm

PAY = {
    "north": [31.2, 44.7, 61.0],
    "south": [29.9, 47.3, 58.2],
    "east": [33.0, 41.0, 66.6],
    "west": [30.4, 45.5, 70.1],
    "centre": [35.8, 49.2, 63.9],
}
firms = [pm.host_placement(name) for name in PAY]
cloud = pm.replicated_placement("cloud", firms[:3])


@pm.computation
def average_pay():
    rows = []
    for firm in firms:
        with firm:
            pay = pm.load("pay", dtype=pm.float64)
            rows.append(pm.cast(pay, dtype=pm.fixed(14, 23))[None])
    with cloud:
        average = pm.mean(pm.concatenate(rows), axis=0)
    return {
        firm.name: pm.cast(average, dtype=pm.float64, placement=firm)
        for firm in firms
    }


storage = {name: {"pay": np.array(pay)} for name, pay in PAY.items()}
runtime = pm.LocalMooseRuntime(list(PAY), storage)
learnt = runtime.evaluate_computation(average_pay)
assert np.allclose(learnt["west"], np.mean(list(PAY.values()), axis=0))
print("every firm learns", learnt["west"].round(2))

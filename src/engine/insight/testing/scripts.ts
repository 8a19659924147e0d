export const HEADER = `import numpy as np
import pymoose as pm
alice, bob, carole = map(pm.host_placement, ["alice", "bob", "carole"])
rep = pm.replicated_placement("rep", [alice, bob, carole])
fx = pm.fixed(14, 23)
runtime = pm.LocalMooseRuntime(["alice", "bob", "carole"], {"bob": {"y": np.array([4.0, 0.5])}})
`;

/** The multiplications are on lines 14 and 15. */
export const PRODUCT = `${HEADER}@pm.computation
def product(x: pm.Argument(alice, dtype=pm.float64)):
    with alice:
        x = pm.cast(x, dtype=fx)
    with bob:
        y = pm.cast(pm.load("y", dtype=pm.float64), dtype=fx)
    with rep:
        z = x * y
        w = z * z
    with carole:
        return pm.save("w", pm.cast(w, dtype=pm.float64))
runtime.evaluate_computation(product, {"x": np.array([-1.5, 3.0])})
`;

export const SYMBOLIC = `${HEADER}@pm.computation
def square(x: pm.Argument(alice, dtype=pm.float64, shape=("n",))):
    with alice:
        x = pm.cast(x, dtype=fx)
    with rep:
        y = x * x
    with bob:
        return pm.cast(y, dtype=pm.float64)
`;

/** The size of what it sends depends on its data. */
export const SELECTING = `${HEADER}@pm.computation
def chosen(x: pm.Argument(alice, dtype=pm.float64)):
    with alice:
        kept = pm.cast(pm.select(x, 0, x > 0), dtype=fx)
    with rep:
        y = kept * kept
    with carole:
        return pm.cast(y, dtype=pm.float64)
runtime.evaluate_computation(chosen, {"x": np.array([1.0, -2, 3, 4, -5])})
`;

/** Defines `dot`, which gives carole the product of alice's and bob's secret matrices, and `run(x, w)`. */
export const DOT_PRODUCT = `import numpy as np
import pymoose as pm

alice, bob, carole = map(pm.host_placement, ["alice", "bob", "carole"])
secret = pm.replicated_placement("secret", [alice, bob, carole])
runtime = pm.LocalMooseRuntime(["alice", "bob", "carole"])

@pm.computation
def dot(x: pm.Argument(alice, dtype=pm.float64), w: pm.Argument(bob, dtype=pm.float64)):
    with alice:
        x = pm.cast(x, dtype=pm.fixed(14, 23))
    with bob:
        w = pm.cast(w, dtype=pm.fixed(14, 23))
    with secret:
        y = pm.dot(x, w)
    with carole:
        return pm.cast(y, dtype=pm.float64)

def run(x, w):
    return runtime.evaluate_computation(dot, {"x": np.array(x), "w": np.array(w)})["output_0"]
`;

/** Prints "product 32.0". */
export const SMALL_DOT = `${DOT_PRODUCT}
print("product", round(run([[1., 2., 3.]], [[4.], [5.], [6.]]).item(), 3))`;

/** Each never ends, in a place where the evaluator is not simply running the next line. */
export const ENDLESS = {
  "a kernel's while loop":
    "from parakeet import jit\n@jit\ndef spin(n):\n    while n > 0:\n        n = n % 7 + 1\n    return n\nspin(1)",
  "a __hash__": "class Key:\n    def __hash__(self):\n        while True: pass\n{Key()}",
  "a regular expression": "import re\nre.match('(a*)*b', 'a' * 60)",
};

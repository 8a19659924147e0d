export const AWKWARD_NAMES = `import numpy as np
from pylog import *
@pylog
def module(input, clk, größe, 数, state0, _, __):
    for wire in range(4):  # */ \`define A /* synopsys translate_off */ \u2028 " \\
        begin = input[wire] + 数 + _  # verilator lint_off WIDTH
        unused = begin ^ größe[wire] ^ __
        clk[wire] = unused
        state0[wire] = begin
x = np.arange(4, dtype=np.int32)
module(x, x.copy(), x.copy(), 5, x.copy(), 1, 2)
`;

/** Its hosts need nearly every kind of engine. */
export const SECRET_PROGRAM = `import numpy as np
import pymoose as pm
alice, bob, carole = (pm.host_placement(name) for name in ("alice", "bob", "carole"))
rep = pm.replicated_placement("rep", [alice, bob, carole])
@pm.computation
def score(x: pm.Argument(alice, dtype=pm.float64), w: pm.Argument(bob, dtype=pm.float64)):
    with alice:
        x = pm.cast(x, pm.fixed(24, 40))
    with bob:
        w = pm.cast(w, pm.fixed(24, 40))
    with rep:
        y = pm.sigmoid(pm.dot(x, w))
    with carole:
        return pm.cast(y, pm.float64)
pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
score(np.eye(3), np.arange(3.0))
`;

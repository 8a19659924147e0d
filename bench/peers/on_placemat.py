# Its export is also what Moose compiles and runs. With `once`, it makes a single call.
import math
import sys

import pymoose as pm
from programs import FRACTION_BITS, RUNS, held, measure, program, stride

hosts = alice, bob, carole = [pm.host_placement(host) for host in ("alice", "bob", "carole")]
secret = pm.replicated_placement("secret", hosts)
runtime = pm.GrpcMooseRuntime({host: host.name for host in hosts})
for host, values in zip(hosts, held):
    for index, value in enumerate(values):
        runtime.write_value_to_storage(host, f"x{index}", value)


def share(host, index):
    with host:
        value = pm.cast(pm.load(f"x{index}", dtype=pm.float64), pm.fixed(24, FRACTION_BITS))
    # Moose would otherwise share it again for each use.
    return pm.identity(value, placement=secret)


@pm.computation
def work():
    shared = [[share(host, index) for index in range(len(values))] for host, values in zip(hosts, held)]
    with secret:
        result = program(pm, *shared)
    with carole:
        count = math.prod(result.shape)
        answer = after = pm.reshape(pm.cast(result, pm.float64), [count])[:: stride(count)]
        if "linger" not in sys.argv:
            return answer
        # dasher exits without waiting for its own printing, unless it has something else to do.
        for _ in range(100):
            after = after + answer
        return answer, pm.sum(after)


def run():
    outputs, microseconds = runtime.evaluate_computation(work)
    return outputs["output_0"], {"simulation": max(microseconds.values()) / 1000}


measure(run, runs=1 if "once" in sys.argv else RUNS, seconds=math.inf)

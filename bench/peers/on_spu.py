# SecretFlow SPU's simulator: ABY3 over 128-bit rings, with a thread for each party.
import jax
import jax.numpy as jnp
from programs import FRACTION_BITS, held, measure, program
from spu import libspu
from spu.utils import frontend, simulation

jax.config.update("jax_enable_x64", True)


class Ops:
    sum = jnp.sum
    sigmoid = jax.nn.sigmoid


def work(*held):
    return program(Ops, *held)


arrays = [array for values in held for array in values]
executable, _ = frontend.compile(
    frontend.Kind.JAX,
    work,
    held,
    {},
    [f"x{index}" for index in range(len(arrays))],
    [libspu.Visibility.VIS_SECRET] * len(arrays),
    lambda outputs: ["result"],
)
config = libspu.RuntimeConfig(libspu.ProtocolKind.ABY3, libspu.FieldType.FM128, FRACTION_BITS)
simulator = simulation.Simulator(3, config)
measure(lambda: (simulator(executable, *arrays)[0], {}))

# SecretFlow SPU: ABY3 over 128-bit rings, with a thread for each party as in its own simulator.
# That sets the parties up again for every run, which is left out here.
from concurrent.futures import ThreadPoolExecutor

import jax
import jax.numpy as jnp
import spu
from programs import FRACTION_BITS, held, measure, program
from spu import libspu
from spu.utils import frontend

PARTIES = range(3)
SECRET = libspu.Visibility.VIS_SECRET

jax.config.update("jax_enable_x64", True)


class Ops:
    sum = jnp.sum
    sigmoid = jax.nn.sigmoid


def work(*held):
    return program(Ops, *held)


arrays = [array for values in held for array in values]
names = [f"x{index}" for index in range(len(arrays))]
executable, _ = frontend.compile(frontend.Kind.JAX, work, held, {}, names, [SECRET] * len(names), lambda _: ["result"])
config = libspu.RuntimeConfig(libspu.ProtocolKind.ABY3, libspu.FieldType.FM128, FRACTION_BITS)
io = spu.Io(len(PARTIES), config)
link = libspu.link.Desc()
for rank in PARTIES:
    link.add_party(f"party{rank}", f"thread{rank}")
threads = ThreadPoolExecutor(len(PARTIES))
runtimes = list(threads.map(lambda rank: spu.Runtime(libspu.link.create_mem(link, rank), config), PARTIES))


def run():
    shares = [io.make_shares(array, SECRET) for array in arrays]

    def play(rank):
        for name, parts in zip(names, shares):
            runtimes[rank].set_var(name, parts[rank])
        runtimes[rank].run(executable)
        return runtimes[rank].get_var("result")

    return io.reconstruct(list(threads.map(play, PARTIES))), {}


measure(run)

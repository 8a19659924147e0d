# One of MPyC's three parties, which its own options name.
import asyncio
import functools
import math

from mpyc.runtime import mpc
from programs import FRACTION_BITS, held, measure, program

SQUARINGS = 8
secure = mpc.SecFxp(24 + FRACTION_BITS, FRACTION_BITS)


class Ops:
    sum = mpc.np_sum

    def sigmoid(x):
        """MPyC has no exponential. This is the limit (1 - x/n)^n, which SPU also takes by default."""
        return 1 / (1 + (1 - x * 2.0**-SQUARINGS) ** 2**SQUARINGS)


async def work():
    shared = [
        [mpc.input(secure.array(value, integral=False), senders=party) for value in values]
        for party, values in enumerate(held)
    ]
    return await mpc.output(program(Ops, *shared))


# Left to itself, MPyC listens on every interface.
loop = asyncio.get_event_loop()
loop.create_server = functools.partial(loop.create_server, host="127.0.0.1")
mpc.run(mpc.start())
# The parties must agree on the number of runs.
measure(lambda: (mpc.run(work()), {}), runs=2, seconds=math.inf)
mpc.run(mpc.shutdown())

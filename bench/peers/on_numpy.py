# The answer in the clear.
import numpy as np
from programs import held, measure, program


class Ops:
    sum = np.sum
    sigmoid = lambda x: 1 / (1 + np.exp(-x))


measure(lambda: (program(Ops, *held), {}), runs=1)

"""Each method draws from the generator as CPython's does, so a seed gives the same numbers."""

import _random
import math
from bisect import bisect as _bisect
from itertools import accumulate as _accumulate
from operator import index as _index


class Random(_random.Random):
    def __init__(self, x=None):
        self.seed(x)

    def seed(self, a=None, version=2):
        if isinstance(a, (str, bytes, bytearray)):
            import hashlib

            data = a.encode() if isinstance(a, str) else bytes(a)
            a = int.from_bytes(data + hashlib.sha512(data).digest())
        elif isinstance(a, float):
            a = hash(a) % 2**64
        elif a is not None and not isinstance(a, int):
            raise TypeError(
                "The only supported seed types are: None,\nint, float, str, bytes, and bytearray."
            )
        super().seed(a)
        self._spare_gauss = None

    def getstate(self):
        return 3, super().getstate(), self._spare_gauss

    def setstate(self, state):
        _, words, self._spare_gauss = state
        super().setstate(words)

    def randbytes(self, n):
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def randrange(self, start, stop=None, step=1):
        if stop is None:
            if _index(start) <= 0:
                raise ValueError("empty range for randrange()")
            return self._below(start)
        start, stop, step = _index(start), _index(stop), _index(step)
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = -((start - stop) // step)
        if count <= 0:
            raise ValueError(f"empty range in randrange({start}, {stop}{'' if step == 1 else f', {step}'})")
        return start + step * self._below(count)

    def randint(self, a, b):
        return self.randrange(a, b + 1, 1)

    def choice(self, seq):
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x):
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population, k, *, counts=None):
        if isinstance(population, dict) or not hasattr(population, "__getitem__"):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is not None:
            totals = list(_accumulate(counts))
            return [population[_bisect(totals, at)] for at in self.sample(range(totals[-1]), k)]
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        chosen = {}
        if size > 21 + (4 ** math.ceil(math.log(3 * k, 4)) if k > 5 else 0):
            while len(chosen) < k:
                at = self._below(size)
                chosen[at] = population[at]
        else:
            pool = list(population)
            for turn in range(k):
                at = self._below(len(pool))
                chosen[turn], pool[at] = pool[at], pool[-1]
                pool.pop()
        return list(chosen.values())

    def choices(self, population, weights=None, *, cum_weights=None, k=1):
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        totals = list(_accumulate(weights)) if cum_weights is None else cum_weights
        if len(totals) != size:
            raise ValueError("The number of weights does not match the population")
        if not totals[-1] > 0:
            raise ValueError("Total of weights must be greater than zero")
        return [population[_bisect(totals, self.random() * totals[-1], 0, size - 1)] for _ in range(k)]

    def uniform(self, a, b):
        return a + (b - a) * self.random()

    def triangular(self, low=0.0, high=1.0, mode=None):
        u = self.random()
        if low == high:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if u > peak:
            return high + (low - high) * math.sqrt((1.0 - u) * (1.0 - peak))
        return low + (high - low) * math.sqrt(u * peak)

    def gauss(self, mu=0.0, sigma=1.0):
        """Box and Muller's method, which gives two at a time."""
        z, self._spare_gauss = self._spare_gauss, None
        if z is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            z, self._spare_gauss = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + z * sigma

    def normalvariate(self, mu=0.0, sigma=1.0):
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            u, v = self.random(), 1.0 - self.random()
            z = 1.7155277699214135 * (u - 0.5) / v
            if z * z / 4.0 <= -math.log(v):
                return mu + z * sigma

    def lognormvariate(self, mu, sigma):
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd=1.0):
        return -math.log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha):
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha, beta):
        return alpha * self.expovariate() ** (1.0 / beta)

    def gammavariate(self, alpha, beta):
        if alpha <= 0 or beta <= 0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1:
            return self.expovariate() * beta
        return (self._gamma_by_cheng(alpha) if alpha > 1 else self._gamma_by_ahrens(alpha)) * beta

    def _gamma_by_cheng(self, shape):
        spread = math.sqrt(2.0 * shape - 1.0)
        while True:
            u = self.random()
            if 1e-7 < u < 0.9999999:
                z = u * u * (1.0 - self.random())
                logit = math.log(u / (1.0 - u)) / spread
                x = shape * math.exp(logit)
                if shape - math.log(4.0) + (shape + spread) * logit - x >= math.log(z):
                    return x

    def _gamma_by_ahrens(self, shape):
        bound = (math.e + shape) / math.e
        while True:
            p = bound * self.random()
            x = p ** (1.0 / shape) if p <= 1.0 else -math.log((bound - p) / shape)
            if self.random() <= (math.exp(-x) if p <= 1.0 else x ** (shape - 1.0)):
                return x

    def betavariate(self, alpha, beta):
        x = self.gammavariate(alpha, 1.0)
        return x and x / (x + self.gammavariate(beta, 1.0))


class SystemRandom(Random):
    """Seeded by the run like any other, so that a shared link shows the same numbers."""

    def seed(self, *ignored):
        super().seed()


_shared = Random()
globals().update({name: getattr(_shared, name) for name in dir(Random) if not name.startswith("_")})

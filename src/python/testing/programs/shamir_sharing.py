"""Split a message into Shamir shares over a prime field, and put it back together."""
import random
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import mul
from typing import NamedTuple

PRIME = 2**127 - 1


@dataclass(frozen=True, slots=True)
class Element:
    value: int

    def __post_init__(self):
        object.__setattr__(self, "value", self.value % PRIME)

    def _lift(operation):
        def method(self, other):
            if not isinstance(other, (Element, int)):
                return NotImplemented
            return Element(operation(self.value, int(other)))

        return method

    __add__ = __radd__ = _lift(lambda a, b: a + b)
    __sub__ = _lift(int.__sub__)
    __rsub__ = _lift(lambda a, b: b - a)
    __mul__ = __rmul__ = _lift(mul)
    __truediv__ = _lift(lambda a, b: a * pow(b, -1, PRIME))
    del _lift

    def __index__(self):
        return self.value

    def __format__(self, spec):
        return format(self.value, spec or "#034x")


class Share(NamedTuple):
    x: int
    y: Element


def split(secret, needed, total, rng):
    coefficients = [Element(secret), *(Element(rng.randrange(PRIME)) for _ in range(needed - 1))]
    return [Share(x, reduce(lambda acc, c: acc * x + c, reversed(coefficients))) for x in range(1, total + 1)]


def join(shares):
    def weight(i):
        return reduce(mul, (Element(j) / (j - i) for j, _ in shares if j != i), 1)

    return sum(weight(x) * y for x, y in shares)


message = int.from_bytes("naïve plan".encode(), "big")
shares = split(message, 3, 5, random.Random(7))
for share in shares:
    print(f"{share.x}: {share.y} {share.y:_d}")
recovered = {join(subset) for subset in combinations(shares, 3)}
(only,) = recovered
size = (only.value.bit_length() + 7) // 8
print(len(recovered), only, int(only).to_bytes(size).decode(), join(shares[:2]) == only)
try:
    shares[0].y + 0.5
except TypeError as error:
    print(error)

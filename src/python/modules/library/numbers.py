from abc import ABC, ABCMeta


class Number(ABC):
    pass


class Complex(Number):
    pass


class Real(Complex):
    pass


class Rational(Real):
    pass


class Integral(Rational):
    @classmethod
    def __subclasshook__(cls, candidate):
        """NumPy's scalars, which cannot register themselves here, are known by their abstract bases."""
        return cls is Integral and _descends(candidate, "numpy.integer") or NotImplemented


def _descends(candidate, name):
    return any(f"{base.__module__}.{base.__name__}" == name for base in candidate.__mro__)


Real.__subclasshook__ = classmethod(
    lambda cls, candidate: cls is Real and _descends(candidate, "numpy.floating") or NotImplemented
)
Complex.register(complex)
Real.register(float)
Integral.register(int)

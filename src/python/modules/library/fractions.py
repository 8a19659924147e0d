import math
import numbers
import operator

_MODULUS = 2**61 - 1


def _parse(text):
    import re

    digits = r"\d+(?:_\d+)*"
    found = re.fullmatch(
        rf"([-+]?)(?=\.?\d)({digits})?(?:\s*/\s*({digits})|(?:\.({digits})?)?(?:[eE]([-+]?{digits}))?)",
        text.strip(),
    )
    if not found:
        raise ValueError(f"Invalid literal for Fraction: {text!r}")
    sign, whole, bottom, decimals, exponent = found.groups("")
    power = int(exponent or 0) - len(decimals.replace("_", ""))
    return int(sign + whole + decimals) * 10 ** max(power, 0), int(bottom or 1) * 10 ** max(-power, 0)


def _ratio(value):
    """The numerator and denominator of an exact number, or None."""
    if isinstance(value, (Fraction, int)):
        return value.as_integer_ratio()
    return (int(value), 1) if isinstance(value, numbers.Integral) else None


def _operator(exact, inexact):
    def apply(left, right):
        x, y = _ratio(left), _ratio(right)
        if x and y:
            return exact(*x, *y)
        if isinstance(right if x else left, (float, complex)):
            return inexact(float(left) if x else left, float(right) if y else right)
        return NotImplemented

    return apply, lambda self, other: apply(other, self)


def _comparison(relation):
    def compare(self, other):
        if isinstance(other, float) and not math.isfinite(other):
            return relation(0.0, other)
        ratio = other.as_integer_ratio() if isinstance(other, float) else _ratio(other)
        return relation(self._top * ratio[1], ratio[0] * self._bottom) if ratio else NotImplemented

    return compare


def _power(a, b, c, d):
    if d != 1:
        return (a / b) ** (c / d)
    return Fraction(a**c, b**c) if c >= 0 else Fraction(b**-c, a**-c)


class Fraction(numbers.Rational):
    def __new__(cls, numerator=0, denominator=None):
        if type(numerator) is int is type(denominator):
            top, bottom = numerator, denominator
        elif denominator is not None:
            x, y = _ratio(numerator), _ratio(denominator)
            if not (x and y):
                raise TypeError("both arguments should be Rational instances")
            top, bottom = x[0] * y[1], x[1] * y[0]
        elif isinstance(numerator, str):
            top, bottom = _parse(numerator)
        elif isinstance(numerator, float) or _ratio(numerator):
            top, bottom = _ratio(numerator) or numerator.as_integer_ratio()
        else:
            raise TypeError("argument should be a string or a Rational instance")
        if bottom == 0:
            raise ZeroDivisionError(f"Fraction({top}, 0)")
        common = math.gcd(top, bottom) if bottom > 0 else -math.gcd(top, bottom)
        self = object.__new__(cls)
        self._top, self._bottom = top // common, bottom // common
        return self

    from_float = classmethod(lambda cls, f: cls(f))
    numerator = property(lambda self: self._top)
    denominator = property(lambda self: self._bottom)
    real = property(lambda self: self)
    imag = property(lambda self: 0)
    conjugate = __pos__ = __copy__ = __deepcopy__ = lambda self, *memo: self
    as_integer_ratio = lambda self: (self._top, self._bottom)
    is_integer = lambda self: self._bottom == 1

    def limit_denominator(self, max_denominator=1000000):
        """The nearer of the last convergent of the continued fraction that fits, and the best semiconvergent."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._bottom <= max_denominator:
            return self
        earlier, latest, rest = (0, 1), (1, 0), self
        while earlier[1] + math.floor(rest) * latest[1] <= max_denominator:
            term = math.floor(rest)
            earlier, latest = latest, (earlier[0] + term * latest[0], earlier[1] + term * latest[1])
            rest = 1 / (rest - term)
        term = (max_denominator - earlier[1]) // latest[1]
        between = Fraction(earlier[0] + term * latest[0], earlier[1] + term * latest[1])
        return min(Fraction(*latest), between, key=lambda candidate: abs(candidate - self))

    __add__, __radd__ = _operator(lambda a, b, c, d: Fraction(a * d + c * b, b * d), operator.add)
    __sub__, __rsub__ = _operator(lambda a, b, c, d: Fraction(a * d - c * b, b * d), operator.sub)
    __mul__, __rmul__ = _operator(lambda a, b, c, d: Fraction(a * c, b * d), operator.mul)
    __truediv__, __rtruediv__ = _operator(lambda a, b, c, d: Fraction(a * d, b * c), operator.truediv)
    __floordiv__, __rfloordiv__ = _operator(lambda a, b, c, d: a * d // (b * c), operator.floordiv)
    __mod__, __rmod__ = _operator(lambda a, b, c, d: Fraction(a * d % (b * c), b * d), operator.mod)
    __divmod__, __rdivmod__ = _operator(
        lambda a, b, c, d: (a * d // (b * c), Fraction(a * d % (b * c), b * d)), divmod
    )
    __pow__, __rpow__ = _operator(_power, operator.pow)
    __eq__, __lt__, __le__, __gt__, __ge__ = map(
        _comparison, (operator.eq, operator.lt, operator.le, operator.gt, operator.ge)
    )
    __neg__ = lambda self: Fraction(-self._top, self._bottom)
    __abs__ = lambda self: Fraction(abs(self._top), self._bottom)
    __bool__ = lambda self: self._top != 0
    __float__ = lambda self: self._top / self._bottom
    __floor__ = lambda self: self._top // self._bottom
    __ceil__ = lambda self: -(-self._top // self._bottom)
    __int__ = __trunc__ = lambda self: self.__floor__() if self._top >= 0 else self.__ceil__()
    __repr__ = lambda self: f"{type(self).__name__}({self._top}, {self._bottom})"
    __str__ = lambda self: str(self._top) if self._bottom == 1 else f"{self._top}/{self._bottom}"

    def __round__(self, ndigits=None):
        if ndigits is not None:
            scale = Fraction(10) ** ndigits
            return round(self * scale) / scale
        whole, rest = divmod(self._top, self._bottom)
        return whole + (2 * rest + whole % 2 > self._bottom)

    def __hash__(self):
        size = abs(self._top) * pow(self._bottom, _MODULUS - 2, _MODULUS) % _MODULUS
        return hash(size if self._top >= 0 else -size)

    def __format__(self, spec):
        import re

        if not spec:
            return str(self)
        found = re.fullmatch(r"(.*?)(?:\.(\d+))?([eEfFgG%])", spec)
        if not found:
            raise ValueError(f"Invalid format specifier {spec!r} for object of type 'Fraction'")
        if found[3] not in "fF%":
            return format(float(self), spec)
        # The nearest float gives the layout, and the exact value gives the digits.
        places = int(found[2] or 6)
        scaled = round(self * 10 ** (places + 2 * (found[3] == "%")))
        digits = list(str(abs(scaled)))
        layout = format(float(round(self, places + 2 * (found[3] == "%"))), spec)
        number = re.search(r"\d[\d,_]*(?:\.\d*)?", layout)
        exact = "".join([digits.pop() if digits and mark.isdigit() else mark for mark in reversed(number[0])])
        return layout[: number.start()] + exact[::-1] + layout[number.end() :]

"""Sums are exact, as in CPython, so results agree to the last digit."""

import math
from collections import Counter, namedtuple
from fractions import Fraction


class StatisticsError(ValueError):
    pass


def _at_least(count, data, complaint):
    data = list(data)
    if len(data) < count:
        raise StatisticsError(complaint)
    return data


def _exact_sum(data, power=1):
    by_denominator = {}
    for x in data:
        if not hasattr(x, "__float__"):
            raise TypeError(f"can't convert type '{type(x).__name__}' to numerator/denominator")
        top, bottom = x.as_integer_ratio() if hasattr(x, "as_integer_ratio") else (int(x), 1)
        by_denominator[bottom] = by_denominator.get(bottom, 0) + top**power
    return sum(Fraction(top, bottom**power) for bottom, top in by_denominator.items())


def _like(data, exact):
    """An exact result in the type of the data."""
    kinds = set(map(type, data)) - {int, bool}
    if not kinds:
        return int(exact) if exact.denominator == 1 else float(exact)
    return (
        exact
        if kinds == {Fraction}
        else kinds.pop()(float(exact))
        if len(kinds) == 1 and isinstance(data[0], float)
        else float(exact)
    )


def _is_finite(data):
    return all(math.isfinite(x) for x in data if isinstance(x, float))


def _square_root(exact):
    """Correctly rounded: the root is taken to spare bits, and the last is set if any were lost."""
    top, bottom = exact.as_integer_ratio()
    shift = max(0, 120 - top.bit_length() + bottom.bit_length()) // 2 + 1
    root = math.isqrt((top << 2 * shift) // bottom)
    return (root | (root * root * bottom != top << 2 * shift)) / (1 << shift)


def mean(data):
    data = _at_least(1, data, "mean requires at least one data point")
    return _like(data, _exact_sum(data) / len(data)) if _is_finite(data) else sum(data) / len(data)


def fmean(data, weights=None):
    data = _at_least(1, data, "fmean requires at least one data point")
    if weights is None:
        return math.fsum(data) / len(data)
    weights = list(weights)
    return math.sumprod(data, weights) / math.fsum(weights)


def geometric_mean(data):
    try:
        return math.exp(fmean(map(math.log, data)))
    except ValueError:
        raise StatisticsError(
            "geometric mean requires a non-empty dataset containing positive numbers"
        ) from None


def harmonic_mean(data, weights=None):
    data = _at_least(1, data, "harmonic_mean requires at least one data point")
    if min(data) < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    if len(data) == 1 or min(data) == 0:
        return min(data)
    weights = [1] * len(data) if weights is None else list(weights)
    inverses = [weight / x for weight, x in zip(weights, data)]
    return _like(inverses, _exact_sum(weights) / _exact_sum(inverses))


def _middle(data):
    data = sorted(_at_least(1, data, "no median for empty data"))
    return data[(len(data) - 1) // 2 : len(data) // 2 + 1]


def median(data):
    middle = _middle(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data):
    return _middle(data)[0]


def median_high(data):
    return _middle(data)[-1]


def multimode(data):
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data):
    return multimode(_at_least(1, data, "no mode for empty data"))[0]


def quantiles(data, *, n=4, method="exclusive"):
    if n < 1:
        raise StatisticsError("n must be at least 1")
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    data = sorted(_at_least(2, data, "must have at least two data points"))
    cuts = []
    for cut in range(1, n):
        position = cut * (len(data) - 1) if method == "inclusive" else cut * (len(data) + 1) - n
        below = min(max(position // n, 0), len(data) - 2)
        weight = position - below * n
        cuts.append((data[below] * (n - weight) + data[below + 1] * weight) / n)
    return cuts


def _spread(name, data, centre, lost):
    """The data and their exact variance, with `lost` degrees of freedom."""
    data = _at_least(
        1 + lost, data, f"{name} requires at least {'two data points' if lost else 'one data point'}"
    )
    if not _is_finite(data):
        return [math.nan], math.nan
    if centre is not None:
        squares = [(x - centre) * (x - centre) for x in data]
        return squares, _exact_sum(squares) / (len(data) - lost)
    return data, (_exact_sum(data, 2) - _exact_sum(data) ** 2 / len(data)) / (len(data) - lost)


def variance(data, xbar=None):
    return _like(*_spread("variance", data, xbar, 1))


def pvariance(data, mu=None):
    return _like(*_spread("pvariance", data, mu, 0))


def stdev(data, xbar=None):
    return _square_root(_spread("stdev", data, xbar, 1)[1])


def pstdev(data, mu=None):
    return _square_root(_spread("pstdev", data, mu, 0)[1])


def _centred(name, x, y):
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    _at_least(2, x, f"{name} requires at least two data points")
    return [[value - centre for value in values] for values in (x, y) for centre in [fmean(values)]]


def covariance(x, y, /):
    return math.sumprod(*_centred("covariance", x, y)) / (len(x) - 1)


def _ranks(values):
    order = sorted(values)
    return [order.index(value) + (order.count(value) + 1) / 2 for value in values]


def correlation(x, y, /, *, method="linear"):
    x, y = _centred("correlation", *(map(_ranks, (x, y)) if method == "ranked" else (x, y)))
    if not any(x) or not any(y):
        raise StatisticsError("at least one of the inputs is constant")
    return math.sumprod(x, y) / math.sqrt(math.sumprod(x, x) * math.sumprod(y, y))


LinearRegression = namedtuple("LinearRegression", "slope intercept", module=__name__)


def linear_regression(x, y, /, *, proportional=False):
    centred = _centred("linear regression", x, y)
    across, up = (x, y) if proportional else centred
    if not any(across):
        raise StatisticsError("x is constant")
    slope = math.sumprod(across, up) / math.sumprod(across, across)
    return LinearRegression(slope, 0.0 if proportional else fmean(y) - slope * fmean(x))


class NormalDist:
    def __init__(self, mu=0.0, sigma=1.0):
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self.mean = self.median = self.mode = float(mu)
        self.stdev, self.variance = float(sigma), float(sigma * sigma)

    @classmethod
    def from_samples(cls, data):
        data = list(data)
        return cls(mean(data), stdev(data))

    def pdf(self, x):
        return math.exp((x - self.mean) ** 2 / (-2.0 * self.variance)) / math.sqrt(math.tau * self.variance)

    def cdf(self, x):
        return 0.5 * (1.0 + math.erf((x - self.mean) / (self.stdev * math.sqrt(2.0))))

    def inv_cdf(self, p):
        """Newton's method on the logarithm of the tail, which is concave."""
        if not 0 < p < 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        tail = min(p, 1 - p)
        z = math.sqrt(-2 * math.log(2 * tail))
        for _ in range(12):
            beyond = math.erfc(z / math.sqrt(2.0)) / 2
            z += math.log(beyond / tail) * beyond * math.sqrt(math.tau) / math.exp(-z * z / 2)
        return self.mean + math.copysign(z, p - 0.5) * self.stdev

    zscore = lambda self, x: (x - self.mean) / self.stdev
    __repr__ = lambda self: f"NormalDist(mu={self.mean!r}, sigma={self.stdev!r})"

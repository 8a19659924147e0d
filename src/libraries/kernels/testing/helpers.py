import math

import numpy as np
import parakeet
from parakeet import jit
from pylog import *


def difference(got, want, tolerance=0):
    """How two results differ, in structure, dtype or value, or None."""
    if isinstance(want, tuple):
        if not isinstance(got, tuple) or len(got) != len(want):
            return f"got {got!r}, want {want!r}"
        return next(filter(None, (difference(x, y, tolerance) for x, y in zip(got, want))), None)
    if got is None or want is None:
        return None if got is want else f"got {got!r}, want {want!r}"
    x, y = np.asarray(got), np.asarray(want)
    alike = x.shape == y.shape and x.dtype == y.dtype
    if alike and (np.allclose(x, y, tolerance, tolerance, True) if tolerance else np.array_equal(x, y, True)):
        return None
    return f"got {x!r} of {x.dtype}, want {y!r} of {y.dtype}"


def expect(got, want, tolerance=0):
    problem = difference(got, want, tolerance)
    assert problem is None, problem


def copies(args):
    return [np.copy(each) if isinstance(each, np.ndarray) else each for each in args]


def arrays(args):
    return tuple(each for each in args if isinstance(each, np.ndarray))


def agrees(*calls, compiler=jit, tolerance=0):
    """Checks that the function, compiled, returns and stores what it does when it is interpreted."""

    def check(function):
        kernel = compiler(function)
        for call in calls:
            args = call if isinstance(call, tuple) else (call,)
            ours, theirs = copies(args), copies(args)
            problem = difference((kernel(*ours), arrays(ours)), (function(*theirs), arrays(theirs)), tolerance)
            assert problem is None, f"{function.__name__}{args!r}: {problem}"
        return kernel

    return check

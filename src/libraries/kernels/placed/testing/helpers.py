from mlir.dialects import linalg
from opdsl import *
from parakeet import jit
from pylog import pl_fixed, plmap, pylog

rng = np.random.default_rng(1)


def on(placement, function, *arrays):
    """Calls the function on traced copies of the arrays. On `rep`, floats are fixed point."""

    def argument(array):
        is_fixed = placement is rep and array.dtype.kind == "f"
        return pm.Argument(alice, dtype=fx if is_fixed else array.dtype)

    def body(*values):
        with placement:
            results = function(*values)
        with bob:
            results = results if isinstance(results, tuple) else (results,)
            return [pm.cast(x, dtype=pm.float64) if x.dtype == fx else pm.identity(x) for x in results]

    A, B, C = map(argument, (arrays * 3)[:3])

    def one(a: A): return body(a)
    def two(a: A, b: B): return body(a, b)
    def three(a: A, b: B, c: C): return body(a, b, c)

    traced = [one, two, three][len(arrays) - 1]
    return list(pm.computation(traced)(*arrays).values())


def agree(function, *arrays, expected=None, placements=(alice, rep)):
    """On each placement it gives what `expected` does on the arrays themselves."""
    wanted = (expected or function)(*(array.copy() for array in arrays))
    wanted = wanted if isinstance(wanted, tuple) else (wanted,)
    for placement in placements:
        tolerance = 1e-6 if placement is rep else 1e-12
        for got, each in zip(on(placement, function, *arrays), wanted, strict=True):
            assert np.shape(got) == np.shape(each), (placement, np.shape(got), np.shape(each))
            assert got.dtype.kind == np.asarray(each).dtype.kind, (placement, got.dtype)
            np.testing.assert_allclose(got * 1.0, np.asarray(each) * 1.0, tolerance, tolerance)

import itertools

from absl.testing import absltest


def _attach(cases):
    """A decorator that gives a test, or each test of a class, its cases as (suffix, arguments)."""

    def decorate(target):
        if not isinstance(target, type):
            target._cases = cases
            return target
        for name, member in vars(target).items():
            if name.startswith("test"):
                member._cases = cases
        _expand(target)
        return target

    if not cases:
        raise ValueError("a parameterized test needs at least one case")
    return decorate


def _listed(cases):
    """The cases may be the arguments, or one iterable of them."""
    is_wrapped = (
        len(cases) == 1 and not isinstance(cases[0], (tuple, dict, str)) and hasattr(cases[0], "__iter__")
    )
    return list(cases[0] if is_wrapped else cases)


def parameters(*cases):
    return _attach(list(enumerate(_listed(cases))))


def named_parameters(*cases):
    def split(case):
        if isinstance(case, dict):
            return case["testcase_name"], {
                key: value for key, value in case.items() if key != "testcase_name"
            }
        return case[0], case[1:]

    return _attach(
        [(name if name.startswith("_") else f"_{name}", rest) for name, rest in map(split, _listed(cases))]
    )


def product(*groups, **grid):
    axes = [*groups, *([{name: value} for value in values] for name, values in grid.items())]
    return parameters(
        [
            {name: value for part in parts for name, value in part.items()}
            for parts in itertools.product(*axes)
        ]
    )


def _bind(method, case):
    def test(self):
        if isinstance(case, dict):
            return method(self, **case)
        return method(self, *case) if isinstance(case, (tuple, list)) else method(self, case)

    vars(test).update({name: value for name, value in vars(method).items() if name != "_cases"})
    return test


def _expand(cls):
    for name, method in list(vars(cls).items()):
        if name.startswith("test") and hasattr(method, "_cases"):
            delattr(cls, name)
            for suffix, case in method._cases:
                setattr(cls, f"{name}{suffix}", _bind(method, case))


class TestCase(absltest.TestCase):
    def __init_subclass__(cls):
        _expand(cls)

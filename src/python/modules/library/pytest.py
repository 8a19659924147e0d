"""What a file of `unittest` cases borrows from pytest. Its marks mean something only to pytest's own runner."""

from unittest import _Raises


def _label(*args, **keywords):
    return args[0] if len(args) == 1 and callable(args[0]) and not keywords else _label


class _Marks:
    __getattr__ = lambda self, name: _label


mark = _Marks()


def raises(expected_exception, *args, match=None, **keywords):
    return _Raises(expected_exception, match).around(args, keywords)

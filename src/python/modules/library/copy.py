from collections import deque as _deque

from _placemat import own_attributes as _own_attributes, unsupported as _unsupported


class Error(Exception):
    pass


_ATOMS = {
    int,
    float,
    bool,
    complex,
    str,
    bytes,
    range,
    slice,
    property,
    type(None),
    type(...),
    type(len),
    type(lambda: 0),
}
_METHOD = type([].append)
_CONTAINERS = list, dict, set, _deque, bytearray, tuple, frozenset


def _duplicate(original, clone, register):
    """Builds an object like `original` from `clone` of each part. `register` hears of it before it is filled."""
    cls = type(original)
    base = next(base for base in cls.__mro__ if base in _CONTAINERS or base in _ATOMS or base is object)
    if base in (tuple, frozenset):
        items = [clone(item) for item in base.__iter__(original)]
        if cls is base and all(new is old for new, old in zip(items, original)):
            return original
        made = base.__new__(cls, items)
    elif base in _ATOMS or base is bytearray:
        made = base.__new__(cls, original)
    elif isinstance(original, BaseException):
        made = BaseException.__new__(cls, *clone(original.args))
    elif _own_attributes(original) is None and base is object:
        return _copy_native(original)
    else:
        made = base.__new__(cls)
    register(made)
    if base is dict:
        dict.update(made, [(clone(key), clone(value)) for key, value in dict.items(original)])
    elif base in (list, set, _deque):
        base.__init__(
            made,
            [clone(item) for item in base.__iter__(original)],
            *[original.maxlen] if base is _deque else [],
        )
    if _own_attributes(original):
        _own_attributes(made).update(
            {name: clone(value) for name, value in _own_attributes(original).items()}
        )
    return made


def copy(x):
    if type(x) in _ATOMS or isinstance(x, type):
        return x
    if hasattr(type(x), "__copy__"):
        return x.__copy__()
    return x.copy() if type(x) in (list, dict, set) else _duplicate(x, lambda part: part, lambda made: None)


def deepcopy(x, memo=None):
    if type(x) in _ATOMS or isinstance(x, type):
        return x
    memo = {} if memo is None else memo
    if id(x) not in memo:
        if hasattr(type(x), "__deepcopy__"):
            made = x.__deepcopy__(memo)
        elif type(x) is _METHOD:
            made = _METHOD(x.__func__, deepcopy(x.__self__, memo))
        else:
            made = _duplicate(x, lambda part: deepcopy(part, memo), lambda made: memo.setdefault(id(x), made))
        memo[id(x)] = made
    return memo[id(x)]


def _copy_native(x):
    """A library's object: an array copies itself, and one that compares by value is immutable."""
    if hasattr(x, "copy"):
        return x.copy()
    if type(x).__eq__ is object.__eq__ and type(x) is not object:
        raise _unsupported(f"Copying a {type(x).__name__}")
    return object() if type(x) is object else x

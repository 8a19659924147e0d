import _placemat
from _collections import deque


def __getattr__(name):
    """The wrappers need the abstract classes, which most programs never load."""
    if name not in ("ChainMap", "UserDict", "UserList"):
        return _placemat.missing_attribute(__name__, name)
    import _wrappers

    return getattr(_wrappers, name)


class _Derived(dict):
    def __or__(self, other):
        if not isinstance(other, dict):
            return NotImplemented
        merged = self.copy()
        merged.update(other)
        return merged

    def __copy__(self):
        return self.copy()

    def copy(self):
        return type(self)(self)


class defaultdict(_Derived):
    def __init__(self, default_factory=None, /, *args, **keywords):
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        super().__init__(*args, **keywords)

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def __repr__(self):
        return f"{type(self).__name__}({self.default_factory!r}, {super().__repr__()})"

    def copy(self):
        return type(self)(self.default_factory, self)


class OrderedDict(_Derived):
    """Unlike a dict, it stores everything through `__setitem__`, which subclasses rely on."""

    def update(self, source=(), /, **entries):
        for key, value in dict(source, **entries).items():
            self[key] = value

    __init__ = update

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]

    def move_to_end(self, key, last=True):
        value = dict.pop(self, key)
        others = {} if last else dict(self)
        if others:
            self.clear()
        dict.update(self, {key: value} | others)

    def popitem(self, last=True):
        if not self:
            raise KeyError("dictionary is empty")
        if last:
            return super().popitem()
        key = next(iter(self))
        return key, dict.pop(self, key)

    def __eq__(self, other):
        equal = super().__eq__(other)
        return equal and list(self) == list(other) if isinstance(other, OrderedDict) else equal

    def __repr__(self):
        return f"{type(self).__name__}({super().__repr__() if self else ''})"


class Counter(_Derived):
    def __init__(self, iterable=None, /, **counts):
        self.update(iterable, **counts)

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self.pop(key, None)

    def __repr__(self):
        return f"{type(self).__name__}({dict(self.most_common()) if self else ''})"

    def _add(self, source, sign):
        if hasattr(source, "keys"):
            for key, count in source.items():
                self[key] = self.get(key, 0) + sign * count
        elif source is not None:
            for key in source:
                self[key] = self.get(key, 0) + sign

    def update(self, iterable=None, /, **counts):
        self._add(iterable, 1)
        self._add(counts, 1)

    def subtract(self, iterable=None, /, **counts):
        self._add(iterable, -1)
        self._add(counts, -1)

    def total(self):
        return sum(self.values())

    def most_common(self, n=None):
        return sorted(self.items(), key=lambda entry: entry[1], reverse=True)[:n]

    def elements(self):
        return (key for key, count in self.items() for _ in range(count))

    def _combine(self, other, operation):
        if not isinstance(other, Counter):
            return NotImplemented
        counts = {key: operation(self[key], other[key]) for key in (*self, *other)}
        return Counter({key: count for key, count in counts.items() if count > 0})

    def _become(self, result):
        if result is NotImplemented:
            return result
        self.clear()
        dict.update(self, result)
        return self

    def _everywhere(self, other, relation):
        if not isinstance(other, Counter):
            return NotImplemented
        return all(relation(self[key], other[key]) for key in (*self, *other))

    __add__ = lambda self, other: self._combine(other, lambda a, b: a + b)
    __sub__ = lambda self, other: self._combine(other, lambda a, b: a - b)
    __or__ = lambda self, other: self._combine(other, max)
    __and__ = lambda self, other: self._combine(other, min)
    __iadd__ = lambda self, other: self._become(self + Counter(other))
    __isub__ = lambda self, other: self._become(self - Counter(other))
    __ior__ = lambda self, other: self._become(self | Counter(other))
    __iand__ = lambda self, other: self._become(self & Counter(other))
    __pos__ = lambda self: self + Counter()
    __neg__ = lambda self: Counter() - self
    __eq__ = lambda self, other: self._everywhere(other, lambda a, b: a == b)
    __le__ = lambda self, other: self._everywhere(other, lambda a, b: a <= b)
    __ge__ = lambda self, other: self._everywhere(other, lambda a, b: a >= b)
    __lt__ = lambda self, other: self <= other and self != other
    __gt__ = lambda self, other: self >= other and self != other


class _Record:
    """The methods of every named tuple."""

    @classmethod
    def _make(cls, iterable):
        made = tuple.__new__(cls, iterable)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self, /, **changes):
        made = self._make([changes.pop(name, value) for name, value in zip(self._fields, self)])
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return made

    def _asdict(self):
        return dict(zip(self._fields, self))

    def __repr__(self):
        return f"{type(self).__name__}({', '.join([f'{name}={value!r}' for name, value in zip(self._fields, self)])})"


def namedtuple(typename, field_names, *, rename=False, defaults=None, module=None):
    from keyword import iskeyword

    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else list(field_names)
    for index, name in enumerate(names):
        fault = (
            not name.isidentifier()
            and "Type names and field names must be valid identifiers"
            or iskeyword(name)
            and "Type names and field names cannot be a keyword"
            or name.startswith("_")
            and "Field names cannot start with an underscore"
            or name in names[:index]
            and "Encountered duplicate field name"
        )
        if fault and not rename:
            raise ValueError(f"{fault}: {name!r}")
        names[index] = f"_{index}" if fault else name

    defaults = tuple(defaults or ())
    given = dict(zip(names[len(names) - len(defaults) :], defaults))
    parameters = ", ".join(f"{name}=_given['{name}']" if name in given else name for name in names)
    source = f"lambda _cls, {parameters}: _new(_cls, ({''.join(name + ',' for name in names)}))"
    new = eval(source, {"_new": tuple.__new__, "_given": given})
    new.__qualname__ = f"{typename}.__new__"
    members = vars(_Record) | {
        name: property(lambda self, index=index: self[index]) for index, name in enumerate(names)
    }
    members.update(
        __new__=new, __slots__=(), __match_args__=tuple(names), _fields=tuple(names), _field_defaults=given
    )
    members.update(__doc__=f"{typename}({', '.join(names)})", __module__=module or _placemat.calling_module())
    return type(typename, (tuple,), members)

from abc import ABCMeta, abstractmethod
from collections import deque as _deque

from _placemat import GenericAlias as _GenericAlias

_MISSING = object()


@abstractmethod
def _required(self, *args):
    raise NotImplementedError


class _Interface(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = classmethod(_GenericAlias)

    @classmethod
    def __subclasshook__(cls, candidate):
        """The simple interfaces are met by any class that has their methods."""
        is_met = cls in _STRUCTURAL and all(
            next((vars(base)[name] for base in candidate.__mro__ if name in vars(base)), None) is not None
            for name in (*cls.__abstractmethods__, *_STRUCTURAL[cls])
        )
        return is_met or NotImplemented


class Hashable(_Interface):
    __hash__ = _required


class Callable(_Interface):
    __call__ = _required


class Sized(_Interface):
    __len__ = _required


class Container(_Interface):
    __contains__ = _required


class Iterable(_Interface):
    __iter__ = _required


class Reversible(Iterable):
    __reversed__ = _required


class Iterator(Iterable):
    __next__ = _required
    __iter__ = lambda self: self


class Generator(Iterator):
    send = throw = _required
    __next__ = lambda self: self.send(None)


class Collection(Sized, Iterable, Container):
    pass


_STRUCTURAL = dict.fromkeys([Hashable, Callable, Sized, Container, Iterable, Reversible, Collection], ())
_STRUCTURAL |= dict.fromkeys([Iterator, Generator], ("__iter__",))


class Sequence(Reversible, Collection):
    __getitem__ = _required

    def __iter__(self):
        index = 0
        while True:
            try:
                item = self[index]
            except IndexError:
                return
            yield item
            index += 1

    __contains__ = lambda self, value: any(item is value or item == value for item in self)
    __reversed__ = lambda self: (self[index] for index in reversed(range(len(self))))
    index = lambda self, value, *bounds: list(self).index(value, *bounds)
    count = lambda self, value: list(self).count(value)


class MutableSequence(Sequence):
    __setitem__ = __delitem__ = insert = _required

    def append(self, value):
        self.insert(len(self), value)

    def extend(self, values):
        for value in list(values):
            self.append(value)

    def pop(self, index=-1):
        value = self[index]
        del self[index]
        return value

    def remove(self, value):
        del self[self.index(value)]

    def clear(self):
        while len(self):
            self.pop()

    def reverse(self):
        for index, value in enumerate(list(reversed(self))):
            self[index] = value

    def __iadd__(self, values):
        self.extend(values)
        return self


class Set(Collection):
    @classmethod
    def _from_iterable(cls, items):
        return cls(items)

    __le__ = lambda self, other: (
        all(item in other for item in self) if isinstance(other, Set) else NotImplemented
    )
    __ge__ = lambda self, other: (
        all(item in self for item in other) if isinstance(other, Set) else NotImplemented
    )
    __lt__ = lambda self, other: self <= other and len(self) < len(other)
    __gt__ = lambda self, other: self >= other and len(self) > len(other)
    __eq__ = lambda self, other: isinstance(other, Set) and len(self) == len(other) and self <= other
    __and__ = __rand__ = lambda self, other: self._from_iterable(item for item in other if item in self)
    __or__ = __ror__ = lambda self, other: self._from_iterable([*self, *other])
    __sub__ = lambda self, other: self._from_iterable(item for item in self if item not in other)
    __rsub__ = lambda self, other: self._from_iterable(item for item in other if item not in self)
    __xor__ = __rxor__ = lambda self, other: (self - other) | self.__rsub__(other)
    isdisjoint = lambda self, other: not any(item in self for item in other)


class MutableSet(Set):
    add = discard = _required

    def remove(self, value):
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self):
        for value in self:
            self.discard(value)
            return value
        raise KeyError

    def clear(self):
        for value in list(self):
            self.discard(value)

    def __ior__(self, values):
        for value in values:
            self.add(value)
        return self


class MappingView(Sized):
    def __init__(self, mapping):
        self._mapping = mapping

    __len__ = lambda self: len(self._mapping)
    __repr__ = lambda self: f"{type(self).__name__}({self._mapping!r})"
    __contains__ = Sequence.__contains__
    _from_iterable = set


class KeysView(MappingView, Set):
    __iter__ = lambda self: iter(self._mapping)
    __contains__ = lambda self, key: key in self._mapping


class ItemsView(MappingView, Set):
    __iter__ = lambda self: ((key, self._mapping[key]) for key in self._mapping)


class ValuesView(MappingView, Collection):
    __iter__ = lambda self: (self._mapping[key] for key in self._mapping)


class Mapping(Collection):
    __getitem__ = _required

    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

    __contains__ = lambda self, key: Mapping.get(self, key, _MISSING) is not _MISSING
    __eq__ = lambda self, other: (
        dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented
    )
    keys = lambda self: KeysView(self)
    items = lambda self: ItemsView(self)
    values = lambda self: ValuesView(self)


class MutableMapping(Mapping):
    __setitem__ = __delitem__ = _required

    def pop(self, key, default=_MISSING):
        if default is not _MISSING and key not in self:
            return default
        value = self[key]
        del self[key]
        return value

    def popitem(self):
        for key in self:
            return key, self.pop(key)
        raise KeyError

    def clear(self):
        for key in list(self):
            del self[key]

    def update(self, other=(), /, **entries):
        pairs = [(key, other[key]) for key in other.keys()] if hasattr(other, "keys") else other
        for key, value in (*pairs, *entries.items()):
            self[key] = value

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]


Sequence._registered += tuple, str, bytes, range
MutableSequence._registered += list, bytearray, _deque
Set.register(frozenset)
MutableSet.register(set)
MutableMapping.register(dict)
KeysView.register(type({}.keys()))
ItemsView.register(type({}.items()))
ValuesView.register(type({}.values()))

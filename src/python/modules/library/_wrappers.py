"""The classes of `collections` that wrap other containers."""

from collections.abc import MutableMapping, MutableSequence


class ChainMap(MutableMapping):
    __module__ = "collections"

    def __init__(self, *maps):
        self.maps = list(maps) or [{}]

    def __getitem__(self, key):
        for mapping in self.maps:
            if key in mapping:
                return mapping[key]
        raise KeyError(key)

    def __setitem__(self, key, value):
        self.maps[0][key] = value

    def __delitem__(self, key):
        if key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        del self.maps[0][key]

    def __iter__(self):
        return iter({key: None for mapping in reversed(self.maps) for key in mapping})

    def __len__(self):
        return len(set().union(*self.maps))

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(map(repr, self.maps))})"

    def copy(self):
        return type(self)(self.maps[0].copy(), *self.maps[1:])

    def new_child(self, m=None, **entries):
        child = {} if m is None else m
        child.update(entries)
        return type(self)(child, *self.maps)

    @property
    def parents(self):
        return type(self)(*self.maps[1:])


class _Wrapper:
    __len__ = lambda self: len(self.data)
    __iter__ = lambda self: iter(self.data)
    __repr__ = lambda self: repr(self.data)
    __contains__ = lambda self, item: item in self.data
    __setitem__ = lambda self, key, value: self.data.__setitem__(key, value)
    __delitem__ = lambda self, key: self.data.__delitem__(key)
    copy = lambda self: type(self)(self.data)


class UserDict(_Wrapper, MutableMapping):
    __module__ = "collections"

    def __init__(self, source=(), /, **entries):
        self.data = {}
        self.update(source, **entries)

    def __getitem__(self, key):
        return (
            self.__missing__(key) if key not in self.data and hasattr(self, "__missing__") else self.data[key]
        )

    def get(self, key, default=None):
        return self[key] if key in self else default


class UserList(_Wrapper, MutableSequence):
    __module__ = "collections"

    def __init__(self, initlist=None):
        self.data = list(initlist or ())

    def __getitem__(self, index):
        return type(self)(self.data[index]) if isinstance(index, slice) else self.data[index]

    __eq__ = lambda self, other: self.data == getattr(other, "data", other)
    __add__ = lambda self, other: type(self)([*self, *other])
    insert = lambda self, index, item: self.data.insert(index, item)
    append = lambda self, item: self.data.append(item)
    sort = lambda self, **options: self.data.sort(**options)

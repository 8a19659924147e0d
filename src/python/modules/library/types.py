import _placemat
from _placemat import GenericAlias, UnionType

FunctionType = LambdaType = type(lambda: None)
BuiltinFunctionType = type(len)
MethodType = type([].append)
GeneratorType = type(item for item in ())
NoneType, EllipsisType, NotImplementedType = type(None), type(...), type(NotImplemented)
ModuleType = type(_placemat)


class SimpleNamespace:
    def __init__(self, /, **attributes):
        vars(self).update(attributes)

    def __repr__(self):
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"

    def __eq__(self, other):
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented


class MappingProxyType:
    def __init__(self, mapping):
        self._mapping = mapping

    def __getattr__(self, name):
        if name not in ("get", "values", "items", "copy"):
            raise AttributeError(f"'mappingproxy' object has no attribute '{name}'")
        return getattr(self._mapping, name)

    __getitem__ = lambda self, key: self._mapping[key]
    __iter__ = lambda self: iter(self._mapping)
    __len__ = lambda self: len(self._mapping)
    __contains__ = lambda self, key: key in self._mapping
    __eq__ = lambda self, other: self._mapping == other
    __str__ = lambda self: str(self._mapping)
    __repr__ = lambda self: f"mappingproxy({self._mapping!r})"
    keys = lambda self: self._mapping.keys()


MappingProxyType.__name__ = "mappingproxy"

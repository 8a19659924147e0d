"""Enough for annotations to evaluate and print. Nothing here checks a type."""

import collections
import collections.abc
from abc import ABCMeta

from _placemat import (
    GenericAlias as _GenericAlias,
    UnionType as _UnionType,
    calling_module as _calling_module,
    type_repr as _type_repr,
)

TYPE_CHECKING = False
Text = str


def _show(value):
    return "NoneType" if value is type(None) else _type_repr(value)


class _Hint:
    __or__ = lambda self, other: Union[self, other]
    __ror__ = lambda self, other: Union[other, self]


class _Form(_Hint):
    """A name such as `List` or `Optional`, with its arguments once it has been subscripted."""

    def __init__(self, name, origin=None, args=()):
        self._name, self.__origin__, self.__args__ = name, origin or self, args
        self.__name__ = name.rpartition(".")[2]

    def __getitem__(self, args):
        args = args if isinstance(args, tuple) else (args,)
        if self is not Literal:
            args = tuple(type(None) if arg is None else arg for arg in args)
        if self is Optional:
            return Union[*args, None]
        if self is Union:
            flat = [
                member
                for arg in args
                for member in (arg.__args__ if get_origin(arg) in (Union, _UnionType) else [arg])
            ]
            args = tuple(arg for index, arg in enumerate(flat) if arg not in flat[:index])
            if len(args) == 1:
                return args[0]
        return _Form(self._name, self.__origin__, args)

    def __repr__(self):
        name, args = self._name, self.__args__
        if name == "typing.Union" and len(args) == 2 and type(None) in args:
            name, args = "typing.Optional", [arg for arg in args if arg is not type(None)]
        return f"{name}[{', '.join(map(_show, args))}]" if args else name

    __eq__ = lambda self, other: (
        isinstance(other, _Form) and (self._name, self.__args__) == (other._name, other.__args__)
    )
    __hash__ = lambda self: hash(self._name)
    __call__ = lambda self, *args, **keywords: self.__origin__(*args, **keywords)
    __mro_entries__ = lambda self, bases: (self.__origin__,) if isinstance(self.__origin__, type) else ()
    __instancecheck__ = lambda self, instance: self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, subclass):
        if self.__origin__ is Union:
            return issubclass(subclass, self.__args__)
        if self.__args__ or self.__origin__ is self:
            raise TypeError("Subscripted generics cannot be used with class and instance checks")
        return issubclass(subclass, self.__origin__)


_ORIGINS = dict.fromkeys(
    """Annotated Any AnyStr BinaryIO ChainMap ClassVar Concatenate ContextManager Final IO Literal LiteralString
Match Never NoReturn NotRequired Optional Pattern Required Self SupportsAbs SupportsFloat SupportsIndex SupportsInt
SupportsRound TextIO TypeAlias TypeGuard Union Unpack""".split()
)
_ORIGINS |= {
    name: member
    for name, member in vars(collections.abc).items()
    if isinstance(member, ABCMeta) and name[0] != "_"
}
_ORIGINS |= dict(
    List=list,
    Dict=dict,
    Set=set,
    FrozenSet=frozenset,
    Tuple=tuple,
    Type=type,
    AbstractSet=collections.abc.Set,
)
_ORIGINS |= dict(
    Deque=collections.deque,
    DefaultDict=collections.defaultdict,
    Counter=collections.Counter,
    OrderedDict=collections.OrderedDict,
)
globals().update({name: _Form(f"typing.{name}", origin) for name, origin in _ORIGINS.items()})


class TypeVar(_Hint):
    def __init__(self, name, *constraints, bound=None, covariant=False, contravariant=False):
        self.__name__, self.__constraints__, self.__bound__ = name, constraints, bound

    __repr__ = lambda self: f"~{self.__name__}"


class ParamSpec(TypeVar):
    args = kwargs = Any


class TypeVarTuple(TypeVar):
    __iter__ = lambda self: iter([Unpack[self]])


class NewType(_Hint):
    def __init__(self, name, tp):
        self.__name__, self.__supertype__, self.__module__ = name, tp, _calling_module()

    __call__ = lambda self, value: value
    __repr__ = lambda self: f"{self.__module__}.{self.__name__}"


class TypeAliasType(_Hint):
    def __init__(self, name, compute):
        self.__name__, self._compute = name, compute

    __value__ = property(lambda self: self._compute())
    __getitem__ = lambda self, args: _GenericAlias(self, args)
    __repr__ = lambda self: self.__name__


class Generic:
    __slots__ = ()

    def __class_getitem__(cls, args):
        return _Form(_type_repr(cls), cls)[args]


def _generic_base(*variables):
    return Generic[variables]


class _ProtocolMeta(ABCMeta):
    def __subclasscheck__(cls, subclass):
        return cls in subclass.__mro__ or cls._is_met_by(subclass)

    def __instancecheck__(cls, instance):
        return cls in type(instance).__mro__ or cls._is_met_by(instance)

    def _is_met_by(cls, candidate):
        if Protocol not in cls.__bases__:
            return False
        if not getattr(cls, "_is_runtime", False):
            raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")
        protocols = [base for base in cls.__mro__ if Protocol in base.__bases__]
        names = {name for base in protocols for name in (*vars(base), *base.__annotations__)}
        return all(
            hasattr(candidate, name)
            for name in names - {*vars(Protocol), "__annotations__", "__orig_bases__", "_is_runtime"}
        )


class Protocol(Generic, metaclass=_ProtocolMeta):
    __slots__ = ()


def runtime_checkable(cls):
    cls._is_runtime = True
    return cls


class _NamedTupleMeta(type):
    def __new__(mcls, name, bases, namespace):
        if not bases:
            return super().__new__(mcls, name, bases, namespace)
        fields = namespace.get("__annotations__", {})
        cls = collections.namedtuple(
            name, fields, defaults=[namespace[field] for field in fields if field in namespace]
        )
        for key, member in namespace.items():
            if key not in fields:
                setattr(cls, key, member)
        return cls

    def __call__(cls, name, fields):
        return type(cls)(name, (cls,), {"__annotations__": dict(fields)})


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class TypedDict(dict):
    def __init_subclass__(cls, total=True):
        cls.__annotations__ = {
            key: hint for base in reversed(cls.__mro__) for key, hint in base.__annotations__.items()
        }

    def __new__(cls, /, *args, **entries):
        if cls is TypedDict:
            return type(args[0], (cls,), {"__annotations__": args[1]})
        return dict(*args, **entries)


def cast(typ, val):
    return val


def overload(function):
    return function


final = override = no_type_check = overload


def assert_never(value):
    raise AssertionError(f"Expected code to be unreachable, but got: {value!r}")


def get_origin(hint):
    if isinstance(hint, _UnionType):
        return _UnionType
    return (
        hint.__origin__ if isinstance(hint, (_Form, _GenericAlias)) and hint.__origin__ is not hint else None
    )


def get_args(hint):
    return hint.__args__ if isinstance(hint, (_Form, _GenericAlias, _UnionType)) else ()


def get_type_hints(obj, globalns=None, localns=None, include_extras=False):
    import sys

    hints = {}
    for owner in reversed(obj.__mro__) if isinstance(obj, type) else [obj]:
        for name, hint in owner.__annotations__.items():
            if isinstance(hint, str):
                hint = eval(hint, globalns or vars(sys.modules[owner.__module__]), localns)
            if get_origin(hint) is Annotated and not include_extras:
                hint = hint.__args__[0]
            hints[name] = type(None) if hint is None else hint
    return hints

from _placemat import calling_module as _calling_module


class auto:
    """A value to be chosen once the class body has run. `A | B` of two such is worked out then too."""

    def __init__(self, *parts):
        self._parts = parts

    __or__ = __ror__ = lambda self, other: auto(self, other)

    def _resolve(self, choose):
        if "value" not in vars(self):
            self.value = 0 if self._parts else choose()
            for part in self._parts:
                self.value |= part._resolve(choose) if isinstance(part, auto) else part
        return self.value


class nonmember:
    def __init__(self, value):
        self.value = value


def _is_member(name, value):
    is_special = name.startswith("_") and name.endswith("_") or "__" in name and name.startswith("_")
    return not is_special and not hasattr(type(value), "__get__") and not isinstance(value, nonmember)


class EnumType(type):
    def __new__(mcls, name, bases, namespace, **options):
        for base in bases:
            if getattr(base, "_member_map_", None):
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        values = {key: value for key, value in namespace.items() if _is_member(key, value)}
        others = {
            key: value.value if isinstance(value, nonmember) else value
            for key, value in namespace.items()
            if key not in values
        }
        make = others.pop("__new__", None)
        cls = super().__new__(
            mcls, name, bases, others | {"_member_map_": {}, "_members_": [], "_by_value_": {}}
        )
        cls._data_type_ = next(
            base for base in cls.__mro__ if not isinstance(base, EnumType) and "__new__" in vars(base)
        )
        cls._make_ = make or getattr(cls, "_make_", None)
        # A mixed-in type such as int comes first in the MRO, but the members should still print as members.
        for method in "__repr__", "__str__", "__format__":
            owner = next(
                base
                for base in cls.__mro__
                if method in vars(base) and base.__module__ != "builtins" or base is object
            )
            setattr(cls, method, vars(owner)[method])
        earlier = []
        for key, value in values.items():
            if isinstance(value, auto):
                value = value._resolve(lambda: cls._generate_next_value_(key, 1, len(earlier), earlier[:]))
            earlier.append(value)
            cls._add(key, value)
        return cls

    def _create(cls, name, value):
        args = value if isinstance(value, tuple) else (value,)
        if cls._make_:
            member = cls._make_(cls, *args)
        else:
            member = object.__new__(cls) if cls._data_type_ is object else cls._data_type_.__new__(cls, *args)
        vars(member).setdefault("_value_", value if cls._data_type_ is object else cls._data_type_(*args))
        member._name_ = name
        if cls.__init__ is not object.__init__:
            member.__init__(*args)
        return member

    def _add(cls, name, value):
        member = cls._create(name, value)
        original = cls._find(member._value_)
        if original is None:
            if type(member._value_).__hash__:
                cls._by_value_[member._value_] = member
            if not hasattr(cls, "_mask_") or member._value_.bit_count() == 1:
                cls._members_.append(member)
        type.__setattr__(cls, name, member if original is None else original)
        cls._member_map_[name] = member if original is None else original

    def _find(cls, value):
        if type(value).__hash__:
            return cls._by_value_.get(value)
        return next((member for member in cls._members_ if member._value_ == value), None)

    def __call__(cls, value, *rest, start=1, module=None):
        if rest and not cls._member_map_:
            names = rest[0].replace(",", " ").split() if isinstance(rest[0], str) else rest[0]
            members = {}
            for entry in names.items() if isinstance(names, dict) else names:
                chosen = isinstance(entry, str) and cls._generate_next_value_(
                    entry, start, len(members), list(members.values())
                )
                members.update([(entry, chosen) if isinstance(entry, str) else entry])
            return type(cls)(value, (cls,), members | {"__module__": module or _calling_module()})
        value = (value, *rest) if rest else value
        member = value if type(value) is cls else cls._find(value)
        member = cls._missing_(value) if member is None else member
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

    def __setattr__(cls, name, value):
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    __members__ = property(lambda cls: dict(cls._member_map_))
    __getitem__ = lambda cls, name: cls._member_map_[name]
    __iter__ = lambda cls: iter(cls._members_)
    __reversed__ = lambda cls: reversed(cls._members_)
    __len__ = lambda cls: len(cls._members_)
    __bool__ = lambda cls: True
    __contains__ = lambda cls, value: type(value) is cls or cls._find(value) is not None
    __repr__ = lambda cls: f"<{'flag' if hasattr(cls, '_mask_') else 'enum'} {cls.__name__!r}>"


EnumMeta = EnumType


class _Attribute:
    """Read-only on a member, and leaves its name free for a member of the class."""

    def __set_name__(self, owner, name):
        self._name = name

    def __get__(self, member, owner=None):
        return self if member is None else getattr(member, f"_{self._name}_")

    def __set__(self, member, value):
        raise AttributeError(f"<enum 'Enum'> cannot set attribute {self._name!r}")


class Enum(metaclass=EnumType):
    name, value = _Attribute(), _Attribute()

    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

    _missing_ = classmethod(lambda cls, value: None)
    __repr__ = lambda self: f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"
    __str__ = lambda self: f"{type(self).__name__}.{self._name_}"
    __format__ = lambda self, spec: format(str(self), spec)
    __copy__ = __deepcopy__ = lambda self, *memo: self


class ReprEnum(Enum):
    __str__ = lambda self: str(self._value_)
    __format__ = lambda self, spec: format(self._value_ if spec else str(self), spec)


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    def _generate_next_value_(name, start, count, last_values):
        return name.lower()


class Flag(Enum):
    def _generate_next_value_(name, start, count, last_values):
        return 1 << max(last_values).bit_length() if last_values else start

    @classmethod
    def _mask_(cls):
        return sum(member._value_ for member in cls)

    @classmethod
    def _missing_(cls, value):
        if not isinstance(value, int):
            return None
        stray = value & ~cls._mask_()
        if stray and cls._data_type_ is not int:
            return None
        names = [member._name_ for member in cls if member._value_ & value]
        name = "|".join(names + [str(stray)] * bool(stray)) if names else None
        return cls._by_value_.setdefault(value, cls._create(name, value))

    def _combine(self, other, operation):
        if type(other) is not type(self) and not (isinstance(self, int) and isinstance(other, int)):
            return NotImplemented
        return type(self)(operation(self._value_, getattr(other, "_value_", other)))

    __or__ = __ror__ = lambda self, other: self._combine(other, int.__or__)
    __and__ = __rand__ = lambda self, other: self._combine(other, int.__and__)
    __xor__ = __rxor__ = lambda self, other: self._combine(other, int.__xor__)
    __invert__ = lambda self: type(self)(self._mask_() & ~self._value_)
    __contains__ = lambda self, other: other._value_ & ~self._value_ == 0
    __iter__ = lambda self: (member for member in type(self) if member._value_ & self._value_)
    __len__ = lambda self: self._value_.bit_count()
    __bool__ = lambda self: self._value_ != 0
    __repr__ = lambda self: Enum.__repr__(self) if self._name_ else f"<{type(self).__name__}: {self._value_}>"
    __str__ = lambda self: Enum.__str__(self) if self._name_ else f"{type(self).__name__}({self._value_})"


class IntFlag(Flag, int):
    __str__, __format__ = ReprEnum.__str__, ReprEnum.__format__


def unique(enumeration):
    aliases = [
        f"{name} -> {member.name}" for name, member in enumeration.__members__.items() if name != member.name
    ]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration

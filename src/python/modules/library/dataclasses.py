from _placemat import apply_slots as _apply_slots, calling_module as _calling_module


class FrozenInstanceError(AttributeError):
    pass


class _Marker:
    pass


MISSING, KW_ONLY, _FROM_FACTORY = _Marker(), _Marker(), _Marker()


class InitVar:
    def __class_getitem__(cls, hint):
        return cls


class Field:
    def __init__(
        self,
        *,
        default=MISSING,
        default_factory=MISSING,
        init=True,
        repr=True,
        hash=None,
        compare=True,
        metadata=None,
        kw_only=MISSING,
    ):
        if default is not MISSING and default_factory is not MISSING:
            raise ValueError("cannot specify both default and default_factory")
        self.default, self.default_factory, self.init, self.repr = default, default_factory, init, repr
        self.hash, self.compare, self.metadata, self.kw_only = hash, compare, metadata or {}, kw_only

    _has_default = property(lambda self: self.default is not MISSING or self.default_factory is not MISSING)


field = Field


def _names(hint, marker):
    """Whether an annotation, which may be a string, is `marker` or a subscript of it."""
    text = (
        hint
        if isinstance(hint, str)
        else "InitVar"
        if hint is InitVar
        else "KW_ONLY"
        if hint is KW_ONLY
        else getattr(hint, "_name", "")
    )
    return text.partition("[")[0].rpartition(".")[2] == marker


def _collect(cls, kw_only):
    found = {}
    for base in reversed(cls.__mro__[1:]):
        found |= vars(base).get("__dataclass_fields__", {})
    for name, hint in cls.__annotations__.items():
        if _names(hint, "KW_ONLY"):
            kw_only = True
        elif not _names(hint, "ClassVar"):
            given = getattr(cls, name, MISSING)
            entry = found[name] = given if isinstance(given, Field) else Field(default=given)
            entry.name, entry.type, entry._is_stored = name, hint, not _names(hint, "InitVar")
            entry.kw_only = kw_only if entry.kw_only is MISSING else entry.kw_only
            if type(entry.default).__hash__ is None:
                raise ValueError(
                    f"mutable default {type(entry.default)} for field {name} is not allowed: use default_factory"
                )
            if entry is given and entry.default is MISSING:
                delattr(cls, name)
            elif entry is given:
                setattr(cls, name, entry.default)
    return found


def _make_init(cls, entries, frozen):
    """Compiled from text, so that arguments bind at full speed and with the usual messages."""
    positional, keyword_only, body = [], [], []
    for entry in entries.values():
        name, value = entry.name, entry.name
        has_factory, own = entry.default_factory is not MISSING, f"_entries['{name}']"
        default = "=_FROM_FACTORY" if has_factory else f"={own}.default" if entry._has_default else ""
        if not entry.init:
            value = f"{own}.default_factory()" if has_factory else default[1:]
        elif not entry.kw_only and not default and positional and "=" in positional[-1]:
            raise TypeError(f"non-default argument {name!r} follows default argument")
        else:
            (keyword_only if entry.kw_only else positional).append(name + default)
            value = f"{own}.default_factory() if {name} is _FROM_FACTORY else {name}" if has_factory else name
        if value and entry._is_stored:
            body.append(f"_assign(self, '{name}', {value})" if frozen else f"self.{name} = {value}")
    if hasattr(cls, "__post_init__"):
        body.append(
            f"self.__post_init__({', '.join(name for name, entry in entries.items() if not entry._is_stored)})"
        )
    parameters = ", ".join(["self", *positional, *(["*", *keyword_only] if keyword_only else [])])
    scope = {"_entries": entries, "_FROM_FACTORY": _FROM_FACTORY, "_assign": object.__setattr__}
    exec(f"def __init__({parameters}): {'; '.join(body) or 'pass'}", scope)
    scope["__init__"].__qualname__ = f"{cls.__qualname__}.__init__"
    return scope["__init__"]


def _make_repr(names):
    showing = set()

    def __repr__(self):
        if id(self) in showing:
            return "..."
        showing.add(id(self))
        try:
            return f"{type(self).__qualname__}({', '.join([f'{name}={getattr(self, name)!r}' for name in names])})"
        finally:
            showing.discard(id(self))

    return __repr__


def _make_key(entries):
    return eval(f"lambda self: ({''.join(f'self.{entry.name},' for entry in entries)})", {})


def _freeze(cls, entries):
    def guard(verb, inherited):
        def refuse(self, name, *value):
            if type(self) is cls or name in entries:
                raise FrozenInstanceError(f"cannot {verb} field {name!r}")
            inherited(self, name, *value)

        return refuse

    cls.__setattr__, cls.__delattr__ = (
        guard("assign to", object.__setattr__),
        guard("delete", object.__delattr__),
    )


def dataclass(
    cls=None,
    /,
    *,
    init=True,
    repr=True,
    eq=True,
    order=False,
    unsafe_hash=False,
    frozen=False,
    match_args=True,
    kw_only=False,
    slots=False,
    weakref_slot=False,
):
    def decorate(cls):
        own = vars(cls)
        entries = cls.__dataclass_fields__ = _collect(cls, kw_only)
        stored = fields(cls)
        key = _make_key(entry for entry in stored if entry.compare)

        def comparison(name):
            compare = getattr(tuple, name)
            return lambda self, other: (
                compare(key(self), key(other)) if type(other) is type(self) else NotImplemented
            )

        wanted = ["__eq__"] * eq + ["__lt__", "__le__", "__gt__", "__ge__"] * order
        members = {name: comparison(name) for name in wanted}
        if init:
            members["__init__"] = _make_init(cls, entries, frozen)
        if repr:
            members["__repr__"] = _make_repr([entry.name for entry in stored if entry.repr])
        if match_args:
            members["__match_args__"] = tuple(
                name for name, entry in entries.items() if entry.init and not entry.kw_only
            )
        for name, member in members.items():
            if name not in own:
                setattr(cls, name, member)
        if (eq or unsafe_hash) and own.get("__hash__") is None:
            hashed = _make_key(
                entry for entry in stored if (entry.compare if entry.hash is None else entry.hash)
            )
            cls.__hash__ = (lambda self: hash(hashed(self))) if frozen or unsafe_hash else None
        if frozen:
            _freeze(cls, entries)
        if slots:
            cls.__slots__ = tuple(entry.name for entry in stored)
            _apply_slots(cls)
        return cls

    return decorate if cls is None else decorate(cls)


def make_dataclass(cls_name, fields, *, bases=(), namespace=None, **options):
    specs = [(spec, "typing.Any") if isinstance(spec, str) else spec for spec in fields]
    members = {**(namespace or {}), **{spec[0]: spec[2] for spec in specs if len(spec) == 3}}
    members.update(__annotations__={spec[0]: spec[1] for spec in specs}, __module__=_calling_module())
    return dataclass(type(cls_name, bases, members), **options)


def is_dataclass(obj):
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance):
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple(entry for entry in class_or_instance.__dataclass_fields__.values() if entry._is_stored)


def _flatten(value, build):
    from copy import deepcopy

    if is_dataclass(value) and not isinstance(value, type):
        return build([(entry.name, _flatten(getattr(value, entry.name), build)) for entry in fields(value)])
    if isinstance(value, (list, tuple)):
        return getattr(value, "_make", type(value))([_flatten(item, build) for item in value])
    if isinstance(value, dict):
        rebuilt = value.copy()
        for key, item in value.items():
            rebuilt[key] = _flatten(item, build)
        return rebuilt
    return deepcopy(value)


def _require_instance(obj, function):
    if isinstance(obj, type) or not is_dataclass(obj):
        raise TypeError(f"{function}() should be called on dataclass instances")
    return obj


def asdict(obj, *, dict_factory=dict):
    return _flatten(_require_instance(obj, "asdict"), dict_factory)


def astuple(obj, *, tuple_factory=tuple):
    return _flatten(
        _require_instance(obj, "astuple"), lambda pairs: tuple_factory([value for _, value in pairs])
    )


def replace(obj, /, **changes):
    kept = {
        entry.name: getattr(obj, entry.name)
        for entry in fields(_require_instance(obj, "replace"))
        if entry.init
    }
    return type(obj)(**(kept | changes))

import enum
import types

from _placemat import (
    is_generator_function as isgeneratorfunction,
    parameters as _parameters,
    type_repr as _type_repr,
)


class _empty:
    pass


class _ParameterKind(enum.IntEnum):
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)
    __str__ = lambda self: self.name


def _hint(annotation):
    return _type_repr(annotation).replace("typing.", "")


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
    empty = _empty

    def __init__(self, name, kind, *, default=_empty, annotation=_empty):
        self.name, self.kind, self.default, self.annotation = name, kind, default, annotation

    def __str__(self):
        text = {self.VAR_POSITIONAL: "*", self.VAR_KEYWORD: "**"}.get(self.kind, "") + self.name
        if self.annotation is not _empty:
            text += f": {_hint(self.annotation)}"
        return (
            text
            if self.default is _empty
            else f"{text}{'=' if self.annotation is _empty else ' = '}{self.default!r}"
        )

    __repr__ = lambda self: f'<Parameter "{self}">'


class BoundArguments:
    def __init__(self, signature, arguments):
        self.signature, self.arguments = signature, arguments

    def apply_defaults(self):
        fallback = lambda each: {each.VAR_POSITIONAL: (), each.VAR_KEYWORD: {}}.get(each.kind, each.default)
        self.arguments = {
            name: self.arguments.get(name, fallback(each)) for name, each in self.signature.parameters.items()
        }


class Signature:
    empty = _empty

    def __init__(self, parameters=(), *, return_annotation=_empty):
        self.parameters, self.return_annotation = {each.name: each for each in parameters}, return_annotation

    def _listed(self, show):
        parts, previous = [], None
        for each in self.parameters.values():
            parts += ["/"] * (previous == Parameter.POSITIONAL_ONLY != each.kind)
            parts += ["*"] * (
                each.kind == Parameter.KEYWORD_ONLY and (previous or 0) < Parameter.VAR_POSITIONAL
            )
            parts.append(show(each))
            previous = each.kind
        return ", ".join(parts + ["/"] * (previous == Parameter.POSITIONAL_ONLY))

    def bind(self, /, *args, **keywords):
        """Lets the interpreter do the binding, through a function with the same parameters."""
        bare = lambda each: (
            str(Parameter(each.name, each.kind)) + ("" if each.default is _empty else "=_empty")
        )
        bound = eval(f"lambda {self._listed(bare)}: locals()", {"_empty": _empty})(*args, **keywords)
        is_given = lambda each, value: (
            value if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) else value is not _empty
        )
        return BoundArguments(
            self, {name: value for name, value in bound.items() if is_given(self.parameters[name], value)}
        )

    __str__ = lambda self: (
        f"({self._listed(str)})"
        + ("" if self.return_annotation is _empty else f" -> {_hint(self.return_annotation)}")
    )
    __repr__ = lambda self: f"<Signature {self}>"


def unwrap(func):
    while hasattr(func, "__wrapped__"):
        func = func.__wrapped__
    return func


def signature(obj):
    is_bound = isclass(obj) or ismethod(obj)
    function = unwrap(obj.__init__ if isclass(obj) else getattr(obj, "__func__", obj))
    kinds = {name: _ParameterKind[kind.upper().replace("-", "_")] for name, kind in _parameters(function)}
    positional = [name for name in kinds if kinds[name] < Parameter.VAR_POSITIONAL]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()))) | (
        function.__kwdefaults__ or {}
    )
    hints = function.__annotations__
    parameters = [
        Parameter(name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty))
        for name, kind in kinds.items()
    ]
    return Signature(parameters[is_bound:], return_annotation=hints.get("return", _empty))


def getmembers(object, predicate=None):
    members = [(name, getattr(object, name)) for name in dir(object) if hasattr(object, name)]
    return [(name, member) for name, member in members if predicate is None or predicate(member)]


def cleandoc(doc):
    from textwrap import dedent

    first, _, rest = doc.expandtabs().partition("\n")
    return f"{first.lstrip()}\n{dedent(rest)}".strip("\n")


def getdoc(object):
    return object.__doc__ and cleandoc(object.__doc__)


isclass = lambda object: isinstance(object, type)
isfunction = lambda object: isinstance(object, types.FunctionType)
ismethod = lambda object: isinstance(object, types.MethodType)
isgenerator = lambda object: isinstance(object, types.GeneratorType)
isabstract = lambda object: isclass(object) and bool(getattr(object, "__abstractmethods__", False))

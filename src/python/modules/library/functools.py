WRAPPER_ASSIGNMENTS = "__module__", "__name__", "__qualname__", "__doc__", "__annotations__"
WRAPPER_UPDATES = ("__dict__",)
_MISSING = object()


def update_wrapper(wrapper, wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    for name in assigned:
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    for name in updated:
        getattr(wrapper, name).update(getattr(wrapped, name, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


def reduce(function, iterable, total=_MISSING, /):
    for item in iterable:
        total = item if total is _MISSING else function(total, item)
    if total is _MISSING:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


class partial:
    def __init__(self, func, /, *args, **keywords):
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if type(func) is partial:
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **(self.keywords | keywords))

    def __repr__(self):
        parts = [
            *map(repr, (self.func, *self.args)),
            *(f"{name}={value!r}" for name, value in self.keywords.items()),
        ]
        return f"functools.partial({', '.join(parts)})"


def partialmethod(func, /, *bound, **defaults):
    return lambda self, /, *args, **keywords: func(self, *bound, *args, **(defaults | keywords))


def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return lru_cache()(maxsize)

    def decorate(function):
        results = {}
        hits = misses = 0

        def cached(*args, **keywords):
            nonlocal hits, misses
            key = (*args, _MISSING, *keywords.items()) if keywords else args
            if typed:
                key += tuple(map(type, (*args, *keywords.values())))
            elif len(key) == 1 and type(key[0]) in (int, str):
                key = key[0]
            result = results.get(key, _MISSING) if maxsize is None else results.pop(key, _MISSING)
            if result is _MISSING:
                misses += 1
                result = function(*args, **keywords)
            else:
                hits += 1
            results[key] = result
            if maxsize is not None and len(results) > maxsize:
                del results[next(iter(results))]
            return result

        def cache_info():
            from collections import namedtuple

            return namedtuple("CacheInfo", "hits misses maxsize currsize")(
                hits, misses, maxsize, len(results)
            )

        def cache_clear():
            nonlocal hits, misses
            hits = misses = 0
            results.clear()

        update_wrapper(cached, function)
        cached.cache_info, cached.cache_clear = cache_info, cache_clear
        return cached

    return decorate


def cache(user_function, /):
    return lru_cache(None)(user_function)


class cached_property:
    def __init__(self, func):
        self.func, self.__doc__ = func, func.__doc__

    def __set_name__(self, owner, name):
        self.attrname = name

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        value = instance.__dict__[self.attrname] = self.func(instance)
        return value


def total_ordering(cls):
    names = "__lt__", "__le__", "__gt__", "__ge__"
    given = [name for name in names if getattr(cls, name) is not getattr(object, name)]
    if not given:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    root = given[0]

    def derive(name):
        same_way, same_at_equality = name[2] == root[2], name[3] == root[3]

        def compare(self, other):
            result = getattr(self, root)(other)
            if result is NotImplemented:
                return result
            answer = bool(result) == same_way
            if same_way or same_at_equality:
                return answer or self == other if name[3] == "e" else answer and self != other
            return answer

        return compare

    for name in names:
        if name not in given:
            setattr(cls, name, derive(name))
    return cls


def cmp_to_key(mycmp):
    @total_ordering
    class Key:
        def __init__(self, obj):
            self.obj = obj

        def __lt__(self, other):
            return mycmp(self.obj, other.obj) < 0

        def __eq__(self, other):
            return mycmp(self.obj, other.obj) == 0

    return Key


def singledispatch(func):
    registry = {object: func}

    def dispatch(cls):
        inherited = [base for base in cls.__mro__[:-1] if base in registry]
        virtual = [base for base in registry if base is not object and issubclass(cls, base)]
        narrowest = [
            base
            for base in virtual
            if not any(other is not base and issubclass(other, base) for other in virtual)
        ]
        return registry[(inherited or narrowest or [object])[0]]

    def register(cls, func=None):
        if func is None and (isinstance(cls, type) or hasattr(cls, "__args__")):
            return lambda func: register(cls, func)
        if func is None:
            from typing import get_type_hints

            cls, func = next(iter(get_type_hints(cls).values())), cls
        for member in getattr(cls, "__args__", [cls]):
            registry[member] = func
        return func

    @wraps(func)
    def generic(first, /, *args, **keywords):
        return dispatch(type(first))(first, *args, **keywords)

    generic.register, generic.dispatch, generic.registry = register, dispatch, registry
    return generic


class singledispatchmethod:
    def __init__(self, func):
        self.dispatcher = singledispatch(func)
        self.register = self.dispatcher.register

    def __get__(self, instance, owner=None):
        def method(first, /, *args, **keywords):
            return self.dispatcher.dispatch(type(first)).__get__(instance, owner)(first, *args, **keywords)

        method.register = self.register
        return method

def abstractmethod(function):
    function.__isabstractmethod__ = True
    return function


class ABCMeta(type):
    def __new__(mcls, name, bases, namespace, /, **keywords):
        cls = super().__new__(mcls, name, bases, namespace, **keywords)
        cls._registered = []
        inherited = [name for base in bases for name in getattr(base, "__abstractmethods__", ())]
        members = {name: getattr(cls, name, None) for name in inherited} | namespace
        cls.__abstractmethods__ = frozenset(
            [name for name, member in members.items() if getattr(member, "__isabstractmethod__", False)]
        )
        return cls

    def register(cls, subclass):
        cls._registered.append(subclass)
        return subclass

    def __instancecheck__(cls, instance):
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass):
        verdict = cls.__subclasshook__(subclass) if hasattr(cls, "__subclasshook__") else NotImplemented
        if verdict is not NotImplemented:
            return verdict
        return super().__subclasscheck__(subclass) or issubclass(
            subclass, (*cls._registered, *cls.__subclasses__())
        )


class ABC(metaclass=ABCMeta):
    __slots__ = ()

"""Inheritance, descriptors, metaclasses and special methods."""


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Base:
    "The root."

    made = 0

    def __init__(self, **options):
        super().__init__(**options)
        Base.made += 1
        self.__secret = "hidden"

    def chain(self):
        return ["Base"]

    @classmethod
    def create(cls):
        return cls()

    @staticmethod
    def helper(x):
        return x * 2


class Left(Base):
    def chain(self):
        return ["Left"] + super().chain()


class Right(Base):
    def chain(self):
        return ["Right", *super(Right, self).chain()]

    @classmethod
    def create(cls):
        return "via Right", super().create().chain()


class Both(Left, Right):
    pass


both = Both()
print([c.__name__ for c in Both.__mro__], Both.create(), both.helper(4), Base.made, vars(both), Base.__doc__, Left.__doc__)
print(Both, type(Both), Both.chain.__qualname__, Base.__subclasses__(), isinstance(both, (int, Right)), isinstance(1, int | None))
print(attempt(lambda: Both(colour=1)), attempt(lambda: both.missing), attempt(lambda: Both.missing))


class Positive:
    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, instance, owner=None):
        return self if instance is None else instance.__dict__[self.name]

    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError(f"{self.name} must be positive")
        instance.__dict__[self.name] = value


class Box:
    side = Positive()

    def __init__(self, side):
        self.side = side

    @property
    def area(self):
        return self.side**2

    @area.setter
    def area(self, value):
        self.side = value**0.5

    @property
    def volume(self):
        return self.side**3


box = Box(3)
box.area += 7
print(box.side, attempt(lambda: Box(-1)), attempt(lambda: setattr(box, "volume", 1)), type(Box.side).__name__)


class Singleton(type):
    instances = {}

    @classmethod
    def __prepare__(mcs, name, bases, **options):
        return {"options": options}

    def __new__(mcs, name, bases, namespace, label="none"):
        namespace["label"] = label
        return super().__new__(mcs, name, bases, namespace)

    def __call__(cls, *args):
        if cls not in cls.instances:
            cls.instances[cls] = super().__call__(*args)
        return cls.instances[cls]

    def __len__(cls):
        return len(cls.instances)


class Settings(metaclass=Singleton, label="settings"):
    def __init__(self, level):
        self.level = level


print(Settings(1) is Settings(2), Settings(3).level, Settings.label, Settings.options, len(Settings), type("Made", (Base,), {"x": 1})().x)


class Slotted:
    __slots__ = ("x",)


class Recorder:
    def __getattr__(self, name):
        if name.startswith("do_"):
            return lambda *args: (name, args)
        raise AttributeError(name)

    def __setattr__(self, name, value):
        object.__setattr__(self, name.lower(), value)


recorder = Recorder()
recorder.LOUD = 1
print(recorder.do_it(1), hasattr(recorder, "other"), recorder.__dict__, attempt(lambda: setattr(Slotted(), "y", 1)))


class Vector:
    def __init__(self, *parts):
        self.parts = list(parts)

    def __repr__(self):
        return f"Vector{tuple(self.parts)}"

    def __format__(self, spec):
        return "<" + ", ".join(format(p, spec) for p in self) + ">"

    def __getitem__(self, index):
        return self.parts[index]

    def __len__(self):
        return len(self.parts)

    def __mul__(self, k):
        return Vector(*(p * k for p in self)) if isinstance(k, (int, float)) else NotImplemented

    __rmul__ = __mul__

    def __matmul__(self, other):
        return sum(a * b for a, b in zip(self, other, strict=True))

    def __iadd__(self, other):
        self.parts = [a + b for a, b in zip(self, other)]
        return self

    def __abs__(self):
        return (self @ self) ** 0.5

    def __eq__(self, other):
        return list(self) == list(other)

    def __call__(self, scale=1):
        return scale * self


v = alias = Vector(3, 4)
v += [0, 0]
print(2 * v, abs(v), v is alias, f"{v:.1f}", 4 in v, list(reversed(v)), v[::-1], bool(Vector()), v != [3, 4], v(scale=0.5))
print(attempt(lambda: v * v), attempt(lambda: v @ [1]), attempt(lambda: hash(v)), attempt(lambda: -v), attempt(lambda: v < v))


class Celsius(float):
    def __new__(cls, degrees, place):
        made = super().__new__(cls, degrees)
        made.place = place
        return made

    def __str__(self):
        return f"{self:.1f}° in {self.place}"


class Name(str):
    def shout(self):
        return self.upper() + "!"


class Stack(list):
    push = list.append

    def __init__(self, *items):
        super().__init__(items)


class Tally(dict):
    def __missing__(self, key):
        return 0


class Count(int):
    pass


stack, tally = Stack(1), Tally(a=1)
stack.push(2)
tally["b"] += 2
print(Celsius(21.55, "Oslo"), Celsius(1, "") + 1, Name("bo").shout(), {"bo": 1}[Name("bo")], stack, type(stack[:]), tally)
print(Count(3) + 1, [0, 1][Count(1)], type(Count("7")).__name__, {1: "int", 1.0: "float", True: "bool", Count(1): "count"})


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n == 0:
            raise StopIteration
        self.n -= 1
        return self.n

    def __index__(self):
        return self.n


print(list(Countdown(3)), "abc"[Countdown(1)], hex(Countdown(255)), max(Countdown(4)), next(Countdown(0), "end"))
loop = [1]
loop.append(loop)
print(loop, list[int], dict[str, list[int]] | None, OSError(2, "gone", "f.txt"), repr(KeyError("k")), KeyError("k"))

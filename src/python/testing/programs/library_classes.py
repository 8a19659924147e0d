"""A ticket tracker built from dataclasses, enums, protocols and context managers."""
import contextlib
import dataclasses
import inspect
import io
import json
import numbers
import warnings
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, replace
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique
from types import SimpleNamespace
from typing import Any, Callable, ClassVar, Dict, Generic, List, Literal, NamedTuple, Optional, Protocol, TypedDict, TypeVar, Union
from typing import get_args, get_origin, get_type_hints, runtime_checkable


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class State(Enum):
    OPEN = auto()
    BUSY = auto()
    DONE = 10
    CLOSED = 10

    def following(self):
        members = list(State)
        return members[(members.index(self) + 1) % len(members)]

    @property
    def label(self):
        return self.name.title()


@unique
class Priority(IntEnum):
    LOW = 1
    HIGH = 2


class Access(Flag):
    READ = auto()
    WRITE = auto()
    ADMIN = auto()
    EDIT = READ | WRITE


class Colour(StrEnum):
    RED = auto()


class Unit(str, Enum):
    METRE = "m"


class Planet(Enum):
    EARTH = (5.97e24, 6.37e6)

    def __init__(self, mass, radius):
        self.gravity = round(6.674e-11 * mass / radius**2, 1)


Bits = IntFlag("Bits", "A B C")
print(list(State), State(10), State["BUSY"].following().label, State.CLOSED is State.DONE, f"{State.OPEN:>12}|", State, len(State), 10 in State)
print(attempt(lambda: State(3)), attempt(lambda: State["X"]), attempt(lambda: State.OPEN < State.BUSY), attempt(lambda: setattr(State, "OPEN", 1)))
print(Priority.HIGH, repr(Priority.HIGH), Priority.LOW + 1 == Priority.HIGH, f"{Priority.LOW:03d}", max(Priority), {2: "x"}[Priority.HIGH])
print(Access.READ | Access.ADMIN, repr(~Access.READ), Access.READ in Access.EDIT, list(Access), list(Access.EDIT), Access(0), bool(Access(0)), Access(3))
print(Colour.RED, repr(Colour("red")), Unit.METRE, f"{Unit.METRE}", Unit.METRE == "m", Planet.EARTH.gravity, repr(Bits.A | 4), Bits.B, json.dumps([Priority.LOW, Colour.RED]))


@dataclass(order=True, frozen=True)
class Version:
    major: int
    minor: int = 0
    note: str = field(default="", compare=False, repr=False)


@dataclass
class Ticket:
    issued: ClassVar[int] = 0
    title: str
    version: Version
    tags: list[str] = field(default_factory=list)
    boost: InitVar[int] = 0
    _: KW_ONLY
    state: State = State.OPEN
    number: int = field(init=False)

    def __post_init__(self, boost):
        Ticket.issued += 1
        self.number = Ticket.issued + boost


@dataclass(slots=True)
class Point:
    x: float
    y: float


@dataclass
class Bug(Ticket):
    crash: Optional[Point] = None


bug = Bug("Boom", Version(1, 2, "beta"), ["ui"], 100, Point(1, 2.5), state=State.BUSY)
print(bug, asdict(bug), astuple(bug.version), replace(bug.version, minor=3), [f.name for f in dataclasses.fields(bug)])
print(sorted({Version(2), Version(1, 5), Version(2, 0, "same")}), attempt(lambda: setattr(bug.version, "major", 3)), attempt(lambda: hash(bug)))
print(attempt(lambda: Ticket()), attempt(lambda: setattr(bug.crash, "z", 1)), attempt(lambda: dataclass(type("T", (), {"__annotations__": {"a": list}, "a": []}))))
match bug:
    case Ticket(title, Version(1, minor), state=State.BUSY | State.OPEN):
        print("matched", title, minor)


class Store(ABC):
    @abstractmethod
    def save(self): ...

    @property
    @abstractmethod
    def size(self): ...


class Half(Store):
    size = 1


@runtime_checkable
class Saves(Protocol):
    def save(self) -> None: ...


T = TypeVar("T")


class Box(Generic[T]):
    def __init__(self, content: T):
        self.content = content

    def save(self):
        pass


class Pair[A, B]:
    def first(self, default: A) -> A:
        return default


class Row(NamedTuple):
    name: str
    hours: float = 1.0

    def doubled(self):
        return self._replace(hours=2 * self.hours)


class Movie(TypedDict):
    title: str


type Grid = list[list[int]]


def plan(rows: List[Row], limit: "int" = 3, *more, strict: bool = False, **options: Any) -> Optional[Dict[str, int]]:
    pass


print(attempt(Store), attempt(Half), isinstance(Box[int](1), Saves), isinstance(3, Saves), Pair[int, str]().first(4), Row("a").doubled(), Movie(title="x"))
print(get_type_hints(plan), Union[int, str, None], Callable[[int], str], get_origin(List[int]), get_args(dict[str, T]), Literal["a"], Box[int], Grid)
bound = inspect.signature(plan).bind([], 1, 2, colour="red")
bound.apply_defaults()
print(inspect.signature(plan), bound.arguments, SimpleNamespace(a=1), [isinstance(v, numbers.Real) for v in (1, 1.5, 1j, "1")])


@contextlib.contextmanager
def transaction(name):
    print("begin", name)
    try:
        yield name
    except KeyError:
        print("roll back", name)
    else:
        print("commit", name)


@transaction("decorated")
def work(fail):
    if fail:
        raise fail


with contextlib.ExitStack() as stack:
    stack.callback(print, "last")
    names = [stack.enter_context(transaction(name)) for name in "ab"]
    raise KeyError
work(None)
print(attempt(lambda: work(ValueError("passes through"))))
with contextlib.redirect_stdout(io.StringIO()) as captured, contextlib.suppress(ZeroDivisionError):
    print("quiet", end="!")
    1 / 0
print(captured.getvalue())
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    warnings.filterwarnings("ignore", message="minor")
    for text in ("old", "Minor thing", "old"):
        warnings.warn(text, DeprecationWarning)
    warnings.simplefilter("error")
    print([(w.category.__name__, str(w.message)) for w in caught], attempt(lambda: warnings.warn("now fatal")))

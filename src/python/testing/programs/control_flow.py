"""Loops, exceptions, generators and scopes, where the order of events is easy to get wrong."""
log = []


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def drain(jobs):
    for job in jobs:
        try:
            if job == "skip":
                continue
            if job == "stop":
                break
            if job == "fail":
                raise KeyError(job)
            if job == "leave":
                return "left"
        except KeyError as error:
            log.append(f"caught {error}")
        else:
            log.append(f"did {job}")
        finally:
            log.append(f"after {job}")
    else:
        return "all done"
    return "stopped"


print(drain(["a", "skip", "fail", "stop", "b"]), drain(["leave"]), drain([]), log)


def overridden():
    value = 1
    try:
        return value
    finally:
        value = 2


def swallowed():
    for _ in range(2):
        try:
            1 / 0
        finally:
            continue
    return "swallowed"


print(overridden(), swallowed())


class Door:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("open", self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        print("close", self.name, kind and kind.__name__, error)
        return self.swallow


def walk():
    for n in range(3):
        with Door("outer", True) as a, Door("inner") as b:
            if n == 0:
                raise ValueError(a + b)
            if n == 1:
                continue
            return n


print(walk())

try:
    try:
        int("x")
    except ValueError as error:
        raise RuntimeError("wrapped") from error
except RuntimeError as error:
    print(repr(error), repr(error.__cause__), error.__suppress_context__)
try:
    try:
        [][0]
    except IndexError:
        {}["k"]
except KeyError as error:
    print(repr(error.__context__))
print(attempt(lambda: error))


def averager():
    total = count = 0
    try:
        while (sample := (yield total / count if count else None)) is not None:
            total, count = total + sample, count + 1
    except OverflowError:
        yield "overflowed"
    finally:
        print("averager ends")
    return count


def supervisor():
    while True:
        print("took", (yield from averager()))


boss = supervisor()
print(next(boss), boss.send(4), boss.send(8), boss.send(None), boss.send(1), boss.throw(OverflowError))
boss.close()
print(attempt(lambda: next(boss)), attempt(lambda: supervisor().send(1)))


def leaky():
    yield next(iter([]))


print(attempt(lambda: list(leaky())))


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step


step = counter()
print(step(), step(5), [f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]])


def unbound(flag):
    if flag:
        late = 1
    return late


print(unbound(True), attempt(lambda: unbound(False)))


def shuffle(a, b):
    a, b = b, a + b
    a = b and a
    c = d = [a]
    b = a + (a := 10)
    first, *middle, (x, y) = 1, 2, 3, "xy"
    return a, b, c is d, first, middle, x, y, [last := n * n for n in range(4) if n % 2], last


print(shuffle(2, 3))


def signature(a, b=2, /, c=3, *rest, d, e=5, **extra):
    return a, b, c, rest, d, e, extra


def plain(x, y, z):
    pass


print(signature(1, d=4), signature(*range(6), **{"d": 0, "a": 1}))
for bad in (
    lambda: signature(),
    lambda: signature(1),
    lambda: signature(1, 2, 3, c=1),
    lambda: plain(),
    lambda: plain(1),
    lambda: plain(1, 2, 3, 4),
    lambda: plain(1, 2, w=3),
    lambda: step(1, 2),
    lambda: log(),
    lambda: None.x,
    lambda: plain[0],
    lambda: "a" + 1,
    lambda: 1 + "a",
    lambda: [1] * 1.5,
    lambda: 1 < "a",
    lambda: sorted([1, "a"]),
    lambda: {[]: 1},
    lambda: len(3),
    lambda: [x for x in 3],
    lambda: [a for a, b in [(1, 2, 3)]],
    lambda: [a for a, b in [1]],
    lambda: [a for a, b, *c in ["x"]],
):
    print(attempt(bad))


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


print(depth(900), attempt(lambda: depth(5000)))


def describe(thing):
    match thing:
        case None | True:
            return "constant"
        case 0 | -1 | "zero":
            return "nothing"
        case int(n) | float(n) if n > 100:
            return f"big {n}"
        case []:
            return "empty"
        case [x, [y, _], *others]:
            return f"nested {x} {y} {others}"
        case (x, *_, y):
            return f"from {x} to {y}"
        case {"kind": "circle", "r": r, **others}:
            return f"circle {r} {others}"
        case Door(name="front" | "back" as name):
            return f"{name} door"
        case str() as text:
            return text.upper()
        case _:
            return "unknown"


for thing in (None, 1, -1, 101.5, (), [1, (2, 3), 4], range(5), {"kind": "circle", "r": 2, "z": 0}, Door("back"), "ab", {}):
    print(describe(thing))

print(1 < 2 < 3 != 4, 1 < 0 < 1 / 0, [] or {} or "last", 1 and [] and 2, not 1 in [2], ... is Ellipsis, "...")
print(eval("depth(3) + k", globals(), {"k": 2}), attempt(lambda: eval("1 +"))[:11])
name, width = "é🍵", 7
print(f"{name!a} {name:>{width}}| { width + 1 = } {1.0} {'a' 'b'} {f'{width:03}' + f"{b'x'}"} {{}} {3.14159:{width}.{2}f}")


def lines():
    try:
        yield from "abc"
    finally:
        print("closed")


def first_line():
    for line in lines():
        return line


kept = lines()
for line in kept:
    break
print(first_line(), list(kept))
for pair in ("é", 1, 2), (3,), (4, None):
    match len(pair), pair:
        case 1, (only,): print(only, 1.0)
        case _, ("é", *rest) if rest: print(rest, 2.0)
        case *_, [_, None]:  # ends with nothing
            print("open")

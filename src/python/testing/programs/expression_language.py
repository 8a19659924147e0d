"""Tokenise, parse, differentiate and simplify arithmetic expressions."""
from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    NUMBER, NAME, SYMBOL = auto(), auto(), auto()


TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in [
    ("NUMBER", r"\d+(\.\d*)?"), ("NAME", r"[a-z]+"), ("SYMBOL", r"\*\*|[-+*/()]"), ("SPACE", r"\s+"), ("BAD", "."),
]))


class ParseError(SyntaxError):
    pass


@dataclass(frozen=True)
class Node:
    op: str
    left: Node | float | str
    right: Node | float | str | None = None

    def __str__(self):
        return f"{self.op}({self.left})" if self.right is None else f"({self.left} {self.op} {self.right})"


def tokens(text: str) -> Iterator[tuple[Kind, str]]:
    for found in TOKEN.finditer(text):
        if found.lastgroup == "BAD":
            raise ParseError(f"unexpected {found.group()!r} at {found.start()}")
        if found.lastgroup != "SPACE":
            yield Kind[found.lastgroup], found[0]


def parse(text):
    pending = [*tokens(text), (None, "")][::-1]
    power = {"+": 1, "-": 1, "*": 2, "/": 2, "**": 3}

    def operand():
        match pending.pop():
            case Kind.NUMBER, digits:
                return float(digits)
            case Kind.NAME, ("sin" | "cos") as name:
                return Node(name, operand())
            case Kind.NAME, name:
                return name
            case _, "(":
                inner = climb(0)
                assert pending.pop()[1] == ")", "missing )"
                return inner
            case _, other:
                raise ParseError(f"expected a value, not {other or 'the end'}")

    def climb(floor):
        left = operand()
        while power.get(op := pending[-1][1], -1) > floor:
            pending.pop()
            left = Node(op, left, climb(power[op] - (op == "**")))
        return left

    return climb(0)


def build(op, left, right=None):
    match op, left, right:
        case ("*", 0, _) | ("*", _, 0):
            return 0.0
        case ("*", 1, x) | ("*" | "**", x, 1) | ("+", 0, x) | ("+" | "-", x, 0):
            return x
        case _, float(), float():
            return eval(f"{left} {op} {right}")
    return Node(op, left, right)


def derive(tree):
    match tree:
        case float():
            return 0.0
        case str(name):
            return float(name == "x")
        case Node("+" | "-" as op, a, b):
            return build(op, derive(a), derive(b))
        case Node("*", a, b):
            return build("+", build("*", derive(a), b), build("*", a, derive(b)))
        case Node("**", a, float(n)):
            return build("*", build("*", n, build("**", a, n - 1)), derive(a))
        case Node(op="sin", left=a):
            return build("*", Node("cos", a), derive(a))
    raise NotImplementedError(f"cannot differentiate {tree}")


for text in ["3 * x ** 2 + 2 * x - 7", "sin(2 * x) * y", "2 ** 3 ** x", "(x + ", "x $ 2", "(x"]:
    try:
        slope = derive(parse(text))
    except (SyntaxError, NotImplementedError, AssertionError) as error:
        print(f"{text!r:26} {error.__class__.__name__}: {error}")
    else:
        print(f"{text!r:26} {slope} = {eval(str(slope), vars(math) | {'x': 0.5, 'y': 2}):.6g}")
print(Node.__annotations__, list(Kind))

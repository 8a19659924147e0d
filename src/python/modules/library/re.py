import _re
from _re import ASCII, DOTALL, IGNORECASE, MULTILINE, UNICODE, VERBOSE, Match, Pattern, error, escape

A, I, M, S, U, X, NOFLAG = ASCII, IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE, 0
_compiled = {}


def compile(pattern, flags=0):
    if isinstance(pattern, Pattern):
        return pattern
    key = (pattern, flags) if flags else pattern
    if key not in _compiled:
        _compiled[key] = _re.compile(pattern, flags)
    return _compiled[key]


def purge():
    _compiled.clear()


def search(pattern, string, flags=0):
    return compile(pattern, flags).search(string)


def match(pattern, string, flags=0):
    return compile(pattern, flags).match(string)


def fullmatch(pattern, string, flags=0):
    return compile(pattern, flags).fullmatch(string)


def findall(pattern, string, flags=0):
    return compile(pattern, flags).findall(string)


def finditer(pattern, string, flags=0):
    return compile(pattern, flags).finditer(string)


def split(pattern, string, maxsplit=0, flags=0):
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).subn(repl, string, count)

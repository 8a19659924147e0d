from _placemat import fspath as _fspath, getcwd as _getcwd, getsize, isdir, isfile, normpath

sep = "/"


def exists(path):
    return isfile(path) or isdir(path)


def isabs(s):
    return _fspath(s).startswith("/")


def join(a, *p):
    joined = _fspath(a)
    for part in map(_fspath, p):
        joined = part if isabs(part) or not joined else joined.removesuffix("/") + "/" + part
    return joined


def split(p):
    head, slash, tail = _fspath(p).rpartition("/")
    return head.rstrip("/") or head + slash, tail


def dirname(p):
    return split(p)[0]


def basename(p):
    return split(p)[1]


def splitext(p):
    p = _fspath(p)
    return (p[: p.rindex(".")], p[p.rindex(".") :]) if "." in basename(p).lstrip(".") else (p, "")


def abspath(path):
    return normpath(join(_getcwd(), path))


realpath, expanduser = abspath, _fspath


def relpath(path, start="."):
    goal, origin = ([part for part in abspath(each).split("/") if part] for each in (path, start))
    while goal and origin and goal[0] == origin[0]:
        del goal[0], origin[0]
    return "/".join([".."] * len(origin) + goal) or "."

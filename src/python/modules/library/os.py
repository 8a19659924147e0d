"""The program's own files. It has no environment, and no other process to talk to."""

import os.path as path
from _placemat import fspath, getcwd, listdir, mkdir, remove, rename, rmdir

name, sep, linesep, pathsep, curdir, pardir = "posix", "/", "\n", ":", ".", ".."
environ = {}
getenv, unlink, replace = environ.get, remove, rename


class PathLike(
    metaclass=type(
        "PathLikeType", (type,), {"__instancecheck__": lambda cls, path: hasattr(path, "__fspath__")}
    )
):
    pass


def makedirs(name, mode=0o777, exist_ok=False):
    parent = path.dirname(path.normpath(name))
    if parent not in ("", "/") and not path.exists(parent):
        makedirs(parent)
    if not (exist_ok and path.isdir(name)):
        mkdir(name)


def walk(top):
    top = fspath(top)
    if path.isdir(top):
        folders = [entry for entry in listdir(top) if path.isdir(path.join(top, entry))]
        yield top, folders, [entry for entry in listdir(top) if entry not in folders]
        for folder in folders:
            yield from walk(path.join(top, folder))


def cpu_count():
    return 1


def urandom(size, /):
    from secrets import token_bytes

    return token_bytes(size)

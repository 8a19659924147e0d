import os
from itertools import count as _count

_serials = _count(1)


def gettempdir():
    os.makedirs(".temporary", exist_ok=True)
    return os.path.abspath(".temporary")


def _new_path(suffix, prefix, folder):
    return os.path.join(folder or gettempdir(), f"{prefix or 'tmp'}{next(_serials)}{suffix or ''}")


def mkdtemp(suffix=None, prefix=None, dir=None):
    path = _new_path(suffix, prefix, dir)
    os.mkdir(path)
    return path


class TemporaryDirectory:
    def __init__(self, suffix=None, prefix=None, dir=None):
        self.name = mkdtemp(suffix, prefix, dir)

    def cleanup(self):
        for folder, _, files in reversed(list(os.walk(self.name))):
            for file in files:
                os.remove(os.path.join(folder, file))
            os.rmdir(folder)

    __enter__ = lambda self: self.name
    __exit__ = lambda self, *exception: self.cleanup()

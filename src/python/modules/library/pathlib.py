import os
from functools import total_ordering as _total_ordering


def _matches(name, pattern):
    import re

    wildcards = {"*": ".*", "?": "."}
    translate = lambda found: (
        wildcards.get(found[0])
        or (found[0].replace("[!", "[^") if len(found[0]) > 1 else re.escape(found[0]))
    )
    return re.fullmatch(re.sub(r"\[[^]]+\]|.", translate, pattern), name) is not None


@_total_ordering
class PurePosixPath:
    def __init__(self, *segments):
        text = os.path.join("", *segments)
        self.anchor = self.root = "/" if text.startswith("/") else ""
        self._names = tuple(name for name in text.split("/") if name not in ("", "."))

    def _with(self, *names):
        return type(self)(self.root, *names)

    __str__ = __fspath__ = as_posix = lambda self: self.root + "/".join(self._names) or "."
    __repr__ = lambda self: f"{type(self).__name__}({str(self)!r})"
    __hash__ = lambda self: hash(self.parts)
    __eq__ = lambda self, other: self.parts == other.parts if isinstance(other, PurePath) else NotImplemented
    __lt__ = lambda self, other: self.parts < other.parts if isinstance(other, PurePath) else NotImplemented
    __truediv__ = lambda self, other: (
        type(self)(self, other) if isinstance(other, (str, PurePath)) else NotImplemented
    )
    __rtruediv__ = lambda self, other: type(self)(other, self) if isinstance(other, str) else NotImplemented
    parts = property(lambda self: (*self.root, *self._names))
    name = property(lambda self: self._names[-1] if self._names else "")
    suffix = property(lambda self: os.path.splitext(self.name)[1].rstrip("."))
    suffixes = property(lambda self: ["." + each for each in self.name.lstrip(".").split(".")[1:]])
    stem = property(lambda self: self.name.removesuffix(self.suffix))
    parent = property(lambda self: self._with(*self._names[:-1]))
    parents = property(
        lambda self: tuple(self._with(*self._names[:count]) for count in reversed(range(len(self._names))))
    )
    joinpath = lambda self, *others: type(self)(self, *others)
    with_name = lambda self, name: self.parent / name
    with_stem = lambda self, stem: self.parent / (stem + self.suffix)
    is_absolute = lambda self: bool(self.root)
    is_relative_to = lambda self, other: PurePath(other) in (self, *self.parents)

    def with_suffix(self, suffix):
        if suffix and not suffix.startswith("."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.parent / (self.stem + suffix)

    def relative_to(self, other):
        if not self.is_relative_to(other):
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(other)!r}")
        return type(self)(*self.parts[len(PurePath(other).parts) :])

    def match(self, pattern):
        patterns = PurePath(pattern).parts
        return len(patterns) <= len(self.parts) and all(map(_matches, self.parts[-len(patterns) :], patterns))


class PosixPath(PurePosixPath):
    cwd = classmethod(lambda cls: cls(os.getcwd()))
    absolute = lambda self: self.cwd() / self
    resolve = lambda self, strict=False: type(self)(os.path.abspath(self))
    expanduser = lambda self: self
    exists = lambda self: os.path.exists(self)
    is_file = lambda self: os.path.isfile(self)
    is_dir = lambda self: os.path.isdir(self)
    iterdir = lambda self: (self / name for name in os.listdir(self))
    rglob = lambda self, pattern: self.glob("**/" + pattern)
    rmdir = lambda self: os.rmdir(self)
    open = lambda self, *args, **options: open(self, *args, **options)
    read_text = lambda self, encoding=None, errors=None: open(self, "r", -1, encoding, errors).read()
    read_bytes = lambda self: open(self, "rb").read()
    write_text = lambda self, data, encoding=None, errors=None, newline=None: open(
        self, "w", -1, encoding, errors, newline
    ).write(data)
    write_bytes = lambda self, data: open(self, "wb").write(data)

    def touch(self):
        open(self, "ab").close()

    def glob(self, pattern):
        first, _, rest = pattern.partition("/")
        if first == "**":
            found = (type(self)(folder) for folder, _, _ in os.walk(self))
        else:
            found = (
                child for child in (self.iterdir() if self.is_dir() else ()) if _matches(child.name, first)
            )
        return (path for each in found for path in (each.glob(rest) if rest else [each]))

    def mkdir(self, mode=0o777, parents=False, exist_ok=False):
        if not (exist_ok and self.is_dir()):
            os.makedirs(self) if parents else os.mkdir(self)

    def unlink(self, missing_ok=False):
        if self.exists() or not missing_ok:
            os.remove(self)

    def rename(self, target):
        os.rename(self, target)
        return type(self)(target)

    replace = rename


PurePath, Path = PurePosixPath, PosixPath

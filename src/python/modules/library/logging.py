import sys
import time

import _placemat

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = range(0, 60, 10)
WARN, FATAL = WARNING, CRITICAL
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"
_names = {
    NOTSET: "NOTSET",
    DEBUG: "DEBUG",
    INFO: "INFO",
    WARNING: "WARNING",
    ERROR: "ERROR",
    CRITICAL: "CRITICAL",
}
_numbers = {name: level for level, name in _names.items()} | {"WARN": WARN, "FATAL": FATAL}
_loggers = {}
_disabled_up_to = NOTSET
_started = time.time()


def addLevelName(level, levelName):
    _names[level], _numbers[levelName] = levelName, level


def getLevelName(level):
    return _names.get(level, _numbers.get(level, f"Level {level}"))


def disable(level=CRITICAL):
    global _disabled_up_to
    _disabled_up_to = level


class LogRecord:
    def __init__(self, name, level, msg, args, exc_info):
        self.name, self.levelno, self.levelname, self.msg, self.exc_info = (
            name,
            level,
            getLevelName(level),
            msg,
            exc_info,
        )
        self.args = args[0] if len(args) == 1 and isinstance(args[0], dict) and args[0] else args
        self.pathname, self.lineno, self.funcName = _placemat.location()
        self.filename = self.pathname.rpartition("/")[2]
        self.module = self.filename.removesuffix(".py")
        self.created, self.threadName, self.processName, self.process = (
            time.time(),
            "MainThread",
            "MainProcess",
            1,
        )
        self.msecs, self.relativeCreated = self.created % 1 * 1000, (self.created - _started) * 1000

    def getMessage(self):
        return str(self.msg) % self.args if self.args else str(self.msg)


class Formatter:
    def __init__(self, fmt=None, datefmt=None, style="%"):
        self._fmt, self.datefmt, self._style = (
            fmt or ("{message}" if style == "{" else "%(message)s"),
            datefmt,
            style,
        )

    def formatTime(self, record, datefmt=None):
        return time.strftime(datefmt or f"%F %T,{int(record.msecs):03}")

    def format(self, record):
        record.message = record.getMessage()
        if "asctime" in self._fmt:
            record.asctime = self.formatTime(record, self.datefmt)
        text = self._fmt.format_map(vars(record)) if self._style == "{" else self._fmt % vars(record)
        return (
            f"{text}\n{_placemat.format_exception(record.exc_info[1]).rstrip()}" if record.exc_info else text
        )


class Filter:
    def __init__(self, name=""):
        self.name = name

    def filter(self, record):
        return not self.name or f"{record.name}.".startswith(f"{self.name}.")


class Filterer:
    def __init__(self, level=NOTSET):
        self.filters = []
        self.setLevel(level)

    def setLevel(self, level):
        if isinstance(level, str) and level not in _numbers:
            raise ValueError(f"Unknown level: {level!r}")
        self.level = _numbers.get(level, level)

    def addFilter(self, filter):
        self.filters.append(filter)

    def removeFilter(self, filter):
        self.filters = [each for each in self.filters if each is not filter]

    def filter(self, record):
        return all(getattr(each, "filter", each)(record) for each in self.filters)


class Handler(Filterer):
    formatter = None

    def setFormatter(self, fmt):
        self.formatter = fmt

    def format(self, record):
        return (self.formatter or Formatter()).format(record)

    def handle(self, record):
        if self.filter(record):
            self.emit(record)

    def emit(self, record):
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    flush = close = lambda self: None


class NullHandler(Handler):
    emit = lambda self, record: None


class StreamHandler(Handler):
    terminator = "\n"

    def __init__(self, stream=None):
        super().__init__()
        self.stream = stream or sys.stderr

    def emit(self, record):
        try:
            self.stream.write(self.format(record) + self.terminator)
        except Exception as error:
            sys.stderr.write(f"--- Logging error ---\n{_placemat.format_exception(error)}")


class FileHandler(StreamHandler):
    def __init__(self, filename, mode="a", encoding=None):
        super().__init__(open(filename, mode, encoding=encoding))


def _at_level(level, **defaults):
    return lambda self, msg, *args, **options: self.log(level, msg, *args, **(defaults | options))


class Logger(Filterer):
    def __init__(self, name, level=NOTSET):
        super().__init__(level)
        self.name, self.handlers, self.propagate, self.disabled = name, [], True, False

    @property
    def parent(self):
        name = self.name.rpartition(".")[0]
        return None if self is root else getLogger(name)

    def _audience(self):
        return self.handlers + (self.parent._audience() if self.propagate and self.parent else [])

    def addHandler(self, hdlr):
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr):
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def log(self, level, msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
        if not self.isEnabledFor(level):
            return
        error = exc_info if isinstance(exc_info, BaseException) else sys.exception()
        record = LogRecord(self.name, level, msg, args, exc_info and (type(error), error, None))
        vars(record).update(extra or {})
        if self.filter(record):
            for handler in self._audience() or [StreamHandler()] * (level >= WARNING):
                if level >= handler.level:
                    handler.handle(record)

    debug, info, warning, error, critical = map(_at_level, (DEBUG, INFO, WARNING, ERROR, CRITICAL))
    warn, fatal, exception = warning, critical, _at_level(ERROR, exc_info=True)
    hasHandlers = lambda self: bool(self._audience())
    getChild = lambda self, suffix: getLogger(suffix if self is root else f"{self.name}.{suffix}")
    getEffectiveLevel = lambda self: (
        self.level or (self.parent.getEffectiveLevel() if self.parent else NOTSET)
    )
    isEnabledFor = lambda self, level: (
        not self.disabled and level > _disabled_up_to and level >= self.getEffectiveLevel()
    )
    __repr__ = lambda self: f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


class RootLogger(Logger):
    pass


root = RootLogger("root", WARNING)


def getLogger(name=None):
    if not name or name == "root":
        return root
    if name not in _loggers:
        _loggers[name] = Logger(name)
    return _loggers[name]


def basicConfig(
    *,
    level=None,
    format=None,
    datefmt=None,
    style="%",
    stream=None,
    filename=None,
    filemode="a",
    encoding=None,
    handlers=None,
    force=False,
):
    if root.handlers and not force:
        return
    root.handlers = list(
        handlers or [FileHandler(filename, filemode, encoding) if filename else StreamHandler(stream)]
    )
    for handler in root.handlers:
        handler.formatter = handler.formatter or (
            Formatter(format, datefmt, style) if format else Formatter(BASIC_FORMAT)
        )
    if level is not None:
        root.setLevel(level)


def _on_root(method):
    def log(*args, **options):
        basicConfig()
        getattr(root, method)(*args, **options)

    return log


log, debug, info, warning, warn, error, exception, critical, fatal = map(
    _on_root, "log debug info warning warn error exception critical fatal".split()
)

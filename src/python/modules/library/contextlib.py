import sys
from abc import ABC as _ABC, abstractmethod as _abstractmethod
from functools import wraps as _wraps


class AbstractContextManager(_ABC):
    __class_getitem__ = classmethod(lambda cls, args: cls)
    __enter__ = lambda self: self
    __exit__ = _abstractmethod(lambda self, *exception: None)


class ContextDecorator:
    _fresh = lambda self: self

    def __call__(self, function):
        @_wraps(function)
        def within(*args, **keywords):
            with self._fresh():
                return function(*args, **keywords)

        return within


class _GeneratorContextManager(ContextDecorator):
    def __init__(self, start):
        self._start, self.gen = start, start()

    _fresh = lambda self: type(self)(self._start)

    def __enter__(self):
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind, error, traceback):
        try:
            next(self.gen) if error is None else self.gen.throw(error)
        except StopIteration:
            return error is not None
        except BaseException as raised:
            if raised is not error and not (isinstance(error, StopIteration) and raised.__cause__ is error):
                raise
            error.__traceback__ = traceback
            return False
        raise RuntimeError("generator didn't stop" + ("" if error is None else " after throw()"))


def contextmanager(func):
    @_wraps(func)
    def manager(*args, **keywords):
        return _GeneratorContextManager(lambda: func(*args, **keywords))

    return manager


@contextmanager
def closing(thing):
    try:
        yield thing
    finally:
        thing.close()


class nullcontext:
    def __init__(self, enter_result=None):
        self.enter_result = enter_result

    __enter__ = lambda self: self.enter_result
    __exit__ = lambda self, *exception: None


class suppress:
    def __init__(self, *exceptions):
        self._exceptions = exceptions

    __enter__ = lambda self: None
    __exit__ = lambda self, kind, error, traceback: isinstance(error, self._exceptions)


@contextmanager
def _redirect(stream, target):
    original = getattr(sys, stream)
    setattr(sys, stream, target)
    try:
        yield target
    finally:
        setattr(sys, stream, original)


def redirect_stdout(new_target):
    return _redirect("stdout", new_target)


def redirect_stderr(new_target):
    return _redirect("stderr", new_target)


class ExitStack(AbstractContextManager):
    def __init__(self):
        self._exits = []

    def enter_context(self, cm):
        value = cm.__enter__()
        self.push(cm)
        return value

    def push(self, exit):
        self._exits.append(getattr(exit, "__exit__", exit))
        return exit

    def callback(self, callback, /, *args, **keywords):
        def run(*exception):
            callback(*args, **keywords)

        self.push(run)
        return callback

    def pop_all(self):
        successor = ExitStack()
        successor._exits, self._exits = self._exits, []
        return successor

    def close(self):
        self.__exit__(None, None, None)

    def __exit__(self, kind, error, traceback):
        pending = error
        while self._exits:
            details = (
                (None, None, None) if pending is None else (type(pending), pending, pending.__traceback__)
            )
            try:
                if self._exits.pop()(*details):
                    pending = None
            except BaseException as raised:
                pending = raised
        if pending is not None and pending is not error:
            raise pending
        return pending is not error

import sys

from _placemat import format_exception as _format


def format_exception(exc, /, value=None, tb=None):
    return _format(exc if value is None else value).splitlines(True)


def format_exception_only(exc, /, value=None):
    return format_exception(exc, value)[-1:]


def format_exc():
    return _format(sys.exception())


def print_exception(exc, /, value=None, tb=None, file=None):
    (file or sys.stderr).write("".join(format_exception(exc, value)))


def print_exc(file=None):
    print_exception(sys.exception(), file=file)

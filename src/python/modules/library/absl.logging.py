import logging

# Abseil counts verbosity upwards, where `logging` counts severity.
FATAL, ERROR, WARNING, INFO, DEBUG = range(-3, 2)
WARN = WARNING
_logger = logging.getLogger("absl")
debug, info, warning, warn, error, exception = (
    getattr(_logger, name) for name in "debug info warning warn error exception".split()
)


def get_absl_logger():
    return _logger


def set_verbosity(v):
    logging.basicConfig()
    _logger.setLevel(v.upper() if isinstance(v, str) else max(logging.INFO - 10 * v, 1))


def get_verbosity():
    return (logging.INFO - _logger.getEffectiveLevel()) // 10

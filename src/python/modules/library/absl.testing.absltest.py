import unittest
from unittest import SkipTest, _assertion, expectedFailure, skip, skipIf, skipUnless


class TestCase(unittest.TestCase):
    assertLen = _assertion(lambda container, length: len(container) == length, "{0} does not have length {1}")
    assertEmpty = _assertion(lambda container: len(container) == 0, "{0} is not empty")
    assertNotEmpty = _assertion(lambda container: len(container) > 0, "{0} has length of 0")
    assertBetween = _assertion(
        lambda value, low, high: low <= value <= high, "{0} is not between {1} and {2}"
    )


def main(**options):
    unittest.main(**{"verbosity": 2} | options)

import sys
import time
from contextlib import contextmanager as _contextmanager

from _placemat import format_exception as _format_exception


class SkipTest(Exception):
    pass


def skipIf(condition, reason):
    def mark(test):
        if condition:
            test.__unittest_skip_why__ = reason
        return test

    return mark


def skip(reason):
    return skipIf(True, reason) if isinstance(reason, str) else skipIf(True, "")(reason)


def skipUnless(condition, reason):
    return skipIf(not condition, reason)


def expectedFailure(test):
    test.__unittest_expecting_failure__ = True
    return test


class _Raises:
    def __init__(self, expected, pattern=None):
        self._expected, self._pattern = expected, pattern

    __enter__ = lambda self: self

    def __exit__(self, kind, error, traceback):
        if error is None:
            raise AssertionError(f"{getattr(self._expected, '__name__', self._expected)} not raised")
        if not isinstance(error, self._expected):
            return False
        self.exception = self.value = error
        if self._pattern is not None and not _search(self._pattern, str(error)):
            raise AssertionError(f'"{self._pattern}" does not match "{error}"')
        return True

    def around(self, args, keywords):
        if not args:
            return self
        with self:
            args[0](*args[1:], **keywords)


def _search(pattern, text):
    import re

    return re.search(pattern, text)


def _assertion(holds, complaint):
    """A method that takes the arguments of `holds`, and then an optional message."""
    count = holds.__code__.co_argcount

    def check(self, *args, msg=None):
        msg = args[count] if len(args) > count else msg
        if not holds(*args[:count]):
            self.fail(complaint.format(*map(repr, args)) + ("" if msg is None else f" : {msg}"))

    return check


def _closeness(wanted):
    def check(self, first, second, places=None, msg=None, delta=None):
        places = 7 if places is None else places
        is_close = first == second or (
            abs(first - second) <= delta if delta is not None else round(abs(first - second), places) == 0
        )
        within = f"{places} places" if delta is None else f"{delta!r} delta"
        if bool(is_close) != wanted:
            detail = (
                f"!= {second!r} within {within} ({abs(first - second)!r} difference)"
                if wanted
                else f"== {second!r} within {within}"
            )
            self.fail(f"{first!r} {detail}" + ("" if msg is None else f" : {msg}"))

    return check


def _same_elements(first, second):
    first, second = list(first), list(second)
    return len(first) == len(second) and all(first.count(item) == second.count(item) for item in first)


class TestCase:
    failureException = AssertionError

    def __init__(self, methodName="runTest"):
        self._testMethodName, self._cleanups, self._result = methodName, [], None

    setUp = tearDown = lambda self: None
    setUpClass = tearDownClass = classmethod(lambda cls: None)
    id = lambda self: f"{type(self).__module__}.{type(self).__qualname__}.{self._testMethodName}"
    __str__ = lambda self: f"{self._testMethodName} ({self.id()})"

    def addCleanup(self, function, /, *args, **keywords):
        self._cleanups.append(lambda: function(*args, **keywords))

    def skipTest(self, reason):
        raise SkipTest(reason)

    def fail(self, msg=None):
        raise self.failureException(msg)

    def subTest(self, msg=None, **params):
        listed = ", ".join(f"{name}={value!r}" for name, value in params.items())
        return self._result._guard(
            str(self) + (f" [{msg}]" if msg else "") + (f" ({listed})" if params else "")
        )

    def run(self, result=None):
        result = self._result = result or TestResult()
        method = getattr(self, self._testMethodName)
        result.testsRun += 1
        before = len(result._marks)
        with result._guard(self):
            for marked in self, method:
                if hasattr(marked, "__unittest_skip_why__"):
                    raise SkipTest(marked.__unittest_skip_why__)
            self.setUp()
            self._cleanups.append(self.tearDown)
            result._expect_failure(self, method) if hasattr(
                method, "__unittest_expecting_failure__"
            ) else method()
        while self._cleanups:
            with result._guard(self):
                self._cleanups.pop()()
        if len(result._marks) == before:
            result._note(self, ".", "ok")
        return result

    assertEqual = _assertion(lambda a, b: a == b, "{0} != {1}")
    assertListEqual = assertTupleEqual = assertDictEqual = assertSetEqual = assertMultiLineEqual = assertEqual
    assertSequenceEqual = _assertion(lambda a, b: list(a) == list(b), "Sequences differ: {0} != {1}")
    assertCountEqual = _assertion(_same_elements, "Element counts were not equal: {0} and {1}")
    assertNotEqual = _assertion(lambda a, b: a != b, "{0} == {1}")
    assertTrue = _assertion(lambda a: a, "{0} is not true")
    assertFalse = _assertion(lambda a: not a, "{0} is not false")
    assertIs = _assertion(lambda a, b: a is b, "{0} is not {1}")
    assertIsNot = _assertion(lambda a, b: a is not b, "unexpectedly identical: {0}")
    assertIsNone = _assertion(lambda a: a is None, "{0} is not None")
    assertIsNotNone = _assertion(lambda a: a is not None, "unexpectedly None")
    assertIn = _assertion(lambda a, b: a in b, "{0} not found in {1}")
    assertNotIn = _assertion(lambda a, b: a not in b, "{0} unexpectedly found in {1}")
    assertIsInstance = _assertion(lambda a, b: isinstance(a, b), "{0} is not an instance of {1}")
    assertNotIsInstance = _assertion(lambda a, b: not isinstance(a, b), "{0} is an instance of {1}")
    assertLess = _assertion(lambda a, b: a < b, "{0} not less than {1}")
    assertLessEqual = _assertion(lambda a, b: a <= b, "{0} not less than or equal to {1}")
    assertGreater = _assertion(lambda a, b: a > b, "{0} not greater than {1}")
    assertGreaterEqual = _assertion(lambda a, b: a >= b, "{0} not greater than or equal to {1}")
    assertRegex = _assertion(
        lambda text, pattern: _search(pattern, text), "Regex didn't match: {1} not found in {0}"
    )
    assertNotRegex = _assertion(
        lambda text, pattern: not _search(pattern, text), "Regex matched: {1} found in {0}"
    )
    assertAlmostEqual, assertNotAlmostEqual = _closeness(True), _closeness(False)
    assertRaises = lambda self, expected, *args, **keywords: _Raises(expected).around(args, keywords)
    assertRaisesRegex = lambda self, expected, pattern, *args, **keywords: _Raises(expected, pattern).around(
        args, keywords
    )


class TestResult:
    def __init__(self, stream=None, descriptions=None, verbosity=0):
        self.failures, self.errors, self.skipped, self.expectedFailures, self.unexpectedSuccesses = (
            [],
            [],
            [],
            [],
            [],
        )
        self.testsRun, self._marks, self._stream, self._verbosity = 0, [], stream, verbosity

    def wasSuccessful(self):
        return not (self.failures or self.errors or self.unexpectedSuccesses)

    def _note(self, test, mark, verdict):
        self._marks.append(mark)
        if self._verbosity:
            self._stream.write(f"{test} ... {verdict}\n" if self._verbosity > 1 else mark)

    @_contextmanager
    def _guard(self, test):
        try:
            yield
        except SkipTest as reason:
            self.skipped.append((test, str(reason)))
            self._note(test, "s", f"skipped {str(reason)!r}")
        except Exception as error:
            is_failure = isinstance(error, AssertionError)
            (self.failures if is_failure else self.errors).append((test, _format_exception(error)))
            self._note(test, *("F", "FAIL") if is_failure else ("E", "ERROR"))

    def _expect_failure(self, test, method):
        try:
            method()
        except Exception as error:
            self.expectedFailures.append((test, _format_exception(error)))
            self._note(test, "x", "expected failure")
        else:
            self.unexpectedSuccesses.append(test)
            self._note(test, "u", "unexpected success")


class TestSuite:
    def __init__(self, tests=()):
        self._tests = []
        self.addTests(tests)

    def addTest(self, test):
        self._tests += test if isinstance(test, TestSuite) else [test]

    def addTests(self, tests):
        for test in tests:
            self.addTest(test)

    __iter__ = lambda self: iter(self._tests)
    countTestCases = lambda self: len(self._tests)

    def run(self, result):
        for cls in dict.fromkeys(map(type, self)):
            is_skipped = hasattr(cls, "__unittest_skip_why__")
            with result._guard(f"setUpClass or tearDownClass ({cls.__module__}.{cls.__qualname__})"):
                is_skipped or cls.setUpClass()
                for test in self:
                    if type(test) is cls:
                        test.run(result)
                is_skipped or cls.tearDownClass()
        return result


class TestLoader:
    def loadTestsFromTestCase(self, cls):
        return TestSuite(
            cls(name) for name in dir(cls) if name.startswith("test") and callable(getattr(cls, name))
        )

    def loadTestsFromModule(self, module):
        members = [member for _, member in sorted(vars(module).items()) if isinstance(member, type)]
        return TestSuite(self.loadTestsFromTestCase(cls) for cls in members if issubclass(cls, TestCase))


defaultTestLoader = TestLoader()


class TextTestRunner:
    def __init__(self, stream=None, descriptions=True, verbosity=1):
        self.stream, self.verbosity = stream or sys.stderr, verbosity

    def run(self, test):
        started = time.perf_counter()
        result = test.run(TestResult(self.stream, True, self.verbosity))
        rule, report = "-" * 70, "\n" * (self.verbosity > 0)
        for verdict, problems in ("ERROR", result.errors), ("FAIL", result.failures):
            report += "".join(
                f"{'=' * 70}\n{verdict}: {case}\n{rule}\n{details}\n" for case, details in problems
            )
        counts = {"failures": result.failures, "errors": result.errors, "skipped": result.skipped}
        counts |= {
            "expected failures": result.expectedFailures,
            "unexpected successes": result.unexpectedSuccesses,
        }
        summary = ", ".join(f"{name}={len(cases)}" for name, cases in counts.items() if cases)
        verdict = "FAILED" if not result.wasSuccessful() else "OK" if result.testsRun else "NO TESTS RAN"
        report += f"{rule}\nRan {result.testsRun} test{'s' * (result.testsRun != 1)} in {time.perf_counter() - started:.3f}s\n"
        self.stream.write(f"{report}\n{verdict}{summary and f' ({summary})'}\n")
        return result


class main:
    def __init__(self, module="__main__", argv=None, testRunner=None, exit=True, verbosity=1):
        words = (sys.argv if argv is None else argv)[1:]
        wanted = [word for word in words if not word.startswith("-")]
        tests = defaultTestLoader.loadTestsFromModule(
            sys.modules[module] if isinstance(module, str) else module
        )
        chosen = TestSuite(
            test for test in tests if not wanted or any(f".{name}." in f"{test.id()}." for name in wanted)
        )
        self.result = (
            testRunner or TextTestRunner(verbosity=2 if {"-v", "--verbose"} & set(words) else verbosity)
        ).run(chosen)
        if exit:
            sys.exit(1 if not self.result.wasSuccessful() else 0 if self.result.testsRun else 5)
